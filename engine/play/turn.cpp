// One spell of thinking about one position, from the request to the answer.
#include "engine/play/turn.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/life/final_status.hpp"
#include "engine/model/past.hpp"
#include "engine/play/komi.hpp"
#include "engine/play/request.hpp"

namespace hayago {
namespace {

// Of a move's time, before the CPU stands in for a device that is still starting.
constexpr double kShareForWaiting = 0.5;
// Of a move's time, for the full study of the board.
constexpr double kShareForStudy = 0.5;
// No game is over before this progress, unless the opponent says so.
constexpr double kEarliestEnd = 0.15;
// That turn's own, and those after its move and the reply.
constexpr std::size_t kPositionsSinceLastTurn = 3;
// Two moves can settle a smaller board that looked open.
constexpr BoardSize kSmallestSlowToSettle = 13;
// One part in this many of a move's time or visits goes to finding the opponent's reply to a pass.
constexpr int kPartsForPassing = 3;
// A device plays all the playouts of a study side by side.
constexpr int kGlancesInStudyOnDevice = 2;

// Once the opponent has passed on a settled board, a search only confirms the count.
constexpr double kShareForConfirming = 0.25;
constexpr double kMostSecondsForConfirming = 1;

// What a glance takes on a slow CPU, for each point of the board.
constexpr double kGlanceSecondsPerPoint = 40e-6;

// How many of them take as long.
int glances_in_study(const BackendLimits& limits) {
  return limits.is_cpu ? kJudgingPlayouts / kFewestOwnershipPlayouts : kGlancesInStudyOnDevice;
}

Prospect prospect_before(const SearchReport& reply) { return {1 - reply.win_rate, -reply.score_lead}; }

}  // namespace

Turn::Turn(Engine& engine, const Clock& clock, const Game& game, Color color, const SearchControl& control,
           const ThinkingLimits& limits)
    : engine_(engine),
      clock_(clock),
      game_(game),
      color_(color),
      control_(control),
      limits_(limits),
      request_(make_request(game, color)),
      has_value_(engine.model(game.size()).traits().has_value),
      start_(clock.now()) {
  request_.bans = control.bans;
  request_.wide_root_noise = control.wide_root_noise;
  request_.collect_ownership = request_.ownership_by_move = control.ownership;
  engine.evaluator().await_devices(limits.on_the_clock ? kShareForWaiting * limits.time.target : kForever);
  last_in_budget_ = clock.now();
  if (!limits.on_the_clock) start_ = last_in_budget_;
}

SearchReport Turn::analyze() {
  const SearchReport report = search(limits_.time, 1, Reports::kJudged);
  return was_stopped_ ? report : judged_report(engine_.search(), engine_.estimator());
}

void Turn::ponder(double extra_komi) {
  request_.extra_komi = extra_komi;
  search(limits_.time, 1, Reports::kNone);
}

Decision Turn::decide(double extra_komi, bool cleanup) {
  request_.passes_are_final = request_.passes_are_final || cleanup;
  // A caller who bans moves wants the search's own choice among the rest.
  const bool may_overrule = control_.bans.empty();
  std::optional<Endgame> endgame = may_overrule ? foresee_end() : std::nullopt;
  std::optional<Prospect> after_pass;
  if (endgame && endgame->needs_reply_to_pass() &&
      std::min(limits_.playouts, limits_.visits) >= kPartsForPassing)
    after_pass = try_passing();

  const bool opponent_passed = request_.position.passes > 0;
  const bool is_settled = endgame && endgame->is_settled();
  if (is_settled && opponent_passed && limits_.time.target < kForever) {
    const double seconds = std::min(kShareForConfirming * limits_.time.target, kMostSecondsForConfirming);
    limits_.time = limits_.time.capped_at(elapsed() + seconds);
  }
  // Where the game may end, only the real result matters.
  request_.extra_komi = is_settled || opponent_passed ? 0 : extra_komi;
  SearchReport report = search(limits_.time, 1, Reports::kPlain);
  const bool seems_open = looks_open(engine_.search());
  if (!endgame && may_overrule &&
      (report.candidates.front().move.is_pass() || (opponent_passed && !seems_open)))
    endgame = check_pass(seems_open);
  if (endgame) report = endgame->revise(std::move(report), engine_.search().priors(), after_pass);
  return decision_from(std::move(report), has_value_);
}

// The board is judged only once the end is in sight, since that costs more than the move itself.
Decision Turn::decide_with(const Skill& skill, double extra_komi, bool cleanup) {
  request_.passes_are_final = request_.passes_are_final || cleanup;
  request_.extra_komi = request_.position.passes > 0 ? 0 : extra_komi;
  const Amateur::Thought thought = think(request_, skill);
  std::optional<Prospect> after_pass;
  const auto revised_by = [&](const Endgame& endgame) {
    if (endgame.needs_reply_to_pass() && !after_pass)
      after_pass = prospect_before(think(request_after_pass(), skill).report);
    return endgame.revise(thought.report, thought.policy, after_pass);
  };
  SearchReport report = thought.report;
  const auto passes = [&] { return control_.bans.empty() && report.candidates.front().move.is_pass(); };
  if (!passes() && control_.bans.empty() && thought.sees_end && can_glance())
    report = revised_by({request_, engine_.estimator().glance(game_.board())});
  if (passes()) report = revised_by(check_pass(thought.looks_open));
  return decision_from(std::move(report), true);
}

Decision Turn::decide_at_once(bool cleanup) {
  request_.passes_are_final = request_.passes_are_final || cleanup;
  const std::unique_ptr<Search> root = engine_.first_look(request_, PriorSource::kPatterns);
  SearchReport report = root->report();
  if (control_.bans.empty() && request_.position.passes > 0) {
    const Endgame endgame(
        request_, can_glance() ? engine_.estimator().glance(game_.board()) : Settlement{.is_open = true});
    report = endgame.revise(std::move(report), root->priors(), std::nullopt);
  }
  return decision_from(std::move(report), false);
}

Decision Turn::decision_from(SearchReport report, bool used_values) const {
  return {.move = report.candidates.front().move,
          .report = std::move(report),
          .visits = visits_,
          .playouts = playouts_,
          .evaluations = evaluations_,
          .extra_komi = request_.extra_komi,
          .used_values = used_values};
}

Amateur::Thought Turn::think(const SearchRequest& request, const Skill& skill) {
  ++visits_;
  ++evaluations_;
  return engine_.amateur().think(engine_.own_kind(), request, skill);
}

// A glance comes first: it spares most moves the full study, and shows whether there is time for one.
Endgame Turn::study_endgame(bool thoroughly) {
  const double before = elapsed();
  StatusEstimator& estimator = engine_.estimator();
  Settlement settlement = estimator.glance(game_.board());
  const double study_seconds = (elapsed() - before) * glances_in_study(backend_limits());
  if (thoroughly && !limits_.on_the_clock) {
    // A pass that may end the game has to agree with the final score, so it is worth extra time.
    settlement = estimator.study(game_.board());
    start_ += elapsed() - before;
  } else if (thoroughly || settlement.is_settled) {
    const double allowed = kShareForStudy * (thoroughly ? limits_.time.limit : limits_.time.target);
    if (elapsed() + study_seconds < allowed && estimator.try_study(game_.board())) {
      settlement = estimator.study(game_.board());
    }
  }
  return {request_, std::move(settlement)};
}

// No pass is played unchecked, however short the clock. The model's word saves the glance where it can.
Endgame Turn::check_pass(bool seems_open) {
  return seems_open && !can_glance() ? Endgame(request_, {.is_open = true}) : study_endgame(true);
}

bool Turn::can_glance() const {
  return !limits_.on_the_clock || !backend_limits().is_cpu ||
         kGlanceSecondsPerPoint * game_.board().point_count() < limits_.time.limit;
}

// The network's word from the last turn spares the middle game a glance at every move.
bool Turn::was_just_open() const {
  if (!has_value_ || game_.size().points() < kSmallestSlowToSettle.points()) return false;
  const Search& last = engine_.search();
  const std::span history(game_.history());
  const auto latest = history.last(std::min(history.size(), kPositionsSinceLastTurn));
  return std::ranges::count(latest, hash_stones(last.plan().request.position)) > 0 && looks_open(last);
}

std::optional<Endgame> Turn::foresee_end() {
  const bool opponent_passed = request_.position.passes > 0;
  if (!opponent_passed && (game_progress(game_) < kEarliestEnd || limits_.time.limit == 0 || was_just_open()))
    return std::nullopt;
  if (!can_glance()) return std::nullopt;
  Endgame endgame = study_endgame(opponent_passed);
  if (!opponent_passed && !endgame.is_settled()) return std::nullopt;
  return endgame;
}

SearchRequest Turn::request_after_pass() const {
  SearchRequest request = request_;
  request.position = game_.board().position(opponent(color_));
  request.recent_moves = {};
  request.past = std::make_shared<const Past>(game_, opponent(color_));
  request.passes_are_final = false;
  return request;
}

Prospect Turn::try_passing() {
  const SearchRequest own_request = std::exchange(request_, request_after_pass());
  const double deadline = elapsed() + (limits_.time.target - elapsed()) / kPartsForPassing;
  const SearchReport report = search({deadline, deadline}, kPartsForPassing, Reports::kNone);
  request_ = own_request;
  return prospect_before(report);
}

SearchReport Turn::search(const TimeBudget& budget, int parts, Reports reports) {
  const auto share = [&](std::uint64_t limit, std::uint64_t used) {
    return limit == kNoLimit ? limit : (limit - used) / parts;
  };
  request_.max_playouts = share(limits_.playouts, playouts_);
  request_.max_visits = share(limits_.visits, visits_);
  request_.planned_seconds = budget.target - elapsed();
  Search& search = engine_.search();

  const double search_start = clock_.now();
  double last_report = search_start;
  // The clock is not looked at until the next results, which take about as long as the root's did.
  std::optional<double> step;
  const auto monitor = [&](const SearchProgress& progress) {
    const double now = clock_.now();
    if (!step) step = has_value_ ? now - search_start : 0;
    if (reports != Reports::kNone && control_.report && progress.visits > 0 &&
        now - last_report >= control_.report_interval) {
      last_report = now;
      control_.report(reports == Reports::kJudged ? judged_report(search, engine_.estimator())
                                                  : search.report());
    }
    was_stopped_ = was_stopped_ || (control_.should_stop && control_.should_stop());
    if (was_stopped_ || !should_keep_thinking(budget, progress, now + *step - start_, now - search_start))
      return false;
    last_in_budget_ = now;
    return true;
  };
  engine_.run({.request = request_, .monitor = monitor});
  const SearchProgress done = search.progress();
  playouts_ += done.playouts;
  visits_ += done.visits;
  evaluations_ += done.evaluations;
  return search.report();
}

}  // namespace hayago
