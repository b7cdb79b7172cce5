// Chooses between the search's move, a last useful move and a pass.
#include "engine/play/endgame.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

bool is_clearly_worse(Prospect prospect, const SearchReport& report, Tolerance tolerance) {
  const Candidate& best = report.candidates.front();
  const double points = std::max(kLeastScoreTolerance, tolerance.deviations * report.score_stdev);
  return prospect.win_rate < best.win_rate - tolerance.win_rate ||
         prospect.score_lead < best.score_lead - points;
}

template <typename Predicate>
std::optional<Move> best_sound_move(const SearchReport& report, Predicate is_wanted) {
  for (const Candidate& candidate : report.candidates) {
    if (is_wanted(candidate.move) &&
        !is_clearly_worse({candidate.win_rate, candidate.score_lead}, report, kForUsefulMove)) {
      return candidate.move;
    }
  }
  return std::nullopt;
}

}  // namespace

Endgame::Endgame(const Game& game, Color player, Settlement settlement, bool must_capture)
    : game_(game),
      player_(player),
      settlement_(std::move(settlement)),
      must_capture_(must_capture),
      opponent_passed_(game.position(player).passes > 0) {
  const Board& board = game.board();
  std::vector<Point> points = settlement_.open_points;
  for (const std::vector<Point>& chain : chains_with_status(board, settlement_.status, StoneStatus::kDead)) {
    if (!must_capture || board.at(chain.front()) == player) continue;
    has_stones_to_capture_ = true;
    std::ranges::copy(board.liberties(chain.front()), std::back_inserter(points));
  }
  for (const Point point : points) {
    const Move move(point);
    if (board.check(player, move) == Legality::kLegal && !game.repeats_position(player, move)) {
      useful_moves_.push_back(move);
    }
  }
}

bool Endgame::needs_reply_to_pass() const {
  return is_settled() && !opponent_passed_ && !has_stones_to_capture_;
}

Move Endgame::choose(const SearchReport& report, std::optional<Prospect> after_pass) const {
  const Move best = report.candidates.front().move;
  const bool can_end_game = opponent_passed_ && !has_stones_to_capture_ && (is_settled() || must_capture_);
  if (can_end_game && counted_lead() > 0 && (is_settled() || best.is_pass()))
    return useful_move(report, /*must_gain=*/true).value_or(Move::pass());

  if (is_settled() && !has_stones_to_capture_ && !loses_by_passing(report, after_pass)) {
    // Dame are worth nothing as territory, but filling them shows where stones must still be added.
    return useful_move(report, /*must_gain=*/can_end_game).value_or(Move::pass());
  }

  // The game goes on.
  const bool only_captures_remain = is_settled() && has_stones_to_capture_;
  if (!best.is_pass() && wastes_a_point(best, report)) return useful_move(report).value_or(Move::pass());
  if (!best.is_pass() && !only_captures_remain) return best;
  if (const std::optional<Move> move = useful_move(report)) return *move;
  if (!best.is_pass() || (useful_moves_.empty() && !has_stones_to_capture_)) return best;
  return best_sound_move(report, [](Move move) { return !move.is_pass(); }).value_or(best);
}

double Endgame::counted_lead() const {
  FinalStatus status = settlement_.status;
  if (must_capture_) status.dead = {};
  const double black_lead = final_score(game_, status);
  return player_ == Color::kBlack ? black_lead : -black_lead;
}

bool Endgame::loses_by_passing(const SearchReport& report, std::optional<Prospect> after_pass) const {
  if (opponent_passed_) return report.candidates.front().win_rate > kWinRateToDispute;
  const bool counts_area = game_.rules().counting == Counting::kArea;
  return after_pass &&
         is_clearly_worse(*after_pass, report, counts_area ? kForPassUnderArea : kForPassUnderTerritory);
}

// One that the search found sound, or else a safe one that it did not get to.
std::optional<Move> Endgame::useful_move(const SearchReport& report, bool must_gain) const {
  const auto is_useful = [&](Move move) {
    return std::ranges::find(useful_moves_, move) != useful_moves_.end() &&
           (!must_gain || gains_points(move));
  };
  const auto is_wanted = [&](Move move) {
    return is_useful(move) && (has_stones_to_capture_ || is_safe(move));
  };
  if (const std::optional<Move> move = best_sound_move(report, is_wanted)) return move;
  for (const Move move : useful_moves_) {
    if (std::ranges::count(report.candidates, move, &Candidate::move) == 0 && is_useful(move) &&
        is_safe(move))
      return move;
  }
  return std::nullopt;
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
bool Endgame::wastes_a_point(Move move, const SearchReport& report) const {
  if (!opponent_passed_ || must_capture_ || game_.rules().counting != Counting::kTerritory) return false;
  const Board living = without_dead_stones(game_.board(), settlement_.status);
  const double lead = counted_lead();
  return area_owners(living)[move.point().index(living.size())] && lead > 0 &&
         std::abs(report.score_lead - lead) < kLeastScoreTolerance;
}

bool Endgame::is_safe(Move move) const {
  Board after = game_.board();
  return after.play(player_, move).enemy > 0 || after.liberties(move.point()).size() > 1;
}

}  // namespace hayago
