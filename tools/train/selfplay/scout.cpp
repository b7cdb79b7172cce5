#include "tools/train/selfplay/scout.hpp"

#include <algorithm>
#include <cmath>

#include "engine/play/request.hpp"

namespace hayago::selfplay {
namespace {

// A group dies over several moves, and the network comes round by steps.
constexpr float kBeliefMoves = 10;
// In board widths.
constexpr int kQuietStretch = 1;
constexpr double kShortestLeadIn = 0.3;
constexpr double kLongestLeadIn = 1.7;

}  // namespace

Scout::Scout(Opening opening, int games, std::uint64_t seed)
    : opening_(std::move(opening)), games_left_(games), random_(seed), trip_{opening_.game} {}

bool Scout::asks_playouts() const {
  const Game& game = trip_.game;
  return game.consecutive_passes() >= 2 || trip_.settled_moves > kQuietStretch * game.size().side() ||
         std::ssize(game.moves()) >= game.size().points();
}

SearchRequest Scout::next_request() const {
  SearchRequest request = make_request(trip_.game, trip_.game.to_move());
  request.komi = opening_.terms.komi;
  request.counts_territory = opening_.terms.counts_territory;
  request.collect_ownership = true;
  if (asks_playouts()) return as_count(std::move(request));
  request.widens_root = false;
  request.max_visits = 0;
  return request;
}

std::optional<Opening> Scout::take_answer(const Answer& answer) {
  Game& game = trip_.game;
  const OwnershipMap ownership = answer.ownership_for_black(game.to_move());
  // A swing that a rough move brings about is no misjudgment.
  if (trip_.moves <= opening_.rough_moves) trip_.belief = ownership;
  if (const double swung = swing(trip_.belief, ownership); swung > trip_.swing) {
    trip_.swing = swung;
    trip_.swung_move = static_cast<int>(game.moves().size());
  }
  if (asks_playouts()) {
    if (!best_ || trip_.swing > best_->swing) best_ = std::move(trip_);
    if (--games_left_ == 0) return opening_before(*best_);
    trip_ = {opening_.game};
    return std::nullopt;
  }

  std::ranges::transform(trip_.belief, ownership, trip_.belief.begin(),
                         [](float before, float now) { return before + (now - before) / kBeliefMoves; });
  trip_.settled_moves = certainty(ownership) >= kSettledCertainty ? trip_.settled_moves + 1 : 0;
  const bool is_rough = trip_.moves++ < opening_.rough_moves;
  game.play(game.to_move(),
            draw_move(answer.priors, is_rough ? kRoughTemperature : kUnsearchedTemperature, random_));
  return std::nullopt;
}

Opening Scout::opening_before(const Trip& trip) {
  Opening opening = std::move(opening_);
  opening.game = trip.game;
  opening.rough_moves = 0;
  opening.varies_first_moves = false;
  const double back =
      trip.game.size().side() * std::uniform_real_distribution(kShortestLeadIn, kLongestLeadIn)(random_);
  const int moves = std::max(trip.swung_move - static_cast<int>(std::ceil(back)), 0);
  while (std::ssize(opening.game.moves()) > moves) opening.game.undo();
  return opening;
}

}  // namespace hayago::selfplay
