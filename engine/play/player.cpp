// Hayago as a player: search, clock and judgement behind one interface.
#include "engine/play/player.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/play/finish.hpp"
#include "engine/play/komi.hpp"
#include "engine/play/request.hpp"
#include "engine/play/resignation.hpp"
#include "engine/play/turn.hpp"

namespace hayago {
namespace {

// The overrun of a move is learned as a running mean, in which one hiccup has a bounded say.
constexpr double kLeastOverrun = 0.005;
constexpr double kOverrunLearningRate = 0.1;
constexpr double kLargestOverrunJump = 4;
constexpr double kSecondsPerInstantMove = 0.001;

ThinkingLimits limits_without_clock(const EngineOptions& options) {
  ThinkingLimits limits{.visits = options.move.visits.value_or(kNoLimit),
                        .playouts = options.move.playouts.value_or(kNoLimit)};
  if (options.move.seconds) {
    limits.time = {*options.move.seconds, *options.move.seconds, false};
  } else if (!options.move.playouts && !options.move.visits) {
    limits.time = {kDefaultSecondsPerMove, kDefaultSecondsPerMove, true};
  }
  return limits;
}

ThinkingLimits limits_for_move(const EngineOptions& options, const GameClock& clock, const Board& board,
                               double overrun) {
  const MoveOptions& move = options.move;
  ThinkingLimits limits = move.rank ? ThinkingLimits{} : limits_without_clock(options);
  if (clock.control().system == TimeSystem::kNone) return limits;
  limits.on_the_clock = true;
  limits.time = plan_time(clock, board, {move.lag_margin, overrun})
                    .capped_at(move.seconds && !move.rank ? *move.seconds : kMaxSecondsPerMove);
  limits.time.can_save = limits.time.can_save && !move.counts_effort();
  return limits;
}

void check_network(const EngineOptions& options, const Engine& engine) {
  if (options.move.rank &&
      !engine.evaluator().model_for(PriorSource::kNetwork, kMaxBoardSize).traits().has_value)
    throw OptionError("rank needs a network with a value head");
}

}  // namespace

Rules rules_for(const EngineOptions& options) {
  Rules rules = options.game.rules;
  switch (options.game.handicap_compensation) {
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
  std::unique_ptr<Engine> engine;
  std::array<GameClock, 2> game_clocks;
  DynamicKomi dynamic_komi;
  Resignation resignation;
  double overrun = kLeastOverrun;
  double ponder_seconds_left = kMaxPonderSeconds;

  GameClock& game_clock(Color color) { return game_clocks[static_cast<int>(color)]; }

  double extra_komi(const Game& game, Color color) const {
    return options.move.dynamic_komi ? dynamic_komi.extra(game, color) : 0;
  }

  // A CPU takes milliseconds for one look by the network, and a short game clock may not hold one for each
  // move. Its end is kept for instant moves. This is what one may spend, once that end has come.
  std::optional<double> seconds_in_last_instants(const Game& game, Color color) {
    const GameClock& own = game_clock(color);
    const double reserve = kSecondsPerInstantMove * game.board().point_count();
    if (own.control().system != TimeSystem::kAbsolute || own.main_time() >= reserve) return std::nullopt;
    engine->evaluator().await_devices(0);
    const bool is_slow = engine->evaluator().info().limits.is_cpu &&
                         (options.move.rank || engine->model(game.size()).traits().has_value);
    return is_slow ? std::optional(std::max(own.main_time() - reserve / 2, 0.0)) : std::nullopt;
  }

  Turn start_turn(const Game& game, Color color, const SearchControl& control,
                  const ThinkingLimits& limits) const {
    return {*engine, *clock, game, color, control, limits};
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
  state_->engine = std::make_unique<Engine>(
      options, std::make_shared<Evaluator>(options.evaluator, state_->notify, shared));
  check_network(options, *state_->engine);
}

Player::Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, const SharedEngine& shared)
    : state_(std::make_unique<State>()) {
  state_->options = options;
  state_->clock = std::move(clock);
  state_->engine = std::make_unique<Engine>(options, shared);
  check_network(options, *state_->engine);
}

Player::~Player() = default;

const EngineOptions& Player::options() const { return state_->options; }

void Player::set_options(const EngineOptions& options) {
  if (options.evaluator != state_->options.evaluator) {
    auto engine =
        std::make_unique<Engine>(options, std::make_shared<Evaluator>(options.evaluator, state_->notify));
    check_network(options, *engine);
    engine->evaluator().devices();
    state_->engine = std::move(engine);
  }
  check_network(options, *state_->engine);
  state_->engine->configure(options);
  state_->options = options;
}

bool Player::backend_is_ready() const { return state_->engine->evaluator().is_ready(); }

const BackendInfo& Player::backend_info() {
  state_->engine->evaluator().await_devices(kForever);
  return state_->engine->evaluator().info();
}

void Player::new_game(std::optional<std::uint64_t> seed) {
  if (seed) state_->options.seed = seed;
  state_->engine->new_game(state_->options.seed);
  state_->dynamic_komi = {};
  state_->resignation = {};
  state_->ponder_seconds_left = kMaxPonderSeconds;
  for (GameClock& clock : state_->game_clocks) clock.restart();
}

void Player::forget_tree() { state_->engine->new_game(state_->options.seed); }

void Player::set_time_control(const TimeControl& control) {
  state_->game_clocks.fill(GameClock(control));
  // A busy card takes seconds to open. If the CPU may not stand in, they must pass before the clock runs.
  state_->engine->evaluator().await_devices(0);
}

void Player::set_time_left(Color color, double seconds, int count) {
  state_->game_clock(color).set({seconds, count});
}

const GameClock& Player::game_clock(Color color) const { return state_->game_clock(color); }

Decision Player::genmove(const Game& game, Color color, const SearchControl& control, MoveMode mode) {
  State& state = *state_;
  const double start = state.clock->now();
  ThinkingLimits limits =
      limits_for_move(state.options, state.game_clock(color), game.board(), state.overrun);
  const std::optional<double> last_seconds = state.seconds_in_last_instants(game, color);
  if (last_seconds) limits.time = {0, *last_seconds};
  Turn turn = state.start_turn(game, color, control, limits);
  const MoveOptions& options = state.options.move;
  const double extra_komi = control.keeps_real_komi ? 0 : state.extra_komi(game, color);
  const bool cleanup = mode == MoveMode::kCleanup;
  Decision decision = last_seconds   ? turn.decide_at_once(cleanup)
                      : options.rank ? turn.decide_with(skill_of(*options.rank), extra_komi, cleanup)
                                     : turn.decide(extra_komi, cleanup);
  decision.resigns = mode == MoveMode::kPlay && state.resignation.is_due(game, color, decision, options);
  decision.seconds = state.clock->now() - start;
  if (mode != MoveMode::kRegression) {
    // The network's lead keeps a leader fighting for points without any charge.
    if (!decision.used_values) state.dynamic_komi.update(game, color, decision.extra_komi, decision.report);
    state.game_clock(color).spend(decision.seconds);
    state.learn_overrun(turn.overrun());
    state.ponder_seconds_left = kMaxPonderSeconds;
  }
  return decision;
}

SearchReport Player::analyze(const Game& game, Color color, const SearchControl& control) {
  return state_->start_turn(game, color, control, {}).analyze();
}

void Player::ponder(const Game& game, const std::function<bool()>& should_stop) {
  double& seconds_left = state_->ponder_seconds_left;
  if (state_->options.move.rank) return;
  // Waiting for the backend here would hold up the client.
  if (game.consecutive_passes() >= 2 || seconds_left <= 0 || !backend_is_ready()) return;
  const SearchControl control{.should_stop = should_stop};
  const double extra_komi = state_->extra_komi(game, opponent(game.to_move()));
  const double start = state_->clock->now();
  state_->start_turn(game, game.to_move(), control, {.time = {seconds_left, seconds_left}})
      .ponder(extra_komi);
  seconds_left -= state_->clock->now() - start;
}

SearchReport Player::evaluate(const Game& game, Color color, const SearchControl& control) {
  return state_->start_turn(game, color, control, limits_without_clock(state_->options)).analyze();
}

std::vector<float> Player::priors(const Game& game, Color color) {
  return state_->engine->priors(make_request(game, color));
}

Evaluation Player::ask_network(const SearchRequest& request, Symmetry symmetry) {
  Evaluator& evaluator = state_->engine->evaluator();
  const BoardSize size = request.position.size;
  const Question question{prepare_start(request.position), request.recent_moves, request.terms(), 0,
                          symmetry};
  for (;;) {
    const Devices& devices = evaluator.devices();
    try {
      const auto batch = evaluator.model_for(PriorSource::kNetwork, size).make_batch(*devices.front(), 1);
      batch->encode(0, question);
      batch->submit(size, 1);
      batch->wait();
      Evaluation evaluation;
      batch->decode(0, question, evaluation);
      return evaluation;
    } catch (const BackendError& error) {
      if (!evaluator.fall_back(devices, error)) throw;
    }
  }
}

FinalStatus Player::final_status(const Game& game) { return state_->engine->estimator().final_status(game); }

double Player::final_score(const Game& game) {
  Engine& engine = *state_->engine;
  // Records that count territory seldom go on to the passes, and some stop well before.
  const bool may_be_unfinished = game.rules().counting == Counting::kTerritory && !game.moves().empty() &&
                                 game.consecutive_passes() == 0;
  if (!may_be_unfinished || !engine.evaluator().model_for(PriorSource::kAuto, game.size()).traits().has_value)
    return hayago::final_score(game, final_status(game));
  return estimate_score(game, engine.estimator(), std::bind_front(&Player::ask_network, this));
}

}  // namespace hayago
