// One spell of thinking about one position, from the request to the answer.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "engine/play/decision.hpp"
#include "engine/play/endgame.hpp"
#include "engine/play/thinker.hpp"
#include "engine/time/budget.hpp"
#include "engine/time/clock.hpp"

namespace hayago {

struct ThinkingLimits {
  static constexpr std::uint64_t kNoPlayoutLimit = std::numeric_limits<std::uint64_t>::max();

  TimeBudget time;
  std::uint64_t playouts = kNoPlayoutLimit;
  bool on_the_clock = false;  // If so, the time is a promise, and not even the backend's start may break it.
};

SearchRequest make_request(const Game& game, Color color);

// Everything that it is given must outlive it.
class Turn {
 public:
  // Waits for the backend, as long as the limits allow.
  Turn(Thinker& thinker, const Clock& clock, const Game& game, Color color, const SearchControl& control,
       const ThinkingLimits& limits);

  SearchReport analyze(double extra_komi);
  // Leaves resigning to the caller.
  Decision decide(double extra_komi, bool cleanup);

  // The seconds since it last chose to think on.
  double overrun() const { return clock_.now() - last_in_budget_; }

 private:
  double elapsed() const { return clock_.now() - start_; }
  Endgame study_endgame(bool thoroughly);
  std::optional<Endgame> foresee_end();
  Prospect try_passing();
  SearchReport search(const TimeBudget& budget, std::uint64_t playouts, bool shows_reports);

  Thinker& thinker_;
  const Clock& clock_;
  const Game& game_;
  Color color_;
  const SearchControl& control_;
  ThinkingLimits limits_;
  SearchRequest request_;
  double start_;
  double last_in_budget_;
  std::uint64_t playouts_ = 0;
  bool was_stopped_ = false;
};

}  // namespace hayago
