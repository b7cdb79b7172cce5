// Hayago as a player: search, clock and judgement behind one interface.
#include "engine/play/player.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/life/final_status.hpp"
#include "engine/play/komi.hpp"
#include "engine/play/turn.hpp"

namespace hayago {
namespace {

// The overrun of a move is learned as a running mean, in which one hiccup has a bounded say.
constexpr double kLeastOverrun = 0.005;
constexpr double kOverrunLearningRate = 0.1;
constexpr double kLargestOverrunJump = 4;
// A win rate from fewer playouts is no reason to give up.
constexpr std::uint64_t kFewestPlayoutsToResign = 100;

ThinkingLimits limits_without_clock(const EngineOptions& options) {
  ThinkingLimits limits{.playouts = options.playouts.value_or(ThinkingLimits::kNoPlayoutLimit)};
  if (options.seconds) {
    limits.time = {*options.seconds, *options.seconds, false};
  } else if (!options.playouts) {
    limits.time = {kDefaultSecondsPerMove, kDefaultSecondsPerMove, true};
  }
  return limits;
}

ThinkingLimits limits_for_move(const EngineOptions& options, const GameClock& clock, const Board& board,
                               double overrun) {
  ThinkingLimits limits = limits_without_clock(options);
  if (clock.control().system == TimeSystem::kNone) return limits;
  limits.on_the_clock = true;
  limits.time =
      plan_time(clock, board, {options.lag_margin, overrun}).capped_at(options.seconds.value_or(kForever));
  limits.time.can_save = limits.time.can_save && !options.playouts;
  return limits;
}

bool should_resign(const Game& game, Color color, const Decision& decision, double threshold) {
  // A game that has come to passing is counted.
  return !decision.move.is_pass() && decision.playouts >= kFewestPlayoutsToResign &&
         decision.report.candidates.front().win_rate < threshold &&
         DynamicKomi::shows_real_loss(game, color, decision.extra_komi);
}

}  // namespace

Rules rules_for(const EngineOptions& options) {
  Rules rules = options.rules;
  switch (options.handicap_compensation) {
    case HandicapCompensation::kNone: rules.compensation = Compensation::kNone; break;
    case HandicapCompensation::kN: rules.compensation = Compensation::kEveryStone; break;
    case HandicapCompensation::kNMinusOne: rules.compensation = Compensation::kAllButOneStone; break;
    case HandicapCompensation::kByRules: break;
  }
  return rules;
}

struct Player::State {
  EngineOptions options;
  std::shared_ptr<const Clock> clock;
  Notify notify;
  std::unique_ptr<Thinker> thinker;
  std::array<GameClock, 2> game_clocks;
  DynamicKomi dynamic_komi;
  double overrun = kLeastOverrun;
  double ponder_seconds_left = kMaxPonderSeconds;

  GameClock& game_clock(Color color) { return game_clocks[static_cast<int>(color)]; }

  double extra_komi(const Game& game, Color color) const {
    return options.dynamic_komi ? dynamic_komi.extra(game, color) : 0;
  }

  Turn start_turn(const Game& game, Color color, const SearchControl& control,
                  const ThinkingLimits& limits) const {
    return {*thinker, *clock, game, color, control, limits};
  }

  void learn_overrun(double seconds) {
    overrun +=
        kOverrunLearningRate * (std::clamp(seconds, kLeastOverrun, kLargestOverrunJump * overrun) - overrun);
  }
};

Player::Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, Notify notify,
               const std::optional<LoadedBackend>& shared)
    : state_(std::make_unique<State>()) {
  state_->options = options;
  state_->clock = std::move(clock);
  state_->notify = std::move(notify);
  state_->thinker = std::make_unique<Thinker>(options, BackendSource(options, state_->notify, shared));
}

Player::~Player() = default;

const EngineOptions& Player::options() const { return state_->options; }

void Player::set_options(const EngineOptions& options) {
  const EngineOptions& old = state_->options;
  if (options.backend != old.backend || options.device != old.device || options.weights != old.weights ||
      options.network != old.network) {
    auto thinker = std::make_unique<Thinker>(options, BackendSource(options, state_->notify));
    thinker->connect();
    state_->thinker = std::move(thinker);
  }
  state_->thinker->configure(options);
  state_->options = options;
}

bool Player::backend_is_ready() const { return state_->thinker->is_ready(); }

const BackendInfo& Player::backend_info() { return state_->thinker->connect().info(); }

void Player::new_game(std::optional<std::uint64_t> seed) {
  if (seed) state_->options.seed = seed;
  state_->thinker->forget_tree(state_->options.seed);
  state_->dynamic_komi = {};
  state_->ponder_seconds_left = kMaxPonderSeconds;
  for (GameClock& clock : state_->game_clocks) clock.restart();
}

void Player::set_time_control(const TimeControl& control) {
  state_->game_clocks.fill(GameClock(control));
  // A busy card takes seconds to open. If the CPU may not stand in, they must pass before the clock runs.
  if (state_->options.backend == BackendChoice::kCuda) state_->thinker->connect();
}

void Player::set_time_left(Color color, double seconds, int count) {
  state_->game_clock(color).set({seconds, count});
}

const GameClock& Player::game_clock(Color color) const { return state_->game_clock(color); }

Decision Player::genmove(const Game& game, Color color, const SearchControl& control, MoveMode mode) {
  State& state = *state_;
  const double start = state.clock->now();
  const ThinkingLimits limits =
      limits_for_move(state.options, state.game_clock(color), game.board(), state.overrun);
  Turn turn = state.start_turn(game, color, control, limits);
  Decision decision = turn.decide(state.extra_komi(game, color), mode == MoveMode::kCleanup);
  decision.resigns =
      mode == MoveMode::kPlay && should_resign(game, color, decision, state.options.resign_threshold);
  decision.seconds = state.clock->now() - start;
  if (mode != MoveMode::kRegression) {
    state.dynamic_komi.update(game, color, decision.extra_komi, decision.report);
    state.game_clock(color).spend(decision.seconds);
    state.learn_overrun(turn.overrun());
    state.ponder_seconds_left = kMaxPonderSeconds;
  }
  return decision;
}

SearchReport Player::analyze(const Game& game, Color color, const SearchControl& control) {
  return state_->start_turn(game, color, control, {}).analyze(0);
}

void Player::ponder(const Game& game, const std::function<bool()>& should_stop) {
  double& seconds_left = state_->ponder_seconds_left;
  // Waiting for the backend here would hold up the client.
  if (game.consecutive_passes() >= 2 || seconds_left <= 0 || !backend_is_ready()) return;
  const SearchControl control{.should_stop = should_stop};
  const double extra_komi = state_->extra_komi(game, opponent(game.to_move()));
  const double start = state_->clock->now();
  state_->start_turn(game, game.to_move(), control, {.time = {seconds_left, seconds_left}})
      .analyze(extra_komi);
  seconds_left -= state_->clock->now() - start;
}

SearchReport Player::evaluate(const Game& game, Color color, const SearchControl& control) {
  return state_->start_turn(game, color, control, limits_without_clock(state_->options)).analyze(0);
}

std::vector<float> Player::priors(const Game& game, Color color) {
  return state_->thinker->priors(make_request(game, color));
}

FinalStatus Player::final_status(const Game& game) {
  state_->thinker->connect();
  return under_rules(state_->thinker->study(game.board()).status, game.rules());
}

double Player::final_score(const Game& game) { return hayago::final_score(game, final_status(game)); }

}  // namespace hayago
