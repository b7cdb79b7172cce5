// The search that mixes the network's values with the playouts'.
#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

const std::shared_ptr<const Weights> kWeights = weights_with(network_of_influence());

SearchSettings with_weight(double value_weight, int threads = 1) {
  return {.threads = threads,
          .leaf_playouts = 4,
          .prior = PriorSource::kNetwork,
          .tuning = {.value_weight = value_weight}};
}

TEST_CASE("a value is the network's and the playouts' in the proportion asked for") {
  Game game(7, 0.5);
  play(game, "C3 pass E5 pass");
  SearchRequest request = request_for(game, kNoLimit);
  request.max_leaves = 1;
  request.collect_ownership = true;
  const auto first_leaf = [&](double weight) { return Searcher(with_weight(weight), kWeights).run(request); };
  const SearchReport network = first_leaf(1);
  const SearchReport half = first_leaf(0.5);
  const SearchReport quarter = first_leaf(0.25);
  REQUIRE(half.candidates.front().move == network.candidates.front().move);
  CHECK(network.score_lead != half.score_lead);
  CHECK(quarter.score_lead == doctest::Approx(std::lerp(network.score_lead, half.score_lead, 1.5)));
  CHECK(quarter.win_rate == doctest::Approx(std::lerp(network.win_rate, half.win_rate, 1.5)));
  CHECK(quarter.ownership[0] == doctest::Approx(std::lerp(network.ownership[0], half.ownership[0], 1.5)));
}

TEST_CASE("by default the network is alone, unless playouts are counted") {
  const auto weight = [](const SearchSettings& settings, std::uint64_t playouts) {
    return SearchPlan(request_for(Game(9), playouts), settings, *kWeights, {}).network_weight;
  };
  CHECK(weight({}, kNoLimit) == 1);
  CHECK(weight({}, 10'000) == 0.75);
  CHECK(weight({.leaf_playouts = 2}, kNoLimit) == 0.75);
  CHECK(weight({.tuning = {.value_weight = 1}}, 10'000) == 1);
  CHECK(weight({.tuning = {.value_weight = 0}}, kNoLimit) == 0);
}

TEST_CASE("the policy that a search hands out is the network's, whatever its temperature") {
  Game game(9);
  play(game, "A2 A1");
  const auto policy_at = [&](double temperature) {
    return Searcher({.tuning = {.value_temperature = temperature}}, kWeights)
        .priors(request_for(game, kNoLimit));
  };
  const int capture = point_at("B1").index(9);
  CHECK(policy_at(1)[capture] > 2 * policy_at(1)[point_at("E5").index(9)]);
  CHECK(policy_at(2)[capture] == doctest::Approx(policy_at(1)[capture]));
}

TEST_CASE("a card whose network is slow gets short launches, and more playouts for each evaluation") {
  const auto plan_for = [](double playout_rate, double network_rate, double value_weight) {
    const BackendLimits card{4000, 400, 2, false, playout_rate, network_rate};
    return SearchPlan(request_for(Game(19), kNoLimit), {.tuning = {.value_weight = value_weight}}, *kWeights,
                      {card, 2, 2});
  };
  const SearchPlan fast = plan_for(3e6, 5e5, 0.75);
  const SearchPlan slow = plan_for(1e5, 1000, 0.75);
  CHECK(fast.room.leaves == 600);
  CHECK(slow.room.leaves == 25);
  CHECK(fast.leaf_playouts() == 4);
  CHECK(slow.leaf_playouts() == 16);
  CHECK(plan_for(1e5, 1000, 0).room.positions == 25);
  CHECK(plan_for(1e5, 1, 1).room.leaves == 1);
}

TEST_CASE("flights grow with a search on the clock, and stay a small part of a limit on visits") {
  const auto pending_at = [](std::uint64_t tree, std::uint64_t limit) {
    SearchRequest request = request_for(Game(19), kNoLimit);
    request.max_leaves = limit;
    return SearchPlan(request, {}, *kWeights, {{4000, 4000, 1, false, 3e6, 5e5}}).next_load(tree, 0).leaves;
  };
  CHECK(pending_at(0, kNoLimit) == 38);
  CHECK(pending_at(1000, kNoLimit) == 338);
  CHECK(pending_at(1000, 2010) == 90);
  CHECK(pending_at(0, 32) == 4);
}

TEST_CASE("the network's lead and ownership come back for the mover, under every symmetry") {
  Game game(9, 2);
  play(game, "B2 H7 pass");
  SearchRequest request = request_for(game, 1);
  request.collect_ownership = true;
  request.bans = {{kWhite, {Move::pass()}, 1}};
  for (const Point point : game.board().points()) {
    if (point != point_at("E5")) request.bans.front().moves.emplace_back(point);
  }
  for (SearchSettings settings = with_weight(1); settings.seed < Symmetry::kCount; ++settings.seed) {
    const SearchReport report = Searcher(settings, kWeights).run(request);
    // White has two stones with their neighbours to Black's one.
    CHECK(report.score_lead == doctest::Approx(5 + 2).epsilon(0.001));
    CHECK(report.win_rate == doctest::Approx(1 / (1 + std::exp(-7 / 4.5))).epsilon(0.001));
    CHECK(report.ownership[point_at("H8").index(9)] > 0.99);
    CHECK(report.ownership[point_at("B1").index(9)] < -0.99);
    CHECK(report.ownership[point_at("B7").index(9)] == 0);
  }
}

TEST_CASE("it finds the capture that the network's values reward, with any threads and flights") {
  const Game game = game_from(R"(
      . . . . . . .
      . . X X X . .
      . X O O O X .
      . X O O O X .
      . . X X . . .
      . . . . . . .
      . . . . . . .)",
                              0.5);
  for (const int resident : {0, 64}) {
    for (const int threads : {1, 4}) {
      Searcher searcher(with_weight(0.75, threads), kWeights,
                        std::make_shared<SimulatedDevice>(resident, kWeights));
      const SearchReport report = searcher.run(request_for(game, 1200));
      CHECK(format_move(report.candidates.front().move) == "E3");
      CHECK(total_playouts(report) == 1200);
      CHECK(searcher.search.progress().evaluations <
            330);  // One for each of the 300 leaves, and a few to widen.
    }
  }
}

TEST_CASE("two final passes are counted, whatever the network thinks") {
  Game game = game_from(kFinished, 0.5, RuleSet::kTrompTaylor);
  play(game, "w pass");
  const SearchReport report = Searcher(with_weight(1), kWeights).run(request_for(game, 200));
  const auto pass = std::ranges::find(report.candidates, Move::pass(), &Candidate::move);
  REQUIRE(pass != report.candidates.end());
  CHECK(pass->score_lead == area_difference(game.board()) - 0.5);
}

TEST_CASE("it goes on when its memory is full, and in a tree that it has kept") {
  SearchSettings settings = with_weight(1, 3);
  settings.memory_mib = 0;
  Searcher searcher(settings, kWeights,
                    std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, kWeights));
  Game game(4);
  const SearchReport first = searcher.run(request_for(game, 600));
  CHECK(total_playouts(first) == 600);
  game.play(kBlack, first.candidates.front().move);
  CHECK(total_playouts(searcher.run(request_for(game, 100))) > 100);
}

TEST_CASE("each move has its own ownership, which a kept tree hands on") {
  Game game(7, 0.5);
  const auto request = [&](std::uint64_t playouts) {
    SearchRequest asked = request_for(game, playouts);
    asked.collect_ownership = asked.ownership_by_move = true;
    return asked;
  };
  Searcher searcher(with_weight(1), kWeights);
  const SearchReport first = searcher.run(request(60));
  REQUIRE(first.candidates.size() > 1);
  CHECK(first.candidates[0].ownership != first.candidates[1].ownership);
  for (int index = 0; index < 49; ++index) {
    // The root's own evaluation, of an empty board, is one more leaf and adds nothing.
    double sum = 0;
    double squares = 0;
    for (const Candidate& move : first.candidates) {
      const double share = static_cast<double>(move.playouts) / 61;
      sum += share * move.ownership[index];
      squares += share * (std::pow(move.ownership[index], 2) + std::pow(move.ownership_stdev[index], 2));
    }
    CHECK(first.ownership[index] == doctest::Approx(sum));
    CHECK(first.ownership_stdev[index] == doctest::Approx(std::sqrt(squares - sum * sum)));
  }
  for (const Candidate& candidate : first.candidates) {
    CHECK(candidate.variation_playouts.front() == candidate.playouts);
    CHECK(std::ranges::is_sorted(candidate.variation_playouts, std::greater()));
  }
  CHECK(searcher.run(request(0)).ownership == first.ownership);

  // The new root goes to the network again, for its other moves, which adds nothing to the sums.
  const Candidate& best = first.candidates.front();
  game.play(kBlack, best.move);
  const SearchReport kept = searcher.run(request(0));
  for (int index = 0; index < 49; ++index) CHECK(kept.ownership[index] == -best.ownership[index]);
}

TEST_CASE("a cache spares the network the leaves that it has seen, under the same terms alone") {
  Searcher searcher(with_weight(1), kWeights);
  const auto cache = std::make_shared<NetworkCache>(16 * kMebibyte);
  SearchRequest request = request_for(Game(7, 0.5), 10);
  SearchReport report;
  const auto evaluations = [&] {
    Search search(kWeights, with_weight(1), std::make_shared<NodePool>(0), cache);
    searcher.scheduler.run({&search, request});
    report = search.report();
    return search.progress().evaluations;
  };
  request.collect_ownership = true;
  CHECK(evaluations() > 5);
  CHECK(evaluations() == 0);
  const SearchReport uncached = searcher.run(request);
  CHECK(report.ownership == uncached.ownership);
  CHECK(report.win_rate == uncached.win_rate);
  CHECK(report.candidates.front().variation == uncached.candidates.front().variation);
  request.komi += 1;
  CHECK(evaluations() > 5);
  request.counts_territory = true;
  CHECK(evaluations() > 5);
  cache->clear();
  CHECK(evaluations() > 5);
}

TEST_CASE("the cache tells apart positions with the same stones") {
  const Position start = Game(9).position();
  std::vector<Position> positions(6, start);
  positions[1].size = 13;
  positions[2].to_move = kWhite;
  positions[3].ko = Move(Point{0, 0});
  positions[4].last_move = Move(Point{0, 0});
  positions[5].passes = 1;
  std::set<std::uint64_t> keys{NetworkCache::key_of(start, {.passes_are_final = true})};
  for (const Position& position : positions) keys.insert(NetworkCache::key_of(position, {}));
  CHECK(keys.size() == 7);
}

TEST_CASE("a search that is stopped at its root still has a move and a value") {
  Game game(9, 0);
  play(game, "E5 pass");
  Searcher searcher(with_weight(1), kWeights);
  searcher.scheduler.run(
      {&searcher.search, request_for(game, 100), [](const SearchProgress&) { return false; }});
  const SearchReport report = searcher.search.report();
  CHECK(report.candidates.front().playouts == 0);
  CHECK(report.candidates.front().prior > 0);
  CHECK(report.score_lead == doctest::Approx(5).epsilon(0.001));
}

}  // namespace
}  // namespace hayago::test
