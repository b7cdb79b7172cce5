// What a search is asked, and what it answers.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/network/input.hpp"
#include "kernels/position.hpp"

namespace hayago {

// Keeps one colour from some moves during the first `depth` plies.
struct MoveBan {
  Color color = Color::kBlack;
  std::vector<Move> moves;
  int depth = 1;

  friend bool operator==(const MoveBan&, const MoveBan&) = default;
};

struct SearchRequest {
  Position position;
  // hash_stones of the game's positions so far. No move at the root recreates one.
  std::vector<std::uint64_t> history;
  RecentMoves recent_moves;  // For the network.
  std::vector<MoveBan> bans;
  // Taken from Black's lead in area. The caller folds handicap compensation and territory scoring into it.
  double komi = 0;
  // Dynamic komi. It shifts win rates but not score leads, and a change keeps the tree.
  double extra_komi = 0;
  // Whether two passes count every stone as alive, as under Tromp-Taylor rules.
  bool passes_are_final = false;
  bool collect_ownership = false;
  // New playouts; those of a reused tree do not count.
  std::uint64_t max_playouts = std::numeric_limits<std::uint64_t>::max();
};

// Win rates, leads and ownership are for the player to move at the root.
struct Candidate {
  Move move;
  std::uint64_t playouts = 0;
  double prior = 0;
  double win_rate = 0;
  double score_lead = 0;
  std::vector<Move> variation;  // Starts with `move`.
};

struct SearchReport {
  // The visited moves, best first. A pass is the only one if nothing else is allowed, so a finished search
  // has at least one.
  std::vector<Candidate> candidates;
  double win_rate = 0;
  double score_lead = 0;
  double score_stdev = 0;
  std::vector<float> ownership;  // -1 to 1 by Point::index, if requested.
};

// Cheap enough to take after every batch.
struct SearchProgress {
  std::uint64_t playouts = 0;  // Of this run.
  std::uint64_t leaves = 0;
  std::uint64_t evaluations = 0;  // By the network. Counted when the run ends.
  Move best_move;
  std::uint64_t best_playouts = 0;  // These two include what the reused tree held.
  std::uint64_t runner_up_playouts = 0;
  double best_win_rate = 0;
  double runner_up_win_rate = 0;
};

}  // namespace hayago
