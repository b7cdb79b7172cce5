// How a player is asked for a move, and what it answers.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/play/time_control.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// How a caller watches and steers one search. The callbacks may be empty. They run on the search's threads,
// one at a time, while the caller waits.
struct SearchControl {
  std::function<bool()> should_stop;                // Polled every few milliseconds.
  std::function<void(const SearchReport&)> report;  // Every `report_interval` seconds.
  double report_interval = kForever;
  bool ownership = false;        // Whether reports include it.
  bool keeps_real_komi = false;  // For a caller who shows the win rates.
  std::vector<MoveBan> bans;
  double wide_root_noise = 0;
};

enum class MoveMode : std::uint8_t {
  kPlay,
  kCleanup,     // Captures dead stones before it passes, and never resigns.
  kRegression,  // For `reg_genmove`: never resigns, and leaves the clock and dynamic komi as they were.
};

struct Decision {
  Move move;  // On resigning, what it would have played.
  bool resigns = false;
  SearchReport report;  // The search's last, for the mover. It has at least one candidate.
  std::uint64_t visits = 0;
  std::uint64_t playouts = 0;
  std::uint64_t evaluations = 0;  // By the model. An answer from the cache is none.
  double seconds = 0;
  double extra_komi = 0;     // The dynamic komi behind the win rates; positive if it was charged to Black.
  bool used_values = false;  // The network's, which say far more than as many visits of playouts alone.
};

}  // namespace hayago
