// Many searches on one scheduler, and one search on many devices.
#include <doctest/doctest.h>

#include <deque>

#include "tests/support/gpu.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

constexpr int kSearches = 12;

// They differ in komi, rules, position and size.
SearchRequest varied_request(int number) {
  Game game(number % 3 == 0 ? 5 : 6, number - 4.5,
            Rules::of(number % 2 == 0 ? RuleSet::kChinese : RuleSet::kTrompTaylor));
  game.play(Color::kBlack, Move(Point::from_index(number, 5)));
  return request_for(game, 60);
}

// What each search found, when so many run at once.
std::vector<double> findings(const std::shared_ptr<Evaluator>& evaluator, int at_once) {
  Scheduler scheduler(evaluator, 2, /*is_shared=*/true);
  const auto pool = std::make_shared<NodePool>(64 * kMebibyte);
  std::deque<Search> searches;
  std::vector<std::future<std::exception_ptr>> running;
  for (int number = 0; number < kSearches; ++number) {
    SearchSettings settings{.seed = static_cast<std::uint64_t>(number), .prior = PriorSource::kNetwork};
    running.push_back(scheduler.start({&searches.emplace_back(settings, pool), varied_request(number)}));
    if (std::ssize(running) < at_once) continue;
    for (auto& outcome : running) REQUIRE(outcome.get() == nullptr);
    running.clear();
  }
  std::vector<double> found;
  for (const Search& search : searches) {
    for (const Candidate& move : search.report().candidates)
      found.insert(found.end(), {static_cast<double>(move.visits), move.win_rate, move.score_lead});
  }
  return found;
}

TEST_CASE("searches that share flights find exactly what each finds alone") {
  for (const auto& weights : {embedded_weights(), weights_with(network_of_influence())}) {
    const auto device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeLargeCard, weights);
    const auto evaluator = evaluator_of({device}, weights);
    const std::vector<double> alone = findings(evaluator, 1);
    CHECK(device->most_roots == 1);
    CHECK(findings(evaluator, kSearches) == alone);
    CHECK(device->most_roots > 1);
  }
}

TEST_CASE("the questions of many threads are merged into batches of the model's size") {
  const auto weights = weights_with(network_of_influence());
  const auto device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeLargeCard, weights);
  const auto evaluator = evaluator_of({device}, weights);
  const Model& model = evaluator->model_for(PriorSource::kNetwork, 9);
  const int batch_size = model.batching(device->info().limits, 9).size;
  std::deque<Cargo> cargoes;
  // While the device has enough to do, questions gather.
  for (int sent = 0; sent < model.batching(device->info().limits, 9).pending / 2; ++sent) {
    Game game(9);
    game.play(Color::kBlack, Move(Point::from_index(sent % 81, 9)));
    Cargo* const cargo = &cargoes.emplace_back(Cargo{.questions = {{prepare_start(game.position())}}});
    std::thread([&] { evaluator->queues().send_questions(*device, model, 9, {&cargo, 1}); }).join();
  }
  CHECK(device->most_positions == batch_size);
  for (int sent = 0; const Cargo& cargo : cargoes) {
    Evaluation evaluation;
    cargo.answers.wait();
    cargo.decode(0, evaluation);
    REQUIRE(evaluation.ownership[sent++ % 81] < -0.99);
  }
}

TEST_CASE("on a card the visits go on without waiting for their playouts, which all count in the end") {
  const auto weights = weights_with(network_of_influence());
  Searcher searcher({.leaf_playouts = 2}, weights,
                    std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, weights));
  std::uint64_t visits_before_playouts = 0;
  searcher.scheduler.run({&searcher.search, request_for(Game(9), 200), [&](const SearchProgress& progress) {
                            if (progress.playouts == 0) visits_before_playouts = progress.visits;
                            return true;
                          }});
  CHECK(visits_before_playouts >= 16);
  CHECK(searcher.search.progress().visits == 200);
  CHECK(searcher.search.progress().playouts == 400);
}

TEST_CASE("what a monitor throws ends its own search alone") {
  Searcher searcher({.threads = 2});
  const auto complain = [](const SearchProgress& /*progress*/) -> bool { throw std::length_error("enough"); };
  CHECK_THROWS_AS(searcher.scheduler.run({&searcher.search, request_for(Game(5), 100), complain}),
                  std::length_error);
  CHECK(total_visits(searcher.run(request_for(Game(5), 100))) == 100);
}

std::uint64_t visits_on(const Devices& devices, int threads, std::uint64_t visits) {
  Scheduler scheduler(evaluator_of(devices), threads, /*is_shared=*/false);
  Search search({.threads = threads}, std::make_shared<NodePool>(64 * kMebibyte));
  scheduler.run({&search, request_for(Game(5), visits)});
  return total_visits(search.report());
}

TEST_CASE("a search uses every device, even with one thread") {
  for (const int threads : {1, 2}) {
    std::array<std::shared_ptr<SimulatedDevice>, 3> devices;
    for (auto& device : devices) device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard);
    CHECK(visits_on({devices.begin(), devices.end()}, threads, 800) == 800);
    for (const auto& device : devices) CHECK(device->now() > 0);
  }
}

TEST_SUITE("gpu") {
  TEST_CASE("searches that share the GPU's flights find what each finds alone") {
    const auto weights = weights_with(network_of_influence());
    const auto cuda = cuda_or_skip(*weights);
    if (cuda == nullptr) return;
    for (const auto& evaluator : {evaluator_of({cuda}), evaluator_of({cuda}, weights)})
      CHECK(findings(evaluator, kSearches) == findings(evaluator, 1));
  }

  TEST_CASE("two backends on one card serve one search") {
    if (cuda_or_skip() == nullptr) return;
    Evaluator evaluator({.backend = BackendChoice::kCuda, .devices = {0, 0}}, {});
    REQUIRE(evaluator.devices().size() == 2);
    CHECK(visits_on(evaluator.devices(), 4, 80'000) == 80'000);
  }
}

}  // namespace
}  // namespace hayago::test
