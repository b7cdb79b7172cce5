// The vector code for priors, against the standard library.
#include "kernels/network/policy.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "kernels/cpu/routines.hpp"

namespace hayago {
namespace {

TEST_CASE("the likeliest moves have their odds, and ties keep the board's order, however many are wanted") {
  constexpr float kTemperature = 1.2F;
  std::minstd_rand random(1);
  for (const BoardSize size : {BoardSize(2), BoardSize(8), BoardSize(19), BoardSize(25), BoardSize(25, 3)}) {
    for (const unsigned levels : {1U, 5U, 1000U}) {
      const unsigned one_in = 1 + random() % 3;
      std::vector<float> logits(size.points() + 1, 1000);  // No move's, so they must not count.
      PointSet moves;
      std::vector<std::uint16_t> expected;
      for (int place = 0; place <= size.points(); ++place) {
        if (place < size.points() && random() % one_in != 0) continue;
        if (place < size.points()) moves.insert(Point::from_index(place, size));
        logits[place] = static_cast<float>(random() % levels) / 50 - 15;
        expected.push_back(place);
      }
      std::ranges::stable_sort(expected, std::greater(), [&](int place) { return logits[place]; });

      for (const cpu::Routines* routines : {&cpu::routines(size), &cpu::portable_routines(size)}) {
        CAPTURE(size.points());
        CAPTURE(levels);
        Odds odds;
        routines->find_odds(logits, moves, size, kTemperature, odds);
        CHECK(odds.moves == moves.size());
        double sum = 0;
        for (const int place : expected) {
          const double exact = std::exp((double{logits[place]} - logits[expected.front()]) / kTemperature);
          REQUIRE(odds.by_place[place] / exact == doctest::Approx(1).epsilon(1e-5));
          if (place < size.points()) sum += exact;
        }
        CHECK(odds.sum == doctest::Approx(sum));
        for (const std::size_t wanted : {0, 3, 16, 32, 33, kMaxPoints + 1}) {
          std::vector<std::uint16_t> places(wanted);
          places.resize(routines->find_likeliest(odds, places));
          CHECK(std::ranges::equal(places, std::span(expected).first(std::min(wanted, expected.size()))));
        }
      }
    }
  }
}

TEST_CASE("a move that is all but ruled out keeps odds that are a normal number") {
  PointSet moves;
  moves.insert({0, 1});
  Odds odds;
  find_odds(std::array{0.0F, -1e30F, 0.0F, 0.0F, 1e30F}, moves, 2, 1, odds);
  CHECK(std::isnormal(odds.by_place[1]));
  CHECK(odds.by_place[1] < 1e-12);
  CHECK(odds.by_place[4] == 1);
}

}  // namespace
}  // namespace hayago
