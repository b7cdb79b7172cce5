#include "engine/search/tree.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace hayago {
namespace {

// Pruning visits only what it keeps. This many pages take some 20 ms, which an analysis does not notice.
constexpr std::size_t kMaxPagesKept = 60'000;

}  // namespace

Tree::Tree(std::size_t max_bytes) : max_slabs_(std::max<std::size_t>(max_bytes / sizeof(Slab), 1)) {
  clear();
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
  if (used_in_slab_ == kSlabNodes) {
    if (slabs_.size() == max_slabs_) return nullptr;
    slabs_.push_back(std::make_unique_for_overwrite<Slab>());
    used_in_slab_ = 0;
  }
  return &slabs_.back()->bytes[used_in_slab_++ * sizeof(Node)];
}

void Tree::clear() { replace_root(nullptr); }

void Tree::descend(std::span<const Move> path) {
  for (const Move move : path) {
    Node* next = nullptr;
    for_each_edge(*root_, [&](Edge edge) {
      if (edge.move() == move) next = std::exchange(edge.child(), nullptr);
    });
    replace_root(next);
  }
}

void Tree::replace_root(Node* root) {
  if (root_ != nullptr) discarded_.push_back(root_);
  root_ = root != nullptr ? root : allocate();
  full_ = false;
}

void Tree::prune() {
  struct Link {
    double playouts;
    Node** node;
    bool operator<(const Link& other) const { return playouts < other.playouts; }
  };
  std::vector<Link> frontier{{0, &root_}};
  const std::size_t budget = std::min(max_slabs_ * kSlabNodes / 2, kMaxPagesKept);
  for (std::size_t kept = 0; kept < budget && !frontier.empty();) {
    std::pop_heap(frontier.begin(), frontier.end());
    Node& node = **frontier.back().node;
    frontier.pop_back();
    kept += 1 + node.move_count / Node::kPageMoves;
    for_each_edge(node, [&](Edge edge) {
      if (edge.child() == nullptr) return;
      frontier.push_back({edge.tally().playouts, &edge.child()});
      std::push_heap(frontier.begin(), frontier.end());
    });
  }
  for (const Link& link : frontier) discarded_.push_back(std::exchange(*link.node, nullptr));
  full_ = false;
}

}  // namespace hayago
