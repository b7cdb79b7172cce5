// A search's nodes, in memory from a pool that it may share with others.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "engine/base/system.hpp"
#include "engine/search/bias.hpp"
#include "engine/search/tally.hpp"

namespace hayago {

// Nodes are held for a microsecond or so, far less than it takes to put a thread to sleep.
class SpinLock {
 public:
  void lock() {
    constexpr int kSpinsBeforeYield = 2000;
    while (held_.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; held_.load(std::memory_order_relaxed); ++spins) {
        if (spins >= kSpinsBeforeYield) std::this_thread::yield();
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

// A position and its most probable moves, with statistics for the player to move.
//
// A Node holds one page of moves, as parallel arrays. Further pages are Nodes
// too, chained through `more`, which leaves the pool with a single size. The first page's lock guards all.
struct alignas(64) Node {
  static constexpr int kPageMoves = 16;
  template <class T>
  using PerMove = std::array<T, kPageMoves>;

  // The prior of a move that turned out to repeat a position.
  static constexpr float kBanned = -1;

  // Leaves the tallies unwritten. They are most of a node, and most are never used.
  Node() {}

  // A large tree is not in the processor's cache. This starts the loads that a descent will need.
  void prefetch() const {
    prefetch_lines</*kToWrite=*/true>(this, &is_asked, &pending);
    prefetch_lines(&prior, &move, &child, &tally[0], &tally[2]);
  }

  SpinLock lock;
  bool has_all_moves = false;
  std::uint16_t move_count = 0;  // On all pages.
  std::uint8_t used = 0;         // On this one.
  bool is_widening = false;
  std::uint8_t evaluations = 0;  // By the model, each of which adds moves.
  std::uint16_t tried = 0;       // A bit for each move that has a tally.
  Node* more = nullptr;
  std::uint64_t hash = 0;
  Tally total;
  PerMove<bool> is_asked{};  // Whether the position after the move is on its way to the model.
  // For the BiasTable.
  Likeness likeness{};
  Estimate first_value;

  alignas(64) PerMove<float> prior{};
  PerMove<float> pending{};  // Visits that are under way.
  PerMove<float> amaf_playouts{};
  PerMove<float> amaf_wins{};
  PerMove<Move> move{};
  PerMove<std::uint16_t> index{};  // Point::index, or one past the last point for a pass.
  PerMove<Node*> child{};
  union {
    PerMove<Tally> tally;  // Of the moves that are `tried`.
  };
};

// One move of a node.
struct Edge {
  Node* page = nullptr;
  int slot = 0;

  Move move() const { return page->move[slot]; }
  float& prior() const { return page->prior[slot]; }
  float& pending() const { return page->pending[slot]; }
  Node*& child() const { return page->child[slot]; }
  bool is_banned() const { return prior() == Node::kBanned; }
  bool& is_asked() const { return page->is_asked[slot]; }
  bool is_tried() const { return (page->tried >> slot & 1) != 0; }
  Tally tally() const { return is_tried() ? page->tally[slot] : Tally{}; }
  // Playouts never come before the visit that asked for them.
  void add(const Tally& more) const {
    if (is_tried()) {
      page->tally[slot] += more;
    } else if (more.visits() > 0) {
      page->tally[slot] = more;
      page->tried |= 1U << slot;
    }
  }
};

template <class Visit>
void for_each_edge(Node& node, Visit&& visit) {
  for (Node* page = &node; page != nullptr; page = page->more) {
    for (int slot = 0; slot < page->used; ++slot) visit(Edge{page, slot});
  }
}

// Thread-safe. Memory is taken from the system as trees grow.
class NodePool {
 public:
  static constexpr std::size_t kSlabNodes = 128;  // Room for the widest root.
  struct Slab {
    alignas(Node) std::array<std::byte, kSlabNodes * sizeof(Node)> bytes;
  };
  using Slabs = std::vector<Slab*>;

  explicit NodePool(std::size_t max_bytes) : max_slabs_(max_bytes / sizeof(Slab)) {}

  void count_tree(int change);
  // Adds a slab to a tree's, if it may have one. Its first is never refused. Once half the pool is in use,
  // it gets no more than an equal share, so that a long search leaves room for those that come later.
  bool grow(Slabs& slabs);
  void take_back(Slabs& slabs);
  // Gets memory ready for a pool that is growing fast. That takes a while, so call it with no lock held.
  void stock_up();

  std::size_t bytes_held() const;

 private:
  void add_block(Pages block, std::size_t slabs);

  mutable std::mutex mutex_;
  std::size_t max_slabs_;
  std::size_t made_ = 0;  // With those that are being got ready.
  std::size_t lent_ = 0;
  std::size_t trees_ = 0;
  std::vector<Pages> blocks_;
  Slabs spare_;
};

// Only `allocate`, `take_memory` and `is_full` may be called while the tree is being searched.
class Tree {
 public:
  explicit Tree(std::shared_ptr<NodePool> pool);
  ~Tree();

  Node& root() const { return *root_; }

  // A blank node, or null when memory has run out.
  Node* allocate();
  // Room for several nodes at once, each still to be constructed. Returns the part that it could fill.
  std::span<void*> take_memory(std::span<void*> room);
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

  std::size_t take_discarded(std::span<void*> room);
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
