// How the priors of a network without a value head reach the tree.
#include <doctest/doctest.h>

#include <cmath>
#include <limits>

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
constexpr SearchSettings kWithNetwork{.prior = PriorSource::kNetwork,
                                      .tuning = {.prior_temperature = 1, .expand_visits = 32}};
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

TEST_CASE("the root's prior is the network's, under every symmetry") {
  const auto weights = nostalgic_weights();
  for (SearchSettings settings = kWithNetwork; settings.seed < Symmetry::kCount; ++settings.seed) {
    const std::vector<float> found = priors(weights, settings);
    for (const Point point : Board(kSize).neighbors(kOldest))
      CHECK(found[point.index(kSize)] == doctest::Approx(1.0 / 3).epsilon(0.001));
  }
}

TEST_CASE("the network is the default from 7x7 up, or without a value from 9x9") {
  const auto weights = nostalgic_weights();
  CHECK(priors(weights, {}) != priors(weights, kWithoutNetwork));
  const auto evaluator = test::evaluator_of({}, weights);
  const Model* network = &evaluator->model_for(PriorSource::kNetwork, 8);
  CHECK(&evaluator->model_for(PriorSource::kAuto, 25) == network);
  CHECK(&evaluator->model_for(PriorSource::kAuto, 8) != network);
  const auto with_value = test::evaluator_of({}, test::weights_with(test::network_of_influence()));
  CHECK(with_value->model_for(PriorSource::kAuto, 7).traits().has_value);
  CHECK_FALSE(with_value->model_for(PriorSource::kAuto, 6).traits().has_value);
}

TEST_CASE("the network's temperature sharpens its prior, and its exploration draws the visits") {
  const auto weights = nostalgic_weights(2);
  const auto candidates_with = [&](double temperature, double exploration) {
    SearchSettings settings = kWithNetwork;
    settings.tuning.prior_temperature = temperature;
    settings.tuning.exploration = exploration;
    Searcher search(settings, weights);
    run(search, request_for(opening(), 200));
    return search.search.report().candidates;
  };
  // Three of the 76 empty points have the logit 2, and the rest 0.
  for (const double temperature : {1.0, 0.5}) {
    const double odds = std::exp(2 / temperature);
    CHECK(candidates_with(temperature, 100).front().prior ==
          doctest::Approx(odds / (3 * odds + 73)).epsilon(0.002));
  }
  const auto visits_of_those = [&](double exploration) {
    std::uint64_t visits = 0;
    for (const Candidate& move : candidates_with(0.25, exploration))
      visits += move.prior > 0.1 ? move.visits : 0;
    return visits;
  };
  CHECK(visits_of_those(100) > 180);
  CHECK(visits_of_those(0.0001) < 100);
}

TEST_CASE("a network that overflows gives every move the same prior") {
  const auto weights = nostalgic_weights(std::numeric_limits<float>::infinity());
  CHECK(std::ranges::max(priors(weights, kWithNetwork)) == doctest::Approx(1.0 / 76).epsilon(0.002));
}

TEST_CASE("nodes earn the network by their visits, and a search with it repeats exactly") {
  const auto weights = nostalgic_weights(2);
  const auto search_with = [&](std::optional<double> expand_visits) {
    SearchSettings settings = kWithNetwork;
    settings.tuning.expand_visits = expand_visits;
    Searcher search(settings, weights,
                    std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights));
    const SearchProgress done = run(search, request_for(opening(), 500));
    return std::pair(done.evaluations, done.best_win_rate);
  };
  CHECK(search_with(1e6).first == 0);
  CHECK(search_with(32).first > 0);
  CHECK(search_with(4).first > 2 * search_with(32).first);
  CHECK(search_with(4) == search_with(std::nullopt));  // The default on a card.
}

TEST_CASE("a search with the network goes on when its memory is full, and in a tree that it has kept") {
  const auto weights = nostalgic_weights(2);
  SearchSettings settings = kWithNetwork;
  settings.threads = 3;
  settings.leaf_playouts = 1;
  settings.memory_mib = 1;
  settings.tuning.expand_visits = 2;
  Searcher search(settings, weights, std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights));
  Game game(5, 24.5);
  for (int move = 0; move < 2; ++move) {
    const SearchProgress done = run(search, request_for(game, 3000));
    CHECK(done.playouts == 3000);
    CHECK(done.evaluations > 100);
    game.play(game.to_move(), search.search.report().candidates.front().move);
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
    CHECK(run(search, request_for(opening(), 300)).evaluations > 0);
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
    CHECK(search.priors(request_for(opening(), 1)).front() == doctest::Approx(1.0 / 3).epsilon(0.01));
    const SearchProgress done = run(search, request_for(opening(), 40'000));
    CHECK(done.visits == 40'000);
    CHECK(done.evaluations > 0);
  }
}

}  // namespace
}  // namespace hayago
