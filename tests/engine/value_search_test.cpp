// The search that mixes the network's values with the playouts'.
#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "engine/model/model.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/gpu.hpp"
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

TEST_CASE("the lead and the ownership are the network's and the playouts' in the proportion asked for") {
  Game game(7, 0.5);
  play(game, "C3 pass E5 pass");
  SearchRequest request = request_for(game, 1);
  request.collect_ownership = true;
  const auto first_leaf = [&](double weight) { return Searcher(with_weight(weight), kWeights).run(request); };
  const SearchReport network = first_leaf(1);
  const SearchReport playouts = first_leaf(0);
  const SearchReport both = first_leaf(0.5);
  CHECK(network.playouts == 0);
  CHECK(both.playouts == 4);
  REQUIRE(network.score_lead != playouts.score_lead);
  CHECK(both.model_lead == network.score_lead);
  CHECK(both.playout_lead.value_or(0) == doctest::Approx(playouts.score_lead));
  // So few playouts get less than the share that many would.
  const double share = (both.score_lead - network.score_lead) / (playouts.score_lead - network.score_lead);
  CHECK(share > 0.1);
  CHECK(share < 0.5);
  CHECK(both.ownership[0] == doctest::Approx(std::lerp(network.ownership[0], playouts.ownership[0], share)));
}

// After so many moves that are spread over the board.
Game game_with_stones(BoardSize size, int stones) {
  Game game(size);
  for (int index = 0; std::ssize(game.moves()) < stones; index = (index + 47) % size.points()) {
    const Move move(Point::from_index(index, size));
    if (game.check(game.to_move(), move) == Legality::kLegal) game.play(game.to_move(), move);
  }
  return game;
}

TEST_CASE("by default playouts run and change the value, on every size and kind of device") {
  for (const BoardSize size : {BoardSize(5), BoardSize(9), BoardSize(13, 9), BoardSize(19), BoardSize(25)}) {
    for (const int resident : {0, SimulatedDevice::kLikeCard}) {
      INFO(format_size(size), " with ", resident, " resident playouts");
      const auto device = std::make_shared<SimulatedDevice>(resident, kWeights);
      const SearchRequest request = request_for(game_with_stones(size, size.points() / 2), 12);
      Searcher searcher({}, kWeights, device);
      const SearchReport report = searcher.run(request);
      CHECK(searcher.search.progress().visits == 12);
      CHECK(searcher.search.progress().playouts >= 8);
      CHECK(report.model_lead.has_value() == (size.side() >= 9));
      CHECK(report.model_lead != report.score_lead);
    }
  }
}

TEST_CASE("over a 19x19 game a visit has more than one playout, and most come late") {
  const auto model = make_network_model(*embedded_network());
  for (const BackendLimits& limits : {BackendLimits(), BackendLimits{4000, 400, 2, false}}) {
    const auto after = [&](int moves) {
      const SearchPlan plan(request_for(game_with_stones(19, moves), 1), {}, *model, {limits});
      double playouts = 0;
      for (int flight = 0; flight < 200; ++flight)
        playouts += plan.has_playouts(flight) ? plan.playouts_at(0.7) : 0;
      return playouts / 200;
    };
    CHECK(after(0) > 0);
    CHECK(after(200) > 2 * after(20));
    CHECK((after(20) + after(60) + after(100) + after(140) + after(180)) / 5 > 1);
  }
}

TEST_CASE("a budget of playouts runs the same search as one of visits") {
  const Game game = game_with_stones(9, 30);
  Searcher by_playouts({}, kWeights);
  SearchRequest request = request_for(game, kNoLimit);
  request.max_playouts = 100;
  const SearchReport first = by_playouts.run(request);
  CHECK(by_playouts.search.progress().playouts == 100);
  const SearchReport second = Searcher({}, kWeights).run(request_for(game, total_visits(first)));
  CHECK(first.candidates.front().variation == second.candidates.front().variation);
  CHECK(first.model_lead == second.model_lead);
}

TEST_CASE("the policy that a search hands out is the network's, whatever its temperature") {
  Game game(9);
  play(game, "A2 A1");
  const auto policy_at = [&](double temperature) {
    return Searcher({.tuning = {.prior_temperature = temperature}}, kWeights)
        .priors(request_for(game, kNoLimit));
  };
  const int capture = point_at("B1").index(9);
  CHECK(policy_at(1)[capture] > 2 * policy_at(1)[point_at("E5").index(9)]);
  CHECK(policy_at(2)[capture] == doctest::Approx(policy_at(1)[capture]));
}

TEST_CASE("a card whose network is slow gets short launches") {
  const auto model = make_network_model(*kWeights->network);
  const auto at = [&](double rate) { return model->batching({4000, 400, 2, false, 3e6, rate}, 19); };
  CHECK(at(5e5).pending == 1200);
  CHECK(at(1010).pending == 50);
  CHECK(at(1010).size < at(5e5).size);
  CHECK(at(1).size == 1);
}

TEST_CASE("flights grow with a search on the clock, and stay a small part of a limit on visits") {
  const auto pending_at = [](std::uint64_t tree, std::uint64_t limit) {
    const auto model = make_network_model(*kWeights->network);
    return SearchPlan(request_for(Game(19), limit), {}, *model, {{4000, 4000, 1, false, 3e6, 5e5}})
        .next_load(tree, 0)
        .visits;
  };
  CHECK(pending_at(0, kNoLimit) == 38);
  CHECK(pending_at(1000, kNoLimit) == 338);
  CHECK(pending_at(1000, 2010) == 90);
  CHECK(pending_at(0, 32) == 4);
}

TEST_CASE("a short clock fills the card once, and a long one queues more behind that") {
  const auto pending_in = [](double seconds, std::uint64_t limit = kNoLimit) {
    const auto model = make_network_model(*kWeights->network);
    SearchRequest request = request_for(Game(19), limit);
    request.planned_seconds = seconds;
    return SearchPlan(request, {}, *model, {{4000, 400, 1, false, 3e6, 5e5}}).next_load(5000, 0).visits;
  };
  CHECK(pending_in(0.005) == doctest::Approx(400).epsilon(0.01));
  CHECK(pending_in(0.0201) == 452);
  CHECK(pending_in(2) > 1000);
  CHECK(pending_in(0.005, 2010) == 90);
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
    CHECK(report.score_lead == doctest::Approx(5 + 2).epsilon(0.004));
    CHECK(report.win_rate == doctest::Approx(1 / (1 + std::exp(-7 / 4.5))).epsilon(0.001));
    CHECK(report.ownership[point_at("H8").index(9)] > 0.99);
    CHECK(report.ownership[point_at("B1").index(9)] < -0.99);
    CHECK(std::abs(report.ownership[point_at("B7").index(9)]) < 0.002);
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
      const SearchReport report = searcher.run(request_for(game, 300));
      CHECK(format_move(report.candidates.front().move) == "E3");
      CHECK(total_visits(report) == 300);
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
  CHECK(total_visits(first) == 600);
  game.play(kBlack, first.candidates.front().move);
  CHECK(total_visits(searcher.run(request_for(game, 100))) > 100);
}

TEST_CASE("each move has its own ownership, which a kept tree hands on") {
  Game game(7, 0.5);
  const auto request = [&](std::uint64_t visits) {
    SearchRequest asked = request_for(game, visits);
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
      const double share = static_cast<double>(move.visits) / 61;
      sum += share * move.ownership[index];
      squares += share * (std::pow(move.ownership[index], 2) + std::pow(move.ownership_stdev[index], 2));
    }
    CHECK(first.ownership[index] == doctest::Approx(sum));
    CHECK(first.ownership_stdev[index] == doctest::Approx(std::sqrt(squares - sum * sum)));
  }
  for (const Candidate& candidate : first.candidates) {
    CHECK(candidate.variation_visits.front() == candidate.visits);
    CHECK(std::ranges::is_sorted(candidate.variation_visits, std::greater()));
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
  const auto cache = std::make_shared<EvaluationCache>(16 * kMebibyte);
  SearchRequest request = request_for(Game(7, 0.5), 10);
  SearchReport report;
  SearchSettings settings = with_weight(1);
  const auto evaluations = [&] {
    Search search(settings, std::make_shared<NodePool>(0), cache);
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

  // It holds priors, so what changes those must not meet them.
  request.bans = {{kWhite, {report.candidates.front().variation.at(1)}, 2}};
  CHECK(evaluations() > 0);
  CHECK(report.candidates.front().variation.at(1) != request.bans.front().moves.front());
  request.bans.clear();
  CHECK(evaluations() == 0);
  settings.tuning.prior_temperature = 1.3;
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
  const auto key_of = [](const Position& position, GameTerms terms = {}) {
    return EvaluationCache::key_of({.start = {.position = position}, .terms = terms});
  };
  std::set<std::uint64_t> keys{key_of(start, {.passes_are_final = true})};
  for (const Position& position : positions) keys.insert(key_of(position));
  CHECK(keys.size() == 7);
}

TEST_CASE("a search that is stopped at its root still has a move and a value") {
  Game game(9, 0);
  play(game, "E5 pass");
  Searcher searcher(with_weight(1), kWeights);
  searcher.scheduler.run(
      {&searcher.search, request_for(game, 100), [](const SearchProgress&) { return false; }});
  const SearchReport report = searcher.search.report();
  CHECK(report.candidates.front().visits == 0);
  CHECK(report.candidates.front().prior > 0);
  CHECK(report.score_lead == doctest::Approx(5).epsilon(0.004));
}

TEST_SUITE("gpu") {
  TEST_CASE("the default search runs the embedded network and playouts on the GPU, from many threads") {
    const auto weights = weights_with(*embedded_network());
    const auto cuda = cuda_or_skip(*weights);
    if (cuda == nullptr) return;
    for (const BoardSize size : {BoardSize(9), BoardSize(19), BoardSize(13, 9)}) {
      Searcher searcher({.threads = 8}, weights, cuda);
      const SearchReport report =
          searcher.run(request_for(game_with_stones(size, size.points() / 2), 20'000));
      CHECK(total_visits(report) == 20'000);
      CHECK(searcher.search.progress().playouts > 20'000);
      CHECK(report.model_lead != report.score_lead);
    }
  }
}

}  // namespace
}  // namespace hayago::test
