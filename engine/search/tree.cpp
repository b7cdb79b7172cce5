#include "engine/search/tree.hpp"

#include <algorithm>
#include <utility>

namespace hayago {
namespace {

// Some 10 ms, which an analysis does not notice.
constexpr int kNodesPerPrune = 20'000;
// At first a node stays if it has this many times the visits that the tree has for each page.
constexpr double kFirstCut = 3;

// A pool that is larger than four blocks grows by whole ones, ahead of need. This is five huge pages.
constexpr std::size_t kSlabsInBlock = 64;
// So many threads may be getting blocks ready at once, while the others search on.
constexpr std::size_t kMostBlocksAhead = 4;

}  // namespace

void NodePool::count_tree(int change) {
  const std::scoped_lock guard(mutex_);
  trees_ += change;
}

bool NodePool::grow(Slabs& slabs) {
  const std::scoped_lock guard(mutex_);
  const bool has_its_share = lent_ >= max_slabs_ / 2 && slabs.size() >= max_slabs_ / trees_;
  if (!slabs.empty() && (lent_ >= max_slabs_ || has_its_share)) return false;
  if (spare_.empty()) {
    if (!slabs.empty() && made_ >= max_slabs_) return false;
    add_block(Pages(sizeof(Slab)), 1);
    ++made_;
  }
  slabs.push_back(spare_.back());
  spare_.pop_back();
  ++lent_;
  return true;
}

void NodePool::take_back(Slabs& slabs) {
  const std::scoped_lock guard(mutex_);
  lent_ -= slabs.size();
  std::ranges::copy(slabs, std::back_inserter(spare_));
  slabs.clear();
}

void NodePool::stock_up() {
  std::unique_lock lock(mutex_);
  const std::size_t ahead = std::min(lent_ / (4 * kSlabsInBlock), kMostBlocksAhead) * kSlabsInBlock;
  if (made_ >= lent_ + ahead || made_ + kSlabsInBlock > max_slabs_) return;
  Pages block(kSlabsInBlock * sizeof(Slab));
  made_ += kSlabsInBlock;
  lock.unlock();
  block.prefer_huge_pages();
  block.populate();
  lock.lock();
  add_block(std::move(block), kSlabsInBlock);
}

void NodePool::add_block(Pages block, std::size_t slabs) {
  auto* const first = reinterpret_cast<Slab*>(blocks_.emplace_back(std::move(block)).data());
  while (slabs > 0) spare_.push_back(first + --slabs);
}

std::size_t NodePool::bytes_held() const {
  const std::scoped_lock guard(mutex_);
  return made_ * sizeof(Slab);
}

Tree::Tree(std::shared_ptr<NodePool> pool) : pool_(std::move(pool)) {
  pool_->count_tree(1);
  clear();
}

Tree::~Tree() {
  pool_->take_back(slabs_);
  pool_->count_tree(-1);
}

Node* Tree::allocate() {
  void* memory = nullptr;
  return take_memory({&memory, 1}).empty() ? nullptr : new (memory) Node;
}

std::span<void*> Tree::take_memory(std::span<void*> room) {
  std::unique_lock guard(lock_);
  const std::size_t slabs_before = slabs_.size();
  std::size_t count = 0;
  while (count < room.size() && !discarded_.empty()) count += take_discarded(room.subspan(count));
  for (; count < room.size(); ++count) {
    if (used_in_slab_ == NodePool::kSlabNodes) {
      if (!pool_->grow(slabs_)) break;
      used_in_slab_ = 0;
    }
    room[count] = &slabs_.back()->bytes[used_in_slab_++ * sizeof(Node)];
  }
  const bool has_grown = slabs_.size() > slabs_before;
  guard.unlock();
  if (count < room.size()) full_.store(true, std::memory_order_relaxed);
  if (has_grown) pool_->stock_up();
  return room.first(count);
}

// They have long left the processor's cache, so their loads are started together.
std::size_t Tree::take_discarded(std::span<void*> room) {
  const std::span taken = room.first(std::min(room.size(), discarded_.size()));
  for (void*& memory : taken) {
    const Node* node = discarded_.back();
    prefetch_lines(node, &node->child.front(), &node->child.back());
    memory = discarded_.back();
    discarded_.pop_back();
  }
  for (const void* memory : taken) {
    const auto* node = static_cast<const Node*>(memory);
    if (node->more != nullptr) discarded_.push_back(node->more);
    std::ranges::copy_if(node->child, std::back_inserter(discarded_),
                         [](Node* child) { return child != nullptr; });
  }
  return taken.size();
}

void Tree::clear() {
  pool_->take_back(slabs_);
  discarded_.clear();
  used_in_slab_ = NodePool::kSlabNodes;
  sweep_ = {};
  root_ = allocate();
  full_ = false;
}

void Tree::descend(std::span<const Move> path) {
  for (const Move move : path) {
    Node* next = nullptr;
    for_each_edge(*root_, [&](Edge edge) {
      if (edge.move() == move) next = std::exchange(edge.child(), nullptr);
    });
    discarded_.push_back(std::exchange(root_, next));
    sweep_ = {};
    full_ = false;
  }
}

void Tree::start_sweep() {
  const auto pages = static_cast<double>(slabs_.size() * NodePool::kSlabNodes);
  const bool kept_too_many = static_cast<double>(sweep_.kept_pages) > pages / 2;
  sweep_ = {.least_visits = std::max({kept_too_many ? 2 * sweep_.least_visits : sweep_.least_visits,
                                      kFirstCut * root_->total.visits() / pages, 1.0}),
            .waiting = {root_}};
}

void Tree::prune() {
  if (sweep_.waiting.empty()) start_sweep();
  for (int seen = 0; seen < kNodesPerPrune && !sweep_.waiting.empty(); ++seen) {
    Node& node = *sweep_.waiting.back();
    sweep_.waiting.pop_back();
    sweep_.kept_pages += 1 + std::max(node.move_count - 1, 0) / Node::kPageMoves;
    for_each_edge(node, [&](Edge edge) {
      if (edge.child() == nullptr) return;
      if (edge.tally().visits() >= sweep_.least_visits) return sweep_.waiting.push_back(edge.child());
      discarded_.push_back(std::exchange(edge.child(), nullptr));
    });
  }
  full_ = false;
}

}  // namespace hayago
