#include "engine/play/finish.hpp"

#include <algorithm>
#include <cmath>

#include "engine/life/final_status.hpp"
#include "engine/play/candidates.hpp"
#include "engine/play/request.hpp"

namespace hayago {
namespace {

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

double estimate_score(const Game& game, StatusEstimator& estimator, const AskNetwork& ask) {
  const double count = final_score(game, estimator.final_status(game));
  const int symmetries = Symmetry::count(game.size());
  Game rest = game;
  for (int step = 0; step < game.size().points() && std::ssize(rest.moves()) < kMaxGameMoves; ++step) {
    const Move move = next_move(rest, ask(make_request(rest, rest.to_move()), {step % symmetries}));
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
