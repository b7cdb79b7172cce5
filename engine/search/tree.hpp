// Owns the nodes, within a fixed amount of memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/search/node.hpp"

namespace hayago {

// Only `allocate` and `is_full` may be called while the tree is being searched.
class Tree {
 public:
  explicit Tree(std::size_t max_bytes);

  Node& root() const { return *root_; }

  // A blank node, or null when memory has run out.
  Node* allocate();
  bool is_full() const { return full_.load(std::memory_order_relaxed); }

  void clear();
  // Keeps only the subtree after these moves, or nothing if there is none.
  void descend(std::span<const Move> path);
  // Keeps the most visited nodes. The moves to the others keep their statistics.
  void prune();

  std::size_t bytes_held() const { return slabs_.size() * sizeof(Slab); }

 private:
  static constexpr std::size_t kSlabNodes = 256;
  struct Slab {
    alignas(Node) std::array<std::byte, kSlabNodes * sizeof(Node)> bytes;
  };

  void* take_memory();
  void replace_root(Node* root);

  SpinLock lock_;
  std::size_t max_slabs_;
  std::vector<std::unique_ptr<Slab>> slabs_;
  std::size_t used_in_slab_ = kSlabNodes;
  // Roots of dead subtrees. They are taken apart as their nodes are reused, so a move costs no time to free.
  std::vector<Node*> discarded_;
  std::atomic<bool> full_ = false;
  Node* root_ = nullptr;
};

}  // namespace hayago
