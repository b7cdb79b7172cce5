#include "engine/play/endgame.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/life/final_status.hpp"
#include "engine/play/candidates.hpp"
#include "engine/play/request.hpp"

namespace hayago {
namespace {

// How much worse than the search's best a choice may look.
struct Tolerance {
  double win_rate;
  double deviations;  // Of the score.
};

constexpr Tolerance kForUsefulMove{0.15, 0.5};
// Playouts defend badly, so they see some gain in any stone added to a territory. Where that stone costs a
// point, the danger has to be plain.
constexpr Tolerance kForPassUnderArea{0.15, 1};
constexpr Tolerance kForPassUnderTerritory{0.35, 1};
constexpr double kLeastScoreTolerance = 3;
// An opponent who has passed is kept waiting only by a search that expects to turn the count.
constexpr double kWinRateToDispute = 0.6;
// A model that is this far from the count, or is this sure of a move, has seen something.
constexpr double kPointsToDoubtCount = 5;
constexpr double kPriorOfUrgentMove = 0.3;
// Dame, sekis and the model's own doubts make up less of a finished board than this.
constexpr double kLargestShareInDoubt = 0.3;
// With fewer stones on the board, a game is over only if the opponent says so.
constexpr double kLeastFilledShare = 0.15;

bool is_clearly_worse(Prospect prospect, const Candidate& best, double deviation, Tolerance tolerance) {
  const double points = std::max(kLeastScoreTolerance, tolerance.deviations * deviation);
  return prospect.win_rate < best.win_rate - tolerance.win_rate ||
         prospect.score_lead < best.score_lead - points;
}

template <typename Predicate>
std::optional<Move> best_sound_move(std::span<const Candidate> options, double deviation,
                                    Predicate is_wanted) {
  for (const Candidate& option : options) {
    if (!option.move.is_pass() && is_wanted(option) &&
        !is_clearly_worse({option.win_rate, option.score_lead}, options.front(), deviation, kForUsefulMove)) {
      return option.move;
    }
  }
  return std::nullopt;
}

// A move that the search did not get to is taken to be as good as its best. It is credited with one of that
// move's visits, since clients hide a move without any.
void put_first(std::vector<Candidate>& candidates, Move move, double prior) {
  auto chosen = std::ranges::find(candidates, move, &Candidate::move);
  if (chosen == candidates.end()) {
    Candidate added = candidates.front();
    added.move = move;
    added.prior = prior;
    added.visits = std::min<std::uint64_t>(added.visits, 1);
    added.variation = {move};
    added.variation_visits = {added.visits};
    candidates.front().variation_visits.front() = candidates.front().visits -= added.visits;
    if (candidates.front().visits == 0) candidates.erase(candidates.begin());
    chosen = candidates.insert(candidates.end(), std::move(added));
  }
  std::rotate(candidates.begin(), chosen, chosen + 1);
}

// Tuned on professional games; docs/rules.md has the method.
constexpr float kOwnershipOfDeadStone = -0.3F;
constexpr float kOwnershipOfTerritory = 0.5F;
constexpr float kPolicyOfNeededMove = 0.3F;  // Inside a territory. A lower one only marks time.
constexpr int kPlayoutsAtEnd = 128;
constexpr int kLooksForLead = 2;

// The network's first choice, or a pass if nothing is left but moves inside a territory.
Move next_move(const Game& game, const Evaluation& evaluation) {
  const Color color = game.to_move();
  const std::vector<float> policy = raw_policy(evaluation, game);
  int index = game.size().points();
  evaluation.moves.for_each([&](Point point) {
    if (policy[point.index(game.size())] > policy[index]) index = point.index(game.size());
  });
  if (index == game.size().points()) return Move::pass();
  const Move move(Point::from_index(index, game.size()));
  Board living = game.board();
  for (const Point point : living.points()) {
    const float sign = living.at(point) == color ? 1 : -1;
    if (sign * evaluation.ownership[point.index(game.size())] < kOwnershipOfDeadStone)
      living.set(point, std::nullopt);
  }
  const bool is_idle = area_owners(living)[index] &&
                       std::abs(evaluation.ownership[index]) > kOwnershipOfTerritory &&
                       policy[index] < kPolicyOfNeededMove;
  return is_idle || game.repeats_position(color, move) ? Move::pass() : move;
}

}  // namespace

Endgame::Endgame(const SearchRequest& request, Settlement settlement)
    : game_(game_of(request)),
      player_(request.position.to_move),
      settlement_(std::move(settlement)),
      must_capture_(request.passes_are_final),
      opponent_passed_(request.position.passes > 0) {
  const Board& board = game_.board();
  std::vector<Point> points = settlement_.open_points;
  for (const std::vector<Point>& chain : chains_with_status(board, settlement_.status, StoneStatus::kDead)) {
    if (!must_capture_ || board.at(chain.front()) == player_) continue;
    has_stones_to_capture_ = true;
    std::ranges::copy(board.liberties(chain.front()), std::back_inserter(points));
  }
  for (const Point point : points) {
    const Move move(point);
    if (move == request.position.ko || board.check(player_, move) != Legality::kLegal) continue;
    Board after = board;
    after.play(player_, move);
    if (std::ranges::count(request.history, after.hash()) == 0) useful_moves_.push_back(move);
  }
}

bool Endgame::needs_reply_to_pass() const {
  return is_settled() && !opponent_passed_ && !has_stones_to_capture_;
}

SearchReport Endgame::revise(SearchReport report, std::span<const MovePrior> priors,
                             std::optional<Prospect> after_pass) const {
  std::vector<MovePrior> others(priors.begin(), priors.end());
  std::ranges::stable_sort(others, std::greater(), &MovePrior::prior);
  for (const Move move : useful_moves_) others.push_back({move, 0});
  std::vector<Candidate> options = report.candidates;
  for (const auto& [move, prior] : others) {
    if (std::ranges::count(options, move, &Candidate::move) == 0)
      options.push_back({move, 0, prior, options.front().win_rate, options.front().score_lead});
  }
  Move move = choose(options, report.score_stdev, after_pass);
  if (move.is_pass() && is_settled() && report.model_lead) move = objection(report, options).value_or(move);
  const auto option = std::ranges::find(options, move, &Candidate::move);
  put_first(report.candidates, move, option == options.end() ? 0 : option->prior);
  if (!move.is_pass() || !is_settled() || has_stones_to_capture_) return report;

  report.score_lead = counted_lead();
  report.win_rate = report.score_lead == 0 ? 0.5 : static_cast<double>(report.score_lead > 0);
  for (Candidate& candidate : report.candidates) {
    const bool is_pass = candidate.move.is_pass();
    candidate.score_lead = is_pass ? report.score_lead : std::min(candidate.score_lead, report.score_lead);
    candidate.win_rate = is_pass ? report.win_rate : std::min(candidate.win_rate, report.win_rate);
  }
  return report;
}

Move Endgame::choose(Options options, double deviation, std::optional<Prospect> after_pass) const {
  const Candidate& best = options.front();
  const bool can_end_game = opponent_passed_ && !has_stones_to_capture_ && (is_settled() || must_capture_);
  if (can_end_game && counted_lead() > 0 && (is_settled() || best.move.is_pass()))
    return useful_move(options, deviation, /*must_gain=*/true).value_or(Move::pass());
  if (!is_settled() || has_stones_to_capture_) return play_on(options, deviation);

  const Tolerance tolerance =
      game_.rules().counting == Counting::kArea ? kForPassUnderArea : kForPassUnderTerritory;
  if (opponent_passed_ ? best.win_rate > kWinRateToDispute
                       : after_pass && is_clearly_worse(*after_pass, best, deviation, tolerance)) {
    return play_on(options, deviation);
  }
  // Dame are worth nothing as territory, but filling them shows where stones must still be added.
  return useful_move(options, deviation, /*must_gain=*/can_end_game).value_or(Move::pass());
}

// The playouts that settle a board miss some fights that the model sees, and so does a short search for the
// reply to a pass.
std::optional<Move> Endgame::objection(const SearchReport& report, Options options) const {
  const double surplus = report.score_lead - counted_lead();
  const bool can_afford_stone =
      game_.rules().counting == Counting::kArea || counted_lead() > kLeastScoreTolerance;
  const bool doubts_count = (can_afford_stone ? std::abs(surplus) : surplus) > kPointsToDoubtCount;
  const Candidate& likeliest = *std::ranges::max_element(options, {}, &Candidate::prior);
  const bool is_urged = can_afford_stone && likeliest.prior >= kPriorOfUrgentMove;
  // Without visits to go by, the first option is only what an amateur has noticed.
  const Move move = doubts_count && options.front().visits > 1 ? options.front().move : likeliest.move;
  if (move.is_pass() || !(doubts_count || is_urged) || !is_safe(move)) return std::nullopt;
  return best_sound_move(options, report.score_stdev,
                         [&](const Candidate& option) { return option.move == move; });
}

Move Endgame::play_on(Options options, double deviation) const {
  const Candidate& best = options.front();
  // The search takes a second pass for the end of a game that is played out, but the count is of the board as
  // it stands.
  const bool pass_throws_game = best.move.is_pass() && opponent_passed_ && !settlement_.is_open &&
                                best.win_rate > kWinRateToDispute && counted_lead() < 0;
  if (settlement_.is_open || pass_throws_game) {
    if (const auto move = pass_throws_game ? useful_move(options, deviation) : std::nullopt) return *move;
    const auto point =
        std::ranges::find(options, false, [](const Candidate& one) { return one.move.is_pass(); });
    return point == options.end() ? Move::pass() : point->move;
  }
  const bool only_captures_remain = is_settled() && has_stones_to_capture_;
  if (!best.move.is_pass() && wastes_a_point(best))
    return useful_move(options, deviation).value_or(Move::pass());
  if (!best.move.is_pass() && !only_captures_remain) return best.move;
  if (const std::optional<Move> move = useful_move(options, deviation)) return *move;
  if (!best.move.is_pass() || (useful_moves_.empty() && !has_stones_to_capture_)) return best.move;
  const auto was_searched = [](const Candidate& option) { return option.visits > 0; };
  return best_sound_move(options, deviation, was_searched).value_or(best.move);
}

double Endgame::counted_lead() const {
  if (!counted_lead_) {
    FinalStatus status = settlement_.status;
    if (must_capture_) status.dead = {};
    counted_lead_ = final_score(game_, status) * (player_ == Color::kBlack ? 1 : -1);
  }
  return *counted_lead_;
}

// One that the search found sound, or else a safe one that it did not get to.
std::optional<Move> Endgame::useful_move(Options options, double deviation, bool must_gain) const {
  return best_sound_move(options, deviation, [&](const Candidate& option) {
    return std::ranges::count(useful_moves_, option.move) > 0 && (!must_gain || gains_points(option.move)) &&
           ((has_stones_to_capture_ && option.visits > 0) || is_safe(option.move));
  });
}

// Under territory rules the stone itself is worth nothing.
bool Endgame::gains_points(Move move) const {
  Board living = without_dead_stones(game_.board(), settlement_.status);
  const int before = area_difference(living);
  living.play(player_, move);
  const int gain = (area_difference(living) - before) * (player_ == Color::kBlack ? 1 : -1);
  return gain > (game_.rules().counting == Counting::kTerritory ? 1 : 0);
}

// The search counts area, so it does not know that under territory rules a stone in either player's territory
// costs a point when the opponent only passes.
bool Endgame::wastes_a_point(const Candidate& best) const {
  if (!opponent_passed_ || must_capture_ || game_.rules().counting != Counting::kTerritory) return false;
  const Board living = without_dead_stones(game_.board(), settlement_.status);
  return area_owners(living)[best.move.point().index(living.size())] && counted_lead() > 0 &&
         std::abs(best.score_lead - counted_lead()) < kLeastScoreTolerance;
}

bool Endgame::is_safe(Move move) const {
  Board after = game_.board();
  return after.play(player_, move).enemy > 0 || after.liberties(move.point()).size() > 1;
}

bool looks_open(const Search& search) {
  const std::vector<float>& owners = search.root_evaluation().ownership;
  if (owners.empty()) return search.plan().filled < kLeastFilledShare;
  double doubt = 0;
  for (const float owner : owners) doubt += 1 - std::abs(owner);
  return doubt > kLargestShareInDoubt * static_cast<double>(owners.size());
}

SearchReport judged_report(const Search& search, StatusEstimator& estimator) {
  const SearchRequest& request = search.plan().request;
  SearchReport report = search.report();
  const auto pass = std::ranges::find(report.candidates, Move::pass(), &Candidate::move);
  const std::optional<Prospect> after_pass = pass == report.candidates.end()
                                                 ? std::nullopt
                                                 : std::optional(Prospect{pass->win_rate, pass->score_lead});
  const bool may_end =
      request.position.passes > 0 || (after_pass && search.plan().filled >= kLeastFilledShare);
  // A caller who bans moves wants the search's own choice among the rest.
  if (!request.bans.empty() || (pass != report.candidates.begin() && (!may_end || looks_open(search))))
    return report;

  const Board board = game_of(request).board();
  const Settlement glance = estimator.glance(board);
  const Endgame endgame(request, glance.is_settled ? estimator.study(board) : glance);
  if (!endgame.is_settled() && pass != report.candidates.begin()) return report;
  return endgame.revise(std::move(report), search.priors(), after_pass);
}

double estimate_score(const Game& game, StatusEstimator& estimator, const AskNetwork& ask,
                      const AskNetwork& ask_for_move) {
  const double count = final_score(game, estimator.final_status(game));
  const int symmetries = Symmetry::count(game.size());
  Game rest = game;
  for (int step = 0; step < game.size().points() && std::ssize(rest.moves()) < kMaxGameMoves; ++step) {
    const Move move = next_move(rest, ask_for_move(make_request(rest, rest.to_move()), {step % symmetries}));
    if (move.is_pass()) break;
    rest.play(rest.to_move(), move);
  }
  if (rest.board() == game.board()) return count;
  const double finished =
      final_score(rest, under_rules(estimator.glance(rest.board(), kPlayoutsAtEnd).status, game.rules()));

  const SearchRequest request = make_request(game, game.to_move());
  double lead = -request.komi;
  for (int look = 0; look < kLooksForLead; ++look)
    lead +=
        ask(request, {look}).value.area_lead * (game.to_move() == Color::kBlack ? 1.0 : -1.0) / kLooksForLead;
  return std::clamp(count + std::round(lead - count), std::min(count, finished), std::max(count, finished));
}

}  // namespace hayago
