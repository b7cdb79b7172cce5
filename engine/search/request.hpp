// What a search is asked, and what it answers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/board/position.hpp"
#include "kernels/network/input.hpp"

namespace hayago {

class Past;

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

struct MovePrior {
  Move move;
  float prior = 0;
};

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
  RecentMoves recent_moves;          // For the network.
  std::shared_ptr<const Past> past;  // An outside network needs it.
  std::vector<MoveBan> bans;
  // Taken from Black's lead in area. The caller folds handicap compensation and territory scoring into it.
  double komi = 0;
  // Dynamic komi. It shifts win rates but not score leads, and a change to anything but 0 keeps the tree.
  double extra_komi = 0;
  // Whether two passes count every stone as alive, as under Tromp-Taylor rules.
  bool passes_are_final = false;
  bool counts_territory = false;  // For the network.
  bool collect_ownership = false;
  // With it: for each move too, and over a kept tree's earlier leaves as well as the new ones.
  bool ownership_by_move = false;

  // New ones; those of a reused tree do not count. With none, the root gets its priors and no more.
  std::uint64_t max_visits = kNoLimit;
  std::uint64_t max_playouts = kNoLimit;  // Limits the visits too.
  std::optional<double> planned_seconds;  // It sizes the flights. Stopping is the caller's job.
  double wide_root_noise = 0;             // Flattens the root's prior, so that more moves are looked at.

  // For self-play: the root keeps to its likeliest moves, and this share of their prior is random.
  bool widens_root = true;
  float root_noise = 0;

  GameTerms terms() const { return {static_cast<float>(komi), counts_territory, passes_are_final}; }
};

// Win rates, leads and ownership are for the player to move at the root.
struct Candidate {
  Move move;
  std::uint64_t visits = 0;
  double prior = 0;
  double win_rate = 0;
  double score_lead = 0;
  std::vector<Move> variation;  // Starts with `move`.
  std::vector<std::uint64_t> variation_visits;
  std::vector<float> ownership;  // As in the report, if requested by move.
  std::vector<float> ownership_stdev;
};

struct SearchReport {
  // The visited moves, best first. With none visited, it is the one with the highest prior.
  std::vector<Candidate> candidates;
  double win_rate = 0;
  double score_lead = 0;
  double score_stdev = 0;
  // Behind the best move: its playouts, and the two leads that its own is a blend of.
  std::uint64_t playouts = 0;
  std::optional<double> model_lead;
  std::optional<double> playout_lead;
  std::vector<float> ownership;        // -1 to 1 by Point::index, if requested.
  std::vector<float> ownership_stdev;  // From leaf to leaf.
  double sharpness = 1;

  // Decisions go by the win rates above. A user is shown these.
  double calibrated(double rate) const {
    const double for_it = std::pow(std::clamp(rate, 0.0, 1.0), sharpness);
    return for_it / (for_it + std::pow(std::clamp(1 - rate, 0.0, 1.0), sharpness));
  }
};

// Cheap enough to take after every batch.
struct SearchProgress {
  std::uint64_t visits = 0;  // These three are of this run.
  std::uint64_t playouts = 0;
  std::uint64_t evaluations = 0;  // By the model, below the root.
  std::uint64_t best_visits = 0;  // These two include what the reused tree held.
  std::uint64_t runner_up_visits = 0;
  double best_win_rate = 0;
  double runner_up_win_rate = 0;
};

}  // namespace hayago
