// The search tree's nodes.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <thread>
#include <utility>

#include "kernels/board/types.hpp"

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

// What a player may expect.
struct Estimate {
  double win_rate = 0.5;
  double area_lead = 0;  // Without komi.

  // Of a game's result: 1 in an even game. A decided one keeps a little, so that it is still explored.
  double spread() const {
    constexpr double kLeastVariance = 0.01;
    return 2 * std::sqrt(std::max(win_rate * (1 - win_rate), 0.0) + kLeastVariance);
  }
};

// Sums over playouts for one player. Doubles count exactly for years, where floats stop within seconds.
struct Tally {
  double playouts = 0;
  double wins = 0;
  double score = 0;  // The lead in area, without komi.
  // The network's values of the same leaves, each counted as often as the leaf had playouts.
  double network_wins = 0;
  double network_score = 0;

  Tally& operator+=(const Tally& other) {
    playouts += other.playouts;
    wins += other.wins;
    score += other.score;
    network_wins += other.network_wins;
    network_score += other.network_score;
    return *this;
  }
  Tally for_opponent() const {
    return {playouts, playouts - wins, -score, playouts - network_wins, -network_score};
  }

  // The one place where the two sources meet. They err in different positions, so a mixture can beat both.
  Estimate mix(double network_weight) const {
    if (playouts <= 0) return {};
    return {(wins + network_weight * (network_wins - wins)) / playouts,
            (score + network_weight * (network_score - score)) / playouts};
  }
};

// A position and its most probable moves, with statistics for the player to move.
//
// A Node holds one page of moves, as parallel arrays so that selection vectorises. Further pages are Nodes
// too, chained through `more`, which leaves the pool with a single size. The first page's lock guards all.
struct alignas(64) Node {
  static constexpr int kPageMoves = 16;
  template <class T>
  using PerMove = std::array<T, kPageMoves>;

  // The prior of a move that turned out to repeat a position.
  static constexpr float kBanned = -1;

  SpinLock lock;
  bool has_all_moves = false;
  std::uint16_t move_count = 0;  // On all pages.
  std::uint8_t used = 0;         // On this one.
  bool awaits_network = false;
  std::uint8_t evaluations = 0;  // By the network, each of which adds moves.
  Node* more = nullptr;
  std::uint64_t hash = 0;
  Tally total;

  alignas(64) PerMove<float> prior{};
  PerMove<float> pending{};  // Playouts that are under way.
  PerMove<float> amaf_playouts{};
  PerMove<float> amaf_wins{};
  PerMove<double> playouts{};
  PerMove<double> wins{};
  PerMove<double> score{};
  PerMove<Node*> child{};
  PerMove<Move> move{};
  PerMove<std::uint16_t> amaf_index{};  // Point::index, or one past the last point for a pass.
  PerMove<double> network_wins{};
  PerMove<double> network_score{};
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
  Tally tally() const {
    return {page->playouts[slot], page->wins[slot], page->score[slot], page->network_wins[slot],
            page->network_score[slot]};
  }

  void add(const Tally& tally) const {
    page->playouts[slot] += tally.playouts;
    page->wins[slot] += tally.wins;
    page->score[slot] += tally.score;
    page->network_wins[slot] += tally.network_wins;
    page->network_score[slot] += tally.network_score;
  }
};

template <class Visit>
void for_each_edge(Node& node, Visit&& visit) {
  for (Node* page = &node; page != nullptr; page = page->more) {
    for (int slot = 0; slot < page->used; ++slot) visit(Edge{page, slot});
  }
}

}  // namespace hayago
