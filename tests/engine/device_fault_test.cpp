// The engine's way round a device that fails, or is slow to start.
#include <doctest/doctest.h>

#include <future>
#include <map>

#include "tests/engine/table.hpp"

namespace hayago::test {
namespace {

using Call = SimulatedDevice::Call;

// Each kind of thinking, with a check that it came to a proper end.
const std::map<std::string, std::function<void(Player&)>> kKindsOfThinking = {
    {"move", [](Player& player) { CHECK(player.genmove(Game(7), kBlack).playouts == 200); }},
    {"analysis",
     [](Player& player) {
       int polls = 0;
       const SearchControl control{.should_stop = [&] { return ++polls > 50; }};
       CHECK(player.analyze(Game(7), kBlack, control).candidates.front().visits > 0);
     }},
    {"pondering",
     [](Player& player) {
       int polls = 0;
       player.ponder(Game(7), [&] { return ++polls > 50; });
       CHECK(polls > 50);
     }},
    {"scoring", [](Player& player) { CHECK(player.final_score(game_from(kFinished)) == 1.5); }},
};

// A search fails after it has begun. A count has only one batch.
int good_calls(const std::string& kind, Call call) {
  return call == Call::kMakeBatch || kind == "scoring" ? 0 : 1;
}

TEST_CASE("wherever the device fails, auto goes on with the CPU and says so once") {
  for (const auto& kind : kKindsOfThinking) {
    for (const Call call : SimulatedDevice::kCalls) {
      INFO(kind.first, ", call ", static_cast<int>(call));
      EngineOptions options = with_playouts(200);
      options.search.threads = 2;
      Table table(options, SimulatedDevice::kLikeCard);
      table.device->fail(call, good_calls(kind.first, call));
      kind.second(table.player);
      kind.second(table.player);
      CHECK(table.player.backend_info().name == "cpu");
      CHECK(table.notices == std::vector<std::string>{"using the CPU: the card fell off the bus"});
    }
  }
}

TEST_CASE("wherever the device fails, cuda throws, and goes on if the device recovers") {
  for (const auto& kind : kKindsOfThinking) {
    for (const Call call : SimulatedDevice::kCalls) {
      INFO(kind.first, ", call ", static_cast<int>(call));
      EngineOptions options = with_playouts(200);
      options.evaluator.backend = BackendChoice::kCuda;
      Table table(options, SimulatedDevice::kLikeCard);
      table.device->fail(call, good_calls(kind.first, call));
      CHECK_THROWS_WITH_AS(kind.second(table.player), "the card fell off the bus", BackendError);
      table.device->repair();
      kind.second(table.player);
      CHECK(table.player.backend_info().name == "simulated");
      CHECK(table.notices.empty());
    }
  }
}

TEST_CASE("a move keeps to its time, however late in it the device fails") {
  Game ending = game_from(kFinished);
  play(ending, "w pass");
  for (const Game& game : {Game(7), ending}) {
    for (const int batches : {0, 1, 2, 8, game.consecutive_passes() == 0 ? 35 : 12}) {
      CAPTURE(batches);
      Table table(with_playouts(std::nullopt), SimulatedDevice::kLikeCard);
      table.device->batch_seconds = table.device->reading_seconds = 0.01;
      table.device->fail(Call::kWait, batches);
      table.player.set_time_control(TimeControl::byo_yomi(0, 1, 1));
      for (int move = 0; move < 2; ++move) {
        const Decision decision = table.player.genmove(game, kBlack);
        if (game.consecutive_passes() == 0) CHECK(decision.seconds > 0.7);
        CHECK(decision.seconds < 1);
        CHECK(decision.move.is_pass() == (game.consecutive_passes() > 0));
      }
      CHECK(table.notices.size() == 1);
    }
  }
}

TEST_CASE("a study that was planned for a device is not repeated on the CPU unasked") {
  const auto device = std::make_shared<SimulatedDevice>();
  const auto evaluator = std::make_shared<Evaluator>(EvaluatorOptions{}, Notify(), device->loaded());
  StatusEstimator estimator(evaluator);
  device->fail(Call::kWait, 0);
  const Board board = parse_diagram(kFinished);
  CHECK_FALSE(estimator.try_study(board));
  CHECK(evaluator->info().name == "cpu");
  CHECK(vertices(board, estimator.study(board).status.dead) == "B8 H2");
}

TEST_CASE("the CPU stands in for a device that is slow to start, and replaces one that cannot") {
  constexpr double kAnHour = 3600;
  std::vector<std::string> notices;
  const Notify notify = [&](std::string_view line) { notices.emplace_back(line); };
  std::promise<std::shared_ptr<Backend>> device;
  Evaluator source([&] { return Devices{device.get_future().get()}; }, embedded_weights(), true, notify);
  CHECK_FALSE(source.is_ready());
  source.await_devices(0);
  CHECK(source.info().name == "cpu");
  CHECK(notices.empty());

  SUBCASE("it starts") {
    device.set_value(std::make_shared<SimulatedDevice>());
    source.await_devices(kAnHour);
    CHECK(source.info().name == "simulated");
  }
  SUBCASE("it fails") {
    device.set_exception(std::make_exception_ptr(BackendError("no driver")));
    source.await_devices(kAnHour);
    CHECK(source.info().name == "cpu");
    CHECK(source.is_ready());
    CHECK(notices == std::vector<std::string>{"using the CPU: no driver"});
  }
}

TEST_CASE("a device that nothing may stand in for is awaited before the clock runs") {
  EngineOptions options;
  options.evaluator.backend = BackendChoice::kCuda;
  options.evaluator.devices = {999};
  Player player(options, std::make_shared<SteadyClock>(), Notify());
  CHECK_THROWS_AS(player.set_time_control(TimeControl::absolute(3)), BackendError);
}

}  // namespace
}  // namespace hayago::test
