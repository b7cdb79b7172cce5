// A match whose players and referees share a device that breaks.
#include <doctest/doctest.h>

#include "tests/support/simulated_device.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/match/runner.hpp"

namespace hayago::match {
namespace {

using test::SimulatedDevice;

struct SharedDeviceMatch {
  explicit SharedDeviceMatch(const std::string& flags)
      : plan(parse_plan(
                 split_arguments("--size 5 --playouts 40 --resign-threshold 0 --concurrency 2 " + flags), {})
                 .value()) {}

  void play() {
    StopFlag stop = false;
    Roster roster(plan, [&](std::string_view line) { notices.emplace_back(line); }, stop, device->loaded());
    Store store(folder.path(), plan.settings);
    Standings standings(plan.settings, games());
    Console console;
    play_games(plan, roster, store, standings, console, stop);
  }

  std::vector<GameRecord> games() const { return read_records(folder.path(), plan.settings); }

  Plan plan;
  test::TemporaryFolder folder;
  std::shared_ptr<SimulatedDevice> device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard);
  std::vector<std::string> notices;
};

TEST_CASE("under auto, every game is played out and counted on the CPU, and that is said once") {
  for (const SimulatedDevice::Call call : SimulatedDevice::kCalls) {
    SharedDeviceMatch match("--games 4");
    match.device->fail(call, 5);
    match.play();
    REQUIRE(match.games().size() == 4);
    for (const GameRecord& game : match.games()) CHECK(game.ending == Ending::kScore);
    CHECK(match.notices == std::vector<std::string>{"using the CPU: the card fell off the bus"});
  }
}

TEST_CASE("under cuda, the match stops with the cause, keeps its games and resumes") {
  SharedDeviceMatch match("--backend cuda --games 2");
  match.play();
  match.plan.games = 4;
  match.device->fail(SimulatedDevice::Call::kWait, 5);
  CHECK_THROWS_WITH_AS(match.play(), "the card fell off the bus", BackendError);
  CHECK(match.games().size() == 2);
  match.device->repair();
  match.play();
  CHECK(match.games().size() == 4);
  CHECK(match.notices.empty());
}

}  // namespace
}  // namespace hayago::match
