#include "engine/play/player.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/play/endgame.hpp"
#include "engine/play/request.hpp"
#include "engine/play/turn.hpp"

namespace hayago {
namespace {

// As game progress.
constexpr double kEarliestResignation = 0.15;
constexpr double kEarliestHandicapResignation = 0.4;
constexpr double kLastChance = 0.8;

// What White may hope to win back from an opponent who needs the stone.
constexpr double kPointsBehindHandicapStone = 14;
// A rank's swing is for this size. It leaves a game that is closer than the margin to be counted.
constexpr double kSizeOfSwing = 19;
constexpr double kAmateursMargin = 20;

// The win rate needs this many behind it, from one turn or from several in a row.
constexpr std::uint64_t kVisitsToResign = 100;
constexpr std::uint64_t kLeastWorthOfNetwork = 25;  // For a turn, in visits.

// The points that the opponent's mistakes may still bring. The search expects none.
double hope_in_points(const Game& game, Color player, const std::optional<Rank>& rank) {
  const double share_left = std::max(0.0, 1 - game_progress(game) / kLastChance);
  double points = player == Color::kWhite ? share_left * kPointsBehindHandicapStone * game.handicap() : 0;
  if (rank)
    points += (kAmateursMargin + share_left * skill_of(*rank).swing) * game.size().side() / kSizeOfSwing;
  return points;
}

// Dynamic komi that is charged to the player lowers its win rate, but leaves the lead as it is.
double real_win_rate(Color player, const Decision& decision) {
  const SearchReport& report = decision.report;
  const bool is_charged = player == Color::kBlack ? decision.extra_komi > 0 : decision.extra_komi < 0;
  if (!is_charged) return report.win_rate;
  return std::erfc(-report.score_lead / std::max(report.score_stdev, 1.0) / std::numbers::sqrt2) / 2;
}

// The overrun of a move is learned as a running mean, in which one hiccup has a bounded say.
constexpr double kOverrunLearningRate = 0.1;
constexpr double kLargestOverrunJump = 4;
constexpr double kSecondsPerInstantMove = 0.001;
// A move takes a look at the position, and may take one at the reply to a pass. Threads slow each other down.
constexpr double kLooksInShortestMove = 3;
constexpr BoardSize kSizeOfTimedLook = 13;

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

Evaluation ask_once(Evaluator& evaluator, const SearchRequest& request, Symmetry symmetry) {
  return evaluator.ask_network({prepare_start(request.position), request.recent_moves, request.terms(), 0,
                                symmetry, request.past.get()});
}

bool cannot_afford_look(const TimeBudget& time, double look) {
  return time.target < look || time.limit < kLooksInShortestMove * look;
}

void check_network(const EngineOptions& options, const Engine& engine) {
  if (options.move.rank &&
      !engine.evaluator().model_for(PriorSource::kNetwork, kMaxBoardSize).traits().has_value)
    throw OptionError("rank needs a network with a value head");
}

}  // namespace

bool Resignation::is_due(const Game& game, Color player, const Decision& decision,
                         const MoveOptions& options) {
  Streak& streak = streaks_[static_cast<int>(player)];
  const std::size_t now = game.moves().size();
  if (now < streak.move_number || now > streak.move_number + 2) streak.visits = 0;
  streak.move_number = now;

  const bool is_hopeless = real_win_rate(player, decision) < options.resign_threshold &&
                           -decision.report.score_lead > hope_in_points(game, player, options.rank);
  const std::uint64_t worth = std::max(decision.visits, decision.used_values ? kLeastWorthOfNetwork : 0);
  streak.visits = is_hopeless ? streak.visits + worth : 0;

  const bool gave_handicap = player == Color::kWhite && game.handicap() > 0;
  // A game that has come to passing is counted.
  return streak.visits >= kVisitsToResign && !decision.move.is_pass() &&
         game_progress(game) >= (gave_handicap ? kEarliestHandicapResignation : kEarliestResignation);
}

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

Player::Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, Notify notify,
               const std::optional<LoadedBackend>& shared)
    : options_(options),
      clock_(std::move(clock)),

      engine_(std::make_unique<Engine>(
          options, std::make_shared<Evaluator>(options.evaluator, std::move(notify), shared))) {
  check_network(options, *engine_);
}

Player::Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, const SharedEngine& shared)
    : options_(options), clock_(std::move(clock)), engine_(std::make_unique<Engine>(options, shared)) {
  check_network(options, *engine_);
}

double Player::extra_komi_for(const Game& game, Color color) const {
  return options_.move.dynamic_komi ? dynamic_komi_.extra(game, color) : 0;
}

// A CPU takes milliseconds for one look by the network, and a short game clock may not hold one for each
// move. Its end is kept for instant moves. This is what one may spend, once that end has come.
std::optional<double> Player::seconds_in_last_instants(const Game& game, Color color) {
  const GameClock& own = game_clock(color);
  const double reserve = kSecondsPerInstantMove * game.board().point_count();
  if (own.control().system != TimeSystem::kAbsolute || own.main_time() >= reserve) return std::nullopt;
  engine_->evaluator().await_devices(0);
  const bool is_slow = engine_->evaluator().info().limits.is_cpu &&
                       (options_.move.rank || engine_->model(game.size()).traits().has_value);
  return is_slow ? std::optional(std::max(own.main_time() - reserve / 2, 0.0)) : std::nullopt;
}

// Of an outside network on the CPU, where one evaluation may take most of a second. Else 0.
double Player::seconds_for_look(BoardSize size) {
  Evaluator& evaluator = engine_->evaluator();
  if (!engine_->model(size).traits().is_outside || !evaluator.info().limits.is_cpu) return 0;
  if (!timed_look_) {
    ask_network(make_request(Game(kMinBoardSize), Color::kBlack), {});  // The first makes the weights ready.
    const double start = clock_->now();
    ask_network(make_request(Game(kSizeOfTimedLook), Color::kBlack), {});
    timed_look_ = clock_->now() - start;
  }
  // A small board has as many weights to read.
  return *timed_look_ * std::max(1.0 * size.points() / kSizeOfTimedLook.points(), 1.0);
}

void Player::set_options(const EngineOptions& options) {
  check_network(options, *engine_);
  engine_->configure(options);
  options_ = options;
}

const BackendInfo& Player::backend_info() {
  engine_->evaluator().await_devices(kForever);
  return engine_->evaluator().info();
}

void Player::new_game(std::optional<std::uint64_t> seed) {
  if (seed) options_.seed = seed;
  engine_->new_game(options_.seed);
  dynamic_komi_ = {};
  resignation_ = {};
  ponder_seconds_left_ = kMaxPonderSeconds;
  for (GameClock& clock : game_clocks_) clock.restart();
}

void Player::set_time_control(const TimeControl& control) {
  game_clocks_.fill(GameClock(control));
  // A busy card takes seconds to open. If the CPU may not stand in, they must pass before the clock runs.
  engine_->evaluator().await_devices(0);
  if (control.system != TimeSystem::kNone && engine_->evaluator().weights()->outside)
    seconds_for_look(kSizeOfTimedLook);
}

void Player::set_time_left(Color color, double seconds, int count) {
  game_clocks_[static_cast<int>(color)].set({seconds, count});
}

Decision Player::genmove(const Game& game, Color color, const SearchControl& control, MoveMode mode) {
  const double start = clock_->now();
  ThinkingLimits limits =
      limits_for_move(options_, game_clocks_[static_cast<int>(color)], game.board(), overrun_);
  const std::optional<double> last_seconds = seconds_in_last_instants(game, color);
  if (last_seconds) limits.time = {0, *last_seconds};
  const MoveOptions& options = options_.move;
  std::optional<Rank> rank = options.rank;
  if (rank && engine_->evaluator().weights()->outside) {
    engine_->evaluator().notify_once("--rank plays by the built-in network, which the ranks were set for");
  } else if (!rank && limits.on_the_clock && cannot_afford_look(limits.time, seconds_for_look(game.size()))) {
    engine_->evaluator().notify_once("the built-in network plays the moves for which the clock is too short");
    rank = kStrongestRank;
  }
  Turn turn(*engine_, *clock_, game, color, control, limits);
  const double extra_komi = control.keeps_real_komi ? 0 : extra_komi_for(game, color);
  const bool cleanup = mode == MoveMode::kCleanup;
  Decision decision = last_seconds ? turn.decide_at_once(cleanup)
                      : rank       ? turn.decide_with(skill_of(*rank), extra_komi, cleanup)
                                   : turn.decide(extra_komi, cleanup);
  decision.resigns = mode == MoveMode::kPlay && resignation_.is_due(game, color, decision, options);
  decision.seconds = clock_->now() - start;
  if (mode != MoveMode::kRegression) {
    // The network's lead keeps a leader fighting for points without any charge.
    if (!decision.used_values) dynamic_komi_.update(game, color, decision.extra_komi, decision.report);
    game_clocks_[static_cast<int>(color)].spend(decision.seconds);
    overrun_ += kOverrunLearningRate *
                (std::clamp(turn.overrun(), kLeastOverrun, kLargestOverrunJump * overrun_) - overrun_);
    ponder_seconds_left_ = kMaxPonderSeconds;
  }
  return decision;
}

SearchReport Player::analyze(const Game& game, Color color, const SearchControl& control) {
  return Turn(*engine_, *clock_, game, color, control, {}).analyze();
}

void Player::ponder(const Game& game, const std::function<bool()>& should_stop) {
  if (options_.move.rank) return;
  // Waiting for the backend here would hold up the client.
  if (game.consecutive_passes() >= 2 || ponder_seconds_left_ <= 0 || !backend_is_ready()) return;
  const SearchControl control{.should_stop = should_stop};
  const double extra_komi = extra_komi_for(game, opponent(game.to_move()));
  const double start = clock_->now();
  Turn(*engine_, *clock_, game, game.to_move(), control,
       {.time = {ponder_seconds_left_, ponder_seconds_left_}})
      .ponder(extra_komi);
  ponder_seconds_left_ -= clock_->now() - start;
}

SearchReport Player::evaluate(const Game& game, Color color, const SearchControl& control) {
  return Turn(*engine_, *clock_, game, color, control, limits_without_clock(options_)).analyze();
}

std::vector<float> Player::priors(const Game& game, Color color) {
  return engine_->priors(make_request(game, color));
}

Evaluation Player::ask_network(const SearchRequest& request, Symmetry symmetry) {
  return ask_once(engine_->evaluator(), request, symmetry);
}

double Player::final_score(const Game& game) {
  // Records that count territory seldom go on to the passes, and some stop well before.
  const bool may_be_unfinished = game.rules().counting == Counting::kTerritory && !game.moves().empty() &&
                                 game.consecutive_passes() == 0;
  if (!may_be_unfinished ||
      !engine_->evaluator().model_for(PriorSource::kAuto, game.size()).traits().has_value)
    return hayago::final_score(game, final_status(game));
  // A large network could take minutes to play a game out.
  return estimate_score(game, engine_->estimator(), std::bind_front(&Player::ask_network, this),
                        std::bind_front(ask_once, std::ref(engine_->own_kind().evaluator())));
}

}  // namespace hayago
