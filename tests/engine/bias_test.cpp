// The correction of new leaves by the errors that a search has found in like positions.
#include "engine/search/bias.hpp"

#include <doctest/doctest.h>

#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"

namespace hayago::test {
namespace {

Likeness likeness_after(const char* moves) {
  Game game(19);
  play(game, moves);
  return likeness_of(prepare_start(request_for(game, 1).position));
}

TEST_CASE("positions are alike by their last two moves, or by the last and the stones within two lines") {
  const auto alike = [](const char* one, const char* other) {
    const Likeness first = likeness_after(one);
    const Likeness second = likeness_after(other);
    return std::pair(first[0] == second[0], first[1] == second[1]);
  };
  CHECK(alike("A1 T1 Q16 K10", "B1 T2 Q16 K10") == std::pair(true, true));
  CHECK(alike("A1 T1 Q16 K10", "A1 T1 Q17 K10") == std::pair(false, true));
  CHECK(alike("A1 T1 Q16 K10", "A1 T1 Q16 K11") == std::pair(false, false));
  CHECK(alike("A1 T1 Q16 K10", "T1 Q16 K10") == std::pair(false, false));
  for (const std::string near : {"H8", "H12", "M8", "M12"})
    CHECK(alike("A1 T1 Q16 K10", (near + " T1 Q16 K10").c_str()) == std::pair(true, false));
  for (const std::string far : {"G10", "N10", "K7", "K13"})
    CHECK(alike("A1 T1 Q16 K10", (far + " T1 Q16 K10").c_str()) == std::pair(true, true));
  CHECK(alike("K10 T1 Q16 A1", "C3 T1 Q16 A1") == std::pair(true, false));
  CHECK(alike("K10 T1 Q16 T19", "R17 T1 Q16 T19") == std::pair(true, false));
  CHECK(likeness_after("Q16 pass") == Likeness{});
}

TEST_CASE("a leaf moves by a share of the mean error of each likeness, which later searches soon overrule") {
  const Likeness fight = likeness_after("Q16 K10");
  BiasTable table;
  table.begin_search(1, kNoLimit);
  table.learn(fight, {0.6, 5}, Sums{1, 0.5, 1} * 150);
  table.learn(fight, {0.6, 5}, Sums{1, 0.1, -7} * 50);
  const auto lead_of = [&](const Likeness& likeness) {
    return doctest::Approx(table.correct(likeness, {0.5, 10}, 0.5).area_lead).epsilon(0.005);
  };
  CHECK(table.correct(fight, {0.5, 10}, 0.5).win_rate == doctest::Approx(0.3).epsilon(0.001));
  CHECK(table.correct(fight, {0.1, 10}, 0.5).win_rate == 0);
  CHECK(lead_of(fight) == 4);
  CHECK(lead_of(likeness_after("Q17 K10")) == 7);
  CHECK(lead_of(likeness_after("Q16 K11")) == 10);
  CHECK(lead_of({}) == 10);

  table.begin_search(1, kNoLimit);
  table.learn(fight, {0.5, 0}, Sums{1, 0.5, 6} * 100);
  CHECK(lead_of(fight) == 10);
  table.learn(fight, {0.5, 0}, Sums{1, 0.5, 3} * 100);
  CHECK(lead_of(fight) == 11);
  for (int search = 0; search < 8; ++search) table.begin_search(1, kNoLimit);
  CHECK(lead_of(fight) == 10);
}

TEST_CASE("by default a search corrects its leaves, and a new tree starts without the old one's errors") {
  const auto weights = weights_with(network_of_influence());
  Game game(9);
  play(game, "E5 E4 D4 F5");
  const SearchRequest request = request_for(game, 300);
  Searcher searcher({.tuning = {.value_weight = 1}}, weights);
  const double lead = searcher.run(request).score_lead;
  CHECK(Searcher({.tuning = {.value_weight = 1, .bias_share = 0}}, weights).run(request).score_lead != lead);
  searcher.search.forget_tree();
  CHECK(searcher.run(request).score_lead == lead);
}

}  // namespace
}  // namespace hayago::test
