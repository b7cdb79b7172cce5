// One spell of thinking about one position, from the request to the answer.
#include "engine/play/turn.hpp"

#include "engine/life/final_status.hpp"
#include "engine/play/komi.hpp"

namespace hayago {
namespace {

// Of a move's time, before the CPU stands in for a device that is still starting.
constexpr double kShareForWaiting = 0.5;
// Of a move's time, for the full study of the board.
constexpr double kShareForStudy = 0.5;
// No game is over before this progress, unless the opponent says so.
constexpr double kEarliestEnd = 0.15;
// One part in this many of a move's time or playouts goes to finding the opponent's reply to a pass.
constexpr int kPartsForPassing = 3;
// A device plays all the playouts of a study side by side.
constexpr int kGlancesInStudyOnDevice = 2;

// How many of them take as long.
int glances_in_study(const BackendInfo& backend) {
  return backend.runs_on_caller() ? kJudgingPlayouts / OwnershipSampler::kFewestPlayouts
                                  : kGlancesInStudyOnDevice;
}

// As far back as the colours alternate.
RecentMoves recent_moves(const Game& game, Color to_move) {
  RecentMoves recent;
  Color last = opponent(to_move);
  for (const PlayedMove& played :
       game.moves().last(std::min<std::size_t>(game.moves().size(), RecentMoves::kCount))) {
    if (played.color == last) recent = {};
    recent.push(played.move);
    last = played.color;
  }
  return last == to_move ? RecentMoves{} : recent;
}

}  // namespace

SearchRequest make_request(const Game& game, Color color) {
  return {.position = game.position(color),
          .history = game.history(),
          .recent_moves = recent_moves(game, color),
          .komi = area_komi(game, color),
          .passes_are_final = !game.rules().removes_dead_stones};
}

Turn::Turn(Thinker& thinker, const Clock& clock, const Game& game, Color color, const SearchControl& control,
           const ThinkingLimits& limits)
    : thinker_(thinker),
      clock_(clock),
      game_(game),
      color_(color),
      control_(control),
      limits_(limits),
      request_(make_request(game, color)),
      start_(clock.now()) {
  request_.bans = control.bans;
  request_.collect_ownership = control.ownership;
  thinker.connect(limits.on_the_clock ? kShareForWaiting * limits.time.target : kForever);
  last_in_budget_ = clock.now();
  if (!limits.on_the_clock) start_ = last_in_budget_;
}

SearchReport Turn::analyze(double extra_komi) {
  request_.extra_komi = extra_komi;
  return search(limits_.time, limits_.playouts - playouts_, true);
}

Decision Turn::decide(double extra_komi, bool cleanup) {
  request_.passes_are_final = request_.passes_are_final || cleanup;
  // A caller who bans moves wants the search's own choice among the rest.
  const bool may_overrule = control_.bans.empty();
  const std::optional<Endgame> endgame = may_overrule ? foresee_end() : std::nullopt;
  std::optional<Prospect> after_pass;
  if (endgame && endgame->needs_reply_to_pass() && limits_.playouts >= kPartsForPassing)
    after_pass = try_passing();

  // On a settled board only the real result matters.
  Decision decision{.report = analyze(endgame && endgame->is_settled() ? 0 : extra_komi)};
  decision.move = decision.report.candidates.front().move;
  if (endgame) {
    decision.move = endgame->choose(decision.report, after_pass);
  } else if (may_overrule && decision.move.is_pass()) {
    decision.move = study_endgame(true).choose(decision.report, std::nullopt);
  }
  decision.playouts = playouts_;
  decision.extra_komi = request_.extra_komi;
  return decision;
}

// A glance comes first: it spares most moves the full study, and shows whether there is time for one.
Endgame Turn::study_endgame(bool thoroughly) {
  const double before = elapsed();
  Settlement settlement = thinker_.glance(game_.board());
  const double study_seconds = (elapsed() - before) * glances_in_study(thinker_.backend().info());
  if (thoroughly && !limits_.on_the_clock) {
    // A pass that may end the game has to agree with the final score, so it is worth extra time.
    settlement = thinker_.study(game_.board());
    start_ += elapsed() - before;
  } else if (thoroughly || settlement.is_settled) {
    const double allowed = kShareForStudy * (thoroughly ? limits_.time.limit : limits_.time.target);
    if (elapsed() + study_seconds < allowed && thinker_.try_study(game_.board())) {
      settlement = thinker_.study(game_.board());
    }
  }
  return {game_, color_, std::move(settlement), request_.passes_are_final};
}

std::optional<Endgame> Turn::foresee_end() {
  const bool opponent_passed = request_.position.passes > 0;
  if (!opponent_passed && (game_progress(game_) < kEarliestEnd || limits_.time.limit == 0))
    return std::nullopt;
  Endgame endgame = study_endgame(opponent_passed);
  if (!opponent_passed && !endgame.is_settled()) return std::nullopt;
  return endgame;
}

Prospect Turn::try_passing() {
  const SearchRequest own_request = request_;
  request_.position = game_.board().position(opponent(color_));
  request_.recent_moves = {};
  request_.passes_are_final = false;
  const double deadline = elapsed() + (limits_.time.target - elapsed()) / kPartsForPassing;
  const bool is_counted = limits_.playouts != ThinkingLimits::kNoPlayoutLimit;
  const SearchReport report = search(
      {deadline, deadline}, is_counted ? limits_.playouts / kPartsForPassing : limits_.playouts, false);
  request_ = own_request;
  const Candidate& reply = report.candidates.front();
  return {1 - reply.win_rate, -reply.score_lead};
}

SearchReport Turn::search(const TimeBudget& budget, std::uint64_t playouts, bool shows_reports) {
  request_.max_playouts = playouts;
  const double search_start = clock_.now();
  double last_report = search_start;
  const auto monitor = [&](const SearchProgress& progress) {
    const double now = clock_.now();
    if (shows_reports && control_.report && now - last_report >= control_.report_interval) {
      last_report = now;
      control_.report(thinker_.report());
    }
    was_stopped_ = was_stopped_ || (control_.should_stop && control_.should_stop());
    if (was_stopped_ || !should_keep_thinking(budget, progress, now - start_, now - search_start))
      return false;
    last_in_budget_ = now;
    return true;
  };
  playouts_ += thinker_.search(request_, monitor).playouts;
  return thinker_.report();
}

}  // namespace hayago
