// One spell of thinking about one position, from the request to the answer.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/base/clock.hpp"
#include "engine/play/decision.hpp"
#include "engine/play/endgame.hpp"
#include "engine/play/engine.hpp"
#include "engine/play/time_control.hpp"

namespace hayago {

struct ThinkingLimits {
  TimeBudget time;
  std::uint64_t visits = kNoLimit;
  std::uint64_t playouts = kNoLimit;
  bool on_the_clock = false;  // If so, the time is a promise, and not even the backend's start may break it.
};

// Everything that it is given must outlive it.
class Turn {
 public:
  // Waits for the backend, as long as the limits allow.
  Turn(Engine& engine, const Clock& clock, const Game& game, Color color, const SearchControl& control,
       const ThinkingLimits& limits);

  SearchReport analyze();
  void ponder(double extra_komi);
  // Leaves resigning to the caller.
  Decision decide(double extra_komi, bool cleanup);
  // The same, with the effort that the skill sets. Of the limits it heeds only the most time.
  Decision decide_with(const Skill& skill, double extra_komi, bool cleanup);
  // The patterns' first choice, for a clock that cannot pay for the network any more.
  Decision decide_at_once(bool cleanup);

  // The seconds since it last chose to think on.
  double overrun() const { return clock_.now() - last_in_budget_; }

 private:
  // What the caller is shown during a search. Judging takes time that a clock may not have.
  enum class Reports : std::uint8_t { kNone, kPlain, kJudged };

  double elapsed() const { return clock_.now() - start_; }

  const BackendLimits& backend_limits() const { return engine_.evaluator().info().limits; }
  bool can_glance() const;
  Endgame study_endgame(bool thoroughly);
  Endgame check_pass(bool seems_open);
  bool was_just_open() const;
  std::optional<Endgame> foresee_end();
  SearchRequest request_after_pass() const;
  Prospect try_passing();
  Amateur::Thought think(const SearchRequest& request, const Skill& skill);
  // It may use one of so many parts of the playouts and visits that are left.
  SearchReport search(const TimeBudget& budget, int parts, Reports reports);
  Decision decision_from(SearchReport report, bool used_values) const;

  Engine& engine_;
  const Clock& clock_;
  const Game& game_;
  Color color_;
  const SearchControl& control_;
  ThinkingLimits limits_;
  SearchRequest request_;
  bool has_value_;
  double start_;
  double last_in_budget_;
  std::uint64_t playouts_ = 0;
  std::uint64_t visits_ = 0;
  std::uint64_t evaluations_ = 0;
  bool was_stopped_ = false;
};

}  // namespace hayago
