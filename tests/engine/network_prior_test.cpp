// How the network's priors reach the tree.
#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "engine/go/notation.hpp"
#include "engine/search/expander.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago {
namespace {

using test::request_for;
using test::Searcher;
using test::SimulatedDevice;

constexpr int kSize = 9;
constexpr Point kOldest{0, 1};
// With the network's probabilities as they are.
constexpr SearchSettings kWithNetwork{
    .prior = PriorSource::kNetwork,
    .tuning = {.network_visits = 32, .network_trust = 0.9, .network_temperature = 1}};
constexpr SearchSettings kWithoutNetwork{.prior = PriorSource::kPatterns};

// It likes only the neighbours of the fifth move back, which the patterns cannot see.
std::shared_ptr<const Weights> nostalgic_weights(float logit = 20) {
  return test::weights_with(test::network_drawn_to(plane::kRecent + 4, logit));
}

Game opening(int moves = 5) {
  Game game(kSize);
  for (const Point point : {kOldest, Point{6, 6}, Point{6, 2}, Point{2, 6}, Point{4, 4}}) {
    if (moves-- > 0) game.play(game.to_move(), Move(point));
  }
  return game;
}

SearchProgress run(Searcher& searcher, const SearchRequest& request) {
  searcher.run(request);
  return searcher.search.progress();
}

// Without the pass.
std::vector<float> priors(const std::shared_ptr<const Weights>& weights, const SearchSettings& settings) {
  std::vector<float> all = Searcher(settings, weights).priors(request_for(opening(), 1));
  all.pop_back();
  return all;
}

TEST_CASE("the root's prior is the network's as far as it is trusted, under every symmetry") {
  const auto weights = nostalgic_weights();
  const std::vector<float> patterns = priors(weights, kWithoutNetwork);
  const float stones = std::reduce(patterns.begin(), patterns.end());
  SearchSettings settings = kWithNetwork;
  settings.tuning.network_trust = 0.75;
  for (; settings.seed < Symmetry::kCount; ++settings.seed) {
    std::vector<float> network(patterns.size());
    for (const Point point : Board(kSize).neighbors(kOldest)) network[point.index(kSize)] = stones / 3;
    const std::vector<float> mixed = priors(weights, settings);
    for (std::size_t i = 0; i < mixed.size(); ++i)
      REQUIRE(mixed[i] == doctest::Approx(0.75 * network[i] + 0.25 * patterns[i]));
  }
}

TEST_CASE("the network is the default from 9x9 up") {
  const auto weights = nostalgic_weights();
  CHECK(priors(weights, {}) != priors(weights, kWithoutNetwork));
  CHECK(search_mode({}, *weights, 25) == SearchMode::kPolicy);
  CHECK(search_mode({}, *weights, 8) == SearchMode::kPatterns);
  CHECK(search_mode(kWithNetwork, *weights, 8) == SearchMode::kPolicy);
}

TEST_CASE("the network's temperature sharpens its prior, and its exploration draws the visits") {
  const auto weights = nostalgic_weights(2);
  const auto leader_with = [&](double temperature, double exploration) {
    SearchSettings settings = kWithNetwork;
    settings.tuning.network_trust = 1;
    settings.tuning.network_temperature = temperature;
    settings.tuning.network_exploration = exploration;
    Searcher search(settings, weights);
    run(search, request_for(opening(), 200));
    return search.search.report().candidates.front();
  };
  // Three of the 76 empty points have the logit 2, and the rest 0.
  for (const double temperature : {1.0, 0.5}) {
    const double odds = std::exp(2 / temperature);
    CHECK(leader_with(temperature, 100).prior == doctest::Approx(odds / (3 * odds + 73)).epsilon(0.002));
  }
  CHECK(leader_with(1, 0.01).prior < 0.02);
}

TEST_CASE("a network that overflows leaves the patterns' prior") {
  const auto weights = nostalgic_weights(std::numeric_limits<float>::infinity());
  CHECK(priors(weights, kWithNetwork) == priors(weights, kWithoutNetwork));
}

TEST_CASE("a late answer adds the network's moves to a node, and leaves the others in their places") {
  const auto weights = nostalgic_weights();
  const auto backend = make_cpu_backend(*weights);
  const auto batch = backend->make_network_batch(1);
  const SearchPlan plan(request_for(opening(4), 1), kWithNetwork, *weights, {});
  Query query{.path = {.length = 1, .path = {opening().moves().back().move}}};
  Tree tree(std::make_shared<NodePool>(0));
  Node& node = *tree.allocate();
  Expander expander(plan, tree);
  expander.widen(node, Node::kPageMoves, query.path.moves());
  const Node::PerMove<Move> first_moves = node.move;

  query.encoded = encode_input(plan.root.start, {}, plan.request.recent_moves, query.path.moves(), {},
                               batch->inputs()[0]);
  batch->submit(kSize, 1);
  batch->wait();
  expander.weigh_answer(query, batch->output(0));
  expander.revise(node, node.move_count);

  CHECK(node.evaluations == 1);
  CHECK(node.move == first_moves);
  CHECK(std::reduce(node.prior.begin(), node.prior.end()) < 0.1);
  std::set<std::string> added;
  REQUIRE(node.more != nullptr);
  for_each_edge(*node.more, [&](Edge edge) {
    added.insert(format_move(edge.move()));
    CHECK(edge.prior() == doctest::Approx(0.3).epsilon(0.01));
  });
  CHECK(added == std::set<std::string>{"A1", "B2", "C1"});
}

TEST_CASE("nodes earn the network by their visits, and a search with it repeats exactly") {
  const auto weights = nostalgic_weights(2);
  const auto search_with = [&](double network_visits) {
    SearchSettings settings = kWithNetwork;
    settings.tuning.network_visits = network_visits;
    Searcher search(settings, weights,
                    std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights));
    const SearchProgress done = run(search, request_for(opening(), 4000));
    return std::pair(done.evaluations, done.best_win_rate);
  };
  CHECK(search_with(1e6).first == 0);
  CHECK(search_with(32).first > 0);
  CHECK(search_with(4).first > 2 * search_with(32).first);
  CHECK(search_with(4) == search_with(0));  // The default on a card.
}

TEST_CASE("a search with the network goes on when its memory is full, and in a tree that it has kept") {
  const auto weights = nostalgic_weights(2);
  SearchSettings settings = kWithNetwork;
  settings.threads = 3;
  settings.leaf_playouts = 1;
  settings.memory_mib = 1;
  settings.tuning.expand_visits = 1;
  settings.tuning.network_visits = 2;
  Searcher search(settings, weights, std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights));
  Game game(5, 24.5);
  for (int move = 0; move < 2; ++move) {
    const SearchProgress done = run(search, request_for(game, 3000));
    CHECK(done.playouts == 3000);
    CHECK(done.evaluations > 100);
    game.play(game.to_move(), done.best_move);
  }
}

TEST_CASE("a search can start again after the network has failed, at the root or below it") {
  const auto weights = nostalgic_weights(2);
  for (const int good_calls : {0, 3}) {
    const auto device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights);
    Searcher search(kWithNetwork, weights, device);
    device->fail(SimulatedDevice::Call::kEvaluate, good_calls);
    CHECK_THROWS_AS(run(search, request_for(opening(), 4000)), BackendError);
    device->repair();
    CHECK(run(search, request_for(opening(), 2000)).evaluations > 0);
  }
}

TEST_CASE("recent moves reach back as far as the colours alternate") {
  Game game = opening();
  CHECK(make_request(game, Color::kWhite).recent_moves[4] == Move(kOldest));
  CHECK(make_request(game, Color::kBlack).recent_moves[0].is_pass());
  game.play(Color::kBlack, Move(Point{8, 8}));
  CHECK(make_request(game, Color::kWhite).recent_moves[0] == Move(Point{8, 8}));
  CHECK(make_request(game, Color::kWhite).recent_moves[1].is_pass());
}

TEST_SUITE("gpu") {
  TEST_CASE("the network runs beside the playouts of many threads") {
    const auto weights = nostalgic_weights();
    const auto cuda = test::cuda_or_skip(*weights);
    if (cuda == nullptr) return;
    SearchSettings settings = kWithNetwork;
    settings.threads = 8;
    Searcher search(settings, weights, cuda);
    CHECK(search.priors(request_for(opening(), 1)).front() == doctest::Approx(0.3).epsilon(0.01));
    const SearchProgress done = run(search, request_for(opening(), 40'000));
    CHECK(done.playouts == 40'000);
    CHECK(done.evaluations > 0);
  }
}

}  // namespace
}  // namespace hayago
