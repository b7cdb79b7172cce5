#include "engine/search/tree.hpp"

#include <algorithm>
#include <utility>

namespace hayago {
namespace {

// Some 10 ms, which an analysis does not notice.
constexpr int kNodesPerPrune = 20'000;
// At first a node stays if it has this many times the visits that the tree has for each page.
constexpr double kFirstCut = 3;

}  // namespace

void NodePool::count_tree(int change) {
  const std::scoped_lock guard(mutex_);
  trees_ += change;
}

bool NodePool::grow(Slabs& slabs) {
  const std::scoped_lock guard(mutex_);
  const bool has_its_share = lent_ >= max_slabs_ / 2 && slabs.size() >= max_slabs_ / trees_;
  if (!slabs.empty() && (lent_ >= max_slabs_ || has_its_share)) return false;
  if (spare_.empty()) spare_.push_back(std::make_unique_for_overwrite<Slab>());
  slabs.push_back(std::move(spare_.back()));
  spare_.pop_back();
  ++lent_;
  return true;
}

void NodePool::take_back(Slabs& slabs) {
  const std::scoped_lock guard(mutex_);
  lent_ -= slabs.size();
  std::ranges::move(slabs, std::back_inserter(spare_));
  slabs.clear();
}

std::size_t NodePool::bytes_held() const {
  const std::scoped_lock guard(mutex_);
  return (lent_ + spare_.size()) * sizeof(Slab);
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
  void* memory = take_memory();
  if (memory != nullptr) return new (memory) Node;
  full_.store(true, std::memory_order_relaxed);
  return nullptr;
}

void* Tree::take_memory() {
  const std::scoped_lock guard(lock_);
  if (!discarded_.empty()) {
    Node* node = discarded_.back();
    discarded_.pop_back();
    if (node->more != nullptr) discarded_.push_back(node->more);
    std::ranges::copy_if(node->child, std::back_inserter(discarded_),
                         [](Node* child) { return child != nullptr; });
    return node;
  }
  if (used_in_slab_ == NodePool::kSlabNodes) {
    if (!pool_->grow(slabs_)) return nullptr;
    used_in_slab_ = 0;
  }
  return &slabs_.back()->bytes[used_in_slab_++ * sizeof(Node)];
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
