#include "tools/train/selfplay/scout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hayago::selfplay {
namespace {

// A group dies over several moves, and the network comes round by steps.
constexpr float kBeliefMoves = 10;
// In board widths.
constexpr double kPartingStretch = 0.5;  // Of more rough moves, so that the trips differ.
constexpr double kQuietStretch = 1;
constexpr double kShortestLeadIn = 0.3;
constexpr double kLongestLeadIn = 1.7;

constexpr double kTripTemperature = 0.25;
// Neighbouring positions would teach the same. It is odd, so that both colours move.
constexpr int kMovesPerExample = 7;
constexpr float kExampleWeight = 0.6F;  // So the trips make a third of the training.

}  // namespace

Scout::Scout(Opening opening, int trips, std::uint64_t seed)
    : opening_(std::move(opening)), trips_left_(trips), random_(seed), trip_(set_out()) {}

Scout::Trip Scout::set_out() const {
  Trip trip{opening_.game, opening_.record()};
  trip.record.terms.passes_are_final = false;  // A trip ends with the dead stones on the board.
  trip.record.is_hasty = true;
  return trip;
}

int Scout::earnest_moves() const {
  const int rough = opening_.rough_moves + static_cast<int>(kPartingStretch * opening_.game.size().side());
  return static_cast<int>(trip_.game.moves().size() - opening_.game.moves().size()) - rough;
}

bool Scout::asks_playouts() const {
  const Game& game = trip_.game;
  return game.consecutive_passes() >= 2 || trip_.settled_moves > kQuietStretch * game.size().side() ||
         std::ssize(game.moves()) >= game.size().points();
}

SearchRequest Scout::next_request() const {
  // A trip's length is limited, so it can do without the history, whose checks take much of the time.
  SearchRequest request{.position = trip_.game.position(),
                        .recent_moves = trip_.game.recent_moves(trip_.game.to_move()),
                        .komi = opening_.terms.komi,
                        .counts_territory = opening_.terms.counts_territory,
                        .collect_ownership = true};
  if (asks_playouts()) return as_count(std::move(request));
  request.widens_root = false;
  request.max_visits = 0;
  return request;
}

Scout::News Scout::take_answer(const Answer& answer) {
  OwnershipMap ownership = answer.ownership_for_black(trip_.game.to_move());
  // A swing that a rough move brings about is no misjudgment.
  if (earnest_moves() <= 0) trip_.belief = ownership;
  if (const double swung = swing(trip_.belief, ownership); swung > trip_.swing) {
    trip_.swing = swung;
    trip_.swung_move = static_cast<int>(trip_.game.moves().size());
  }
  if (asks_playouts()) return come_back(ownership);
  play(answer.priors, std::move(ownership));
  return {};
}

void Scout::play(const std::vector<MovePrior>& priors, OwnershipMap ownership) {
  std::ranges::transform(trip_.belief, ownership, trip_.belief.begin(),
                         [](float before, float now) { return before + (now - before) / kBeliefMoves; });
  trip_.settled_moves = certainty(ownership) >= kSettledCertainty ? trip_.settled_moves + 1 : 0;
  const int earnest = earnest_moves();
  Ply ply{draw_move(priors, earnest < 0 ? kRoughTemperature : kTripTemperature, random_),
          earnest >= 0 && earnest % kMovesPerExample == 0};
  if (ply.is_example) {
    ply.ownership = std::move(ownership);
    ply.weight = kExampleWeight;
  }
  trip_.game.play(trip_.game.to_move(), ply.move);
  trip_.record.plies.push_back(std::move(ply));
}

Scout::News Scout::come_back(const OwnershipMap& by_playouts) {
  Trip ended = std::exchange(trip_, set_out());
  ended.record.end_with(by_majority(by_playouts));
  News news{std::exchange(ended.record, {})};
  if (!best_ || ended.swing > best_->swing) best_ = std::move(ended);
  if (--trips_left_ == 0) news.opening = opening_before(*std::move(best_));
  return news;
}

Opening Scout::opening_before(Trip trip) {
  const double lead_in =
      trip.game.size().side() * std::uniform_real_distribution(kShortestLeadIn, kLongestLeadIn)(random_);
  const int moves = std::max(trip.swung_move - static_cast<int>(std::ceil(lead_in)), 0);
  while (std::ssize(trip.game.moves()) > moves) trip.game.undo();
  return {.game = std::move(trip.game),
          .terms = opening_.terms,
          .is_held_out = opening_.is_held_out,
          .evens_komi = opening_.evens_komi,
          .varies_first_moves = false};
}

}  // namespace hayago::selfplay
