// Intervals, ratings and the SPRT, against known values and simulated matches of known strength.
#include "tools/match/statistics.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace hayago::match {
namespace {

using doctest::Approx;

// Written out again, so that the simulation does not rest on the code that it checks.
double chance_to_win(double elo) { return 1 / (1 + std::exp(-elo / 173.7178)); }

void simulate(Tally& tally, int games, double elo, std::mt19937_64& random) {
  std::bernoulli_distribution wins(chance_to_win(elo));
  for (int game = 0; game < games; ++game) tally.add(wins(random) ? 1 : 0);
}

bool covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

TEST_CASE("win rates and Elo match known values") {
  CHECK(elo_from_win_rate(0.75) == Approx(190.849));
  CHECK(win_rate_from_elo(-400) == Approx(1.0 / 11));
  const Estimate rate = estimate_win_rate({.wins = 81, .losses = 182});
  CHECK(rate.low == Approx(0.2553).epsilon(1e-4));
  CHECK(rate.high == Approx(0.3662).epsilon(1e-4));
  CHECK(estimate_win_rate({.wins = 1, .draws = 2, .losses = 5}).value == 0.25);
}

TEST_CASE("a sweep has a bound on one side only") {
  const Estimate elo = estimate_elo({.wins = 20});
  CHECK(elo.low == Approx(286.6).epsilon(1e-3));
  CHECK(std::isinf(elo.high));
  CHECK(estimate_elo({.losses = 20}).high == Approx(-elo.low));
  CHECK(covers(estimate_elo({}), 1e6));
}

TEST_CASE("the Elo interval covers the truth in 95% of matches") {
  constexpr int kMatches = 4000;
  std::mt19937_64 random(1);
  for (const auto& [games, elo] : {std::pair{20, 0.0}, {20, 300.0}, {100, -100.0}, {400, 35.0}}) {
    int covered = 0;
    for (int match = 0; match < kMatches; ++match) {
      Tally tally;
      simulate(tally, games, elo, random);
      covered += covers(estimate_elo(tally), elo);
    }
    INFO(games, " games at ", elo);
    CHECK(covered > 0.93 * kMatches);
    // Twenty games have too few outcomes for any interval to come closer.
    CHECK(covered < (games > 20 ? 0.97 : 0.99) * kMatches);
  }
}

TEST_CASE("the ratings of a round robin are unbiased, and their intervals cover the truth") {
  constexpr int kMatches = 1000;
  const std::vector<double> truth = {250, -120, 0, 60};
  std::mt19937_64 random(2);
  std::vector<int> covered(truth.size());
  std::vector<double> mean(truth.size());
  for (int match = 0; match < kMatches; ++match) {
    Crosstable table(truth.size(), std::vector<Tally>(truth.size()));
    for (std::size_t a = 0; a < truth.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        simulate(table[a][b], 100, truth[a] - truth[b], random);
        table[b][a] = table[a][b].reversed();
      }
    }
    const auto ratings = fit_ratings(table, 2);
    for (std::size_t a = 0; a < truth.size(); ++a) {
      covered[a] += covers(ratings[a].value(), truth[a]);
      mean[a] += ratings[a]->value / kMatches;
    }
  }
  for (const int a : {0, 1, 3}) {
    CHECK(std::abs(mean[a] - truth[a]) < 5);
    CHECK(covered[a] > 0.925 * kMatches);
    CHECK(covered[a] < 0.975 * kMatches);
  }
}

TEST_CASE("ratings stay finite after a sweep, and are absent without games") {
  Crosstable table(4, std::vector<Tally>(4));
  table[1][0] = {.wins = 1000};
  table[2][1] = {.wins = 30, .losses = 10};
  table[0][1] = table[1][0].reversed();
  table[1][2] = table[2][1].reversed();
  const auto ratings = fit_ratings(table, 0);
  CHECK(ratings[1].value().value == Approx(400 * std::log10(2001)));
  CHECK(ratings[2].value().value - ratings[1]->value == Approx(190.849));
  CHECK(!ratings[3]);
}

TEST_CASE("the SPRT errs as often as it is told to, and needs fewer games than a fixed test") {
  constexpr int kMatches = 2000;
  constexpr int kGamesOfAFixedTest = 417;  // For the same bounds and error rates.
  const Sprt sprt{.elo0 = 0, .elo1 = 50, .alpha = 0.05, .beta = 0.10};
  std::mt19937_64 random(3);
  for (const double elo : {sprt.elo0, sprt.elo1}) {
    int errors = 0;
    int games = 0;
    for (int match = 0; match < kMatches; ++match) {
      Tally tally;
      while (sprt.verdict(tally) == Sprt::Verdict::kOpen) simulate(tally, 2, elo, random);
      errors += (sprt.verdict(tally) == Sprt::Verdict::kAcceptElo1) != (elo == sprt.elo1);
      games += tally.games();
    }
    const double allowed = (elo == sprt.elo0 ? sprt.alpha : sprt.beta) * kMatches;
    CHECK(errors < 1.2 * allowed);
    CHECK(errors > 0.6 * allowed);
    CHECK(games / kMatches < 0.7 * kGamesOfAFixedTest);
  }
}

}  // namespace
}  // namespace hayago::match
