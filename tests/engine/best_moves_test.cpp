#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "engine/search/expander.hpp"

namespace hayago {

TEST_CASE("the best moves come first, and ties keep the board's order, however many are wanted") {
  std::minstd_rand random(1);
  for (const int count : {0, 1, 15, 16, 17, 81, kMaxPoints}) {
    for (const unsigned levels : {1U, 5U, 100'000U}) {
      std::vector<MovePrior> moves(count);
      for (int i = 0; i < count; ++i) {
        moves[i] = {Move(Point{i / kMaxBoardSize, i % kMaxBoardSize}),
                    static_cast<float>(random() % levels) / static_cast<float>(levels)};
      }
      std::vector<MovePrior> expected = moves;
      std::ranges::stable_sort(expected, std::greater(), &MovePrior::prior);

      for (const int wanted : {0, 3, 16, 32, kMaxPoints + 1}) {
        CAPTURE(count);
        CAPTURE(levels);
        CAPTURE(wanted);
        std::ranges::shuffle(moves, random);
        std::vector<MovePrior> scratch = moves;
        CHECK(std::ranges::equal(
            sort_best(scratch, wanted), std::span(expected).first(std::min(wanted, count)),
            [](MovePrior a, MovePrior b) { return a.move == b.move && a.prior == b.prior; }));
      }
    }
  }
}

}  // namespace hayago
