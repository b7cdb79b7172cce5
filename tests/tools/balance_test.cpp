// The positions that balancing takes from a match.
#include <doctest/doctest.h>

#include "tests/support/temporary_folder.hpp"
#include "tools/match/store.hpp"
#include "tools/train/fit.hpp"

namespace hayago::train {
namespace {

// From the last move back.
std::vector<BalanceSample> samples_under(const std::string& rules) {
  const test::TemporaryFolder folder;
  const match::MatchSettings settings{.players = {{"a"}, {"b"}}, .size = 7, .handicap = 2, .max_moves = 2};
  const match::FinishedGame game{{.number = 1,
                                  .black = "a",
                                  .white = "b",
                                  .result = "B+R",
                                  .ending = match::Ending::kResignation,
                                  .moves = 2,
                                  .board = std::vector<std::string>(7, "......."),
                                  .win_rates = {0.25, 0.5}},
                                 "(;SZ[7]KM[0.5]HA[2]RU[" + rules + "]AB[ce][ec];W[cc];B[ee])"};
  match::Store(folder.path(), {settings}).add({&game, 1});
  return read_matches({folder.path().string()}).training;
}

TEST_CASE("a sample's target looks ahead to the result, and its komi follows the rules") {
  const std::vector<BalanceSample> chinese = samples_under("Chinese");
  REQUIRE(chinese.size() == 2);
  CHECK(chinese[0].start.position.to_move == Color::kBlack);
  CHECK(chinese[0].target == doctest::Approx(0.95));
  CHECK(chinese[1].target == doctest::Approx(0.88));
  CHECK(chinese[0].komi == 2.5);
  CHECK(samples_under("AGA").at(0).komi == 1.5);
  CHECK(samples_under("Japanese").at(0).komi == 2);
}

TEST_CASE("on a slow card, balancing is split into short launches that add up") {
  struct Counter final : Balancer {
    std::vector<float> sum(const PatternTables& /*tables*/, std::span<const BalanceSample> samples,
                           std::uint64_t /*seed*/) override {
      CHECK(samples.size() * 2 * kBalancePlayouts < 4000);
      std::vector<float> sums(balance_sums::kSize);
      for (const BalanceSample& sample : samples) sums[0] += sample.target;
      return sums;
    }
  };
  std::vector<BalanceSample> samples(100);
  for (int i = 0; i < 100; ++i) samples[i].target = static_cast<float>(i);
  CHECK(in_short_launches(std::make_unique<Counter>(), {.playouts_per_second = 20'000})
            ->sum({}, samples, 0)[0] == 4950);
}

}  // namespace
}  // namespace hayago::train
