// Where a scout starts a game, with the network's answers made up.
#include "tools/train/selfplay/scout.hpp"

#include <doctest/doctest.h>

namespace hayago::selfplay {
namespace {

constexpr int kSide = 9;
constexpr int kTripMoves = 40;

// What the network or the playouts give Black of every point, after so many moves of this trip.
using Opinion = std::function<float(int trip, int moves, bool by_playouts)>;

// Each trip fills the board from another row on, without a capture, and then passes twice.
Scout::News scout_with(const Opening& start, int trips, const Opinion& opinion) {
  Scout scout(start, trips, 1);
  for (int trip = 0;; ++trip) {
    for (int moves = 0; moves <= kTripMoves + 2; ++moves) {
      const bool by_playouts = scout.asks_playouts();
      REQUIRE(by_playouts == (moves == kTripMoves + 2));
      const float sign = scout.next_request().position.to_move == Color::kBlack ? 1 : -1;
      const Point point{(moves / 2 / kSide + trip) + 5 * (moves % 2), moves / 2 % kSide};
      const Answer answer{
          {.ownership = OwnershipMap(std::size_t{kSide} * kSide, sign * opinion(trip, moves, by_playouts))},
          {{moves < kTripMoves ? Move(point) : Move::pass(), 1}}};
      const Scout::News news = scout.take_answer(answer);
      REQUIRE(news.trip.has_value() == by_playouts);
      REQUIRE(news.opening.has_value() == (by_playouts && trip == trips - 1));
      if (news.opening) return news;
    }
  }
}

TEST_CASE("a game starts a little before the greatest swing of all trips, on the opening's terms") {
  const int bolder = 1;
  const Opening opening =
      scout_with({.game = Game(kSide), .terms = {3}, .is_held_out = true}, 2, [](int trip, int moves, bool) {
        return trip == bolder ? (moves < 30 ? 0.5F : -0.5F) : (moves < 10 ? 0.5F : 0);
      }).opening.value();
  CHECK(opening.game.moves().front().move == Move(Point{bolder, 0}));
  CHECK(opening.game.moves().size() >= 14);
  CHECK(opening.game.moves().size() <= 27);
  CHECK(opening.terms.komi == 3);
  CHECK(opening.is_held_out);
}

TEST_CASE("playouts that overrule the network at the end are a swing, and rough moves are none") {
  const Opening opening =
      scout_with({.game = Game(kSide), .rough_moves = 10}, 1, [](int, int moves, bool by_playouts) {
        return moves < 5 ? -0.9F : by_playouts ? 0 : 0.9F;
      }).opening.value();
  CHECK(opening.game.moves().size() >= 26);
  CHECK(opening.game.consecutive_passes() == 0);
  CHECK(opening.rough_moves == 0);
}

TEST_CASE("a trip has an example every few moves after the rough ones, and the playouts' majority ends it") {
  const Record trip =
      scout_with({.game = Game(kSide), .terms = {7}, .rough_moves = 10}, 1, [](int, int, bool by_playouts) {
        return by_playouts ? -0.6F : 0.5F;
      }).trip.value();
  CHECK(trip.is_hasty);
  std::vector<std::size_t> examples;
  for (std::size_t i = 0; i < trip.plies.size(); ++i) {
    if (trip.plies[i].is_example) examples.push_back(i);
  }
  CHECK(examples == std::vector<std::size_t>{14, 21, 28, 35});
  CHECK(trip.plies[21].ownership == OwnershipMap(81, 0.5F));
  CHECK(trip.outcome.area_lead == -81);
}

}  // namespace
}  // namespace hayago::selfplay
