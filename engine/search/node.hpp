// The search tree's nodes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>
#include <utility>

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

  // A large tree is not in the processor's cache. This starts the loads that a descent will need.
  void prefetch() const {
    for (const void* part : std::array<const void*, 6>{this, &is_asked, &prior, &pending, &move, &tally})
      __builtin_prefetch(part);
  }

  SpinLock lock;
  bool has_all_moves = false;
  std::uint16_t move_count = 0;  // On all pages.
  std::uint8_t used = 0;         // On this one.
  bool is_widening = false;
  std::uint8_t evaluations = 0;  // By the model, each of which adds moves.
  std::uint16_t tried = 0;       // A bit for each move that has a tally. It saves reading the others' memory.
  Node* more = nullptr;
  std::uint64_t hash = 0;
  Tally total;
  PerMove<bool> is_asked{};  // Whether the position after the move is on its way to the model.

  alignas(64) PerMove<float> prior{};
  PerMove<float> pending{};  // Visits that are under way.
  PerMove<float> amaf_playouts{};
  PerMove<float> amaf_wins{};
  PerMove<Move> move{};
  PerMove<std::uint16_t> index{};  // Point::index, or one past the last point for a pass.
  PerMove<Node*> child{};
  PerMove<Tally> tally{};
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
  const Tally& tally() const { return page->tally[slot]; }
  void add(const Tally& more) const {
    page->tally[slot] += more;
    page->tried |= static_cast<std::uint16_t>(page->tally[slot].visits() > 0) << slot;
  }
};

template <class Visit>
void for_each_edge(Node& node, Visit&& visit) {
  for (Node* page = &node; page != nullptr; page = page->more) {
    for (int slot = 0; slot < page->used; ++slot) visit(Edge{page, slot});
  }
}

}  // namespace hayago
