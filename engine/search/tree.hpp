// A search's nodes, in memory from a pool that it may share with others.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/search/node.hpp"

namespace hayago {

// Thread-safe. Memory is taken from the system as trees grow.
class NodePool {
 public:
  static constexpr std::size_t kSlabNodes = 128;  // Room for the widest root.
  struct Slab {
    alignas(Node) std::array<std::byte, kSlabNodes * sizeof(Node)> bytes;
  };
  using Slabs = std::vector<std::unique_ptr<Slab>>;

  explicit NodePool(std::size_t max_bytes) : max_slabs_(max_bytes / sizeof(Slab)) {}

  void count_tree(int change);
  // Adds a slab to a tree's, if it may have one. Its first is never refused. Once half the pool is in use,
  // it gets no more than an equal share, so that a long search leaves room for those that come later.
  bool grow(Slabs& slabs);
  void take_back(Slabs& slabs);

  std::size_t bytes_held() const;

 private:
  mutable std::mutex mutex_;
  std::size_t max_slabs_;
  std::size_t lent_ = 0;
  std::size_t trees_ = 0;
  Slabs spare_;
};

// Only `allocate` and `is_full` may be called while the tree is being searched.
class Tree {
 public:
  explicit Tree(std::shared_ptr<NodePool> pool);
  ~Tree();

  Node& root() const { return *root_; }

  // A blank node, or null when memory has run out.
  Node* allocate();
  bool is_full() const { return full_.load(std::memory_order_relaxed); }

  void clear();
  // Keeps only the subtree after these moves, which must all lead to nodes.
  void descend(std::span<const Move> path);
  // Drops nodes with few visits, whose moves keep their statistics. Each call carries a sweep of the tree a
  // little further, so that none takes long. Sweeps keep about half of the tree's memory.
  void prune();

 private:
  struct Sweep {
    double least_visits = 0;  // That keep a node.
    std::size_t kept_pages = 0;
    std::vector<Node*> waiting;  // Kept, with children that are still to be looked at.
  };

  void* take_memory();
  void start_sweep();

  SpinLock lock_;
  std::shared_ptr<NodePool> pool_;
  NodePool::Slabs slabs_;
  std::size_t used_in_slab_ = 0;
  // Roots of dead subtrees. They are taken apart as their nodes are reused, so a move costs no time to free.
  std::vector<Node*> discarded_;
  std::atomic<bool> full_ = false;
  Node* root_ = nullptr;
  Sweep sweep_;
};

}  // namespace hayago
