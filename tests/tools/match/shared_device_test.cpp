// A match whose players and referees share a device, which may break.
#include <doctest/doctest.h>

#include "tests/support/simulated_device.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/match/roster.hpp"

namespace hayago::match {
namespace {

using test::SimulatedDevice;

struct SharedDeviceMatch {
  explicit SharedDeviceMatch(const std::string& flags)
      : plan(parse_plan(split_arguments("--size 3 --playouts 40 --resign-threshold 0 " + flags)).value()) {}

  Roster make_roster() {
    return {plan, machine, [&](std::string_view line) { notices.emplace_back(line); }, stop,
            device->loaded()};
  }

  void play() {
    stop = false;
    Roster roster = make_roster();
    Store store(folder.path(), {plan.settings});
    Standings standings(plan.settings, games());
    Console console;
    play_games(roster, store, standings, console, stop);
  }

  std::vector<GameRecord> games() const { return read_records(folder.path(), plan.settings); }

  Plan plan;
  EngineOptions machine = EngineOptions::for_machine(2, 4096);
  StopFlag stop = false;
  test::TemporaryFolder folder;
  std::shared_ptr<SimulatedDevice> device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard);
  std::vector<std::string> notices;
};

TEST_CASE("under auto, every game is played out and counted on the CPU, and that is said once") {
  for (const SimulatedDevice::Call call : SimulatedDevice::kCalls) {
    SharedDeviceMatch match("--games 4 --concurrency 2");
    // Batches serve again, so a match may make only two.
    match.device->fail(call, call == SimulatedDevice::Call::kMakeBatch ? 1 : 5);
    match.play();
    REQUIRE(match.games().size() == 4);
    for (const GameRecord& game : match.games()) CHECK(game.ending == Ending::kScore);
    CHECK(match.notices == std::vector<std::string>{"using the CPU: the card fell off the bus"});
  }
}

TEST_CASE("under cuda, the match stops with the cause, keeps its games and resumes") {
  SharedDeviceMatch match("--backend cuda --games 2 --concurrency 2");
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

TEST_CASE("untimed games fill a card, as far as the memory allows") {
  const auto games_at_once = [](const std::string& flags) {
    SharedDeviceMatch match(flags);
    match.device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeLargeCard);
    return match.make_roster().plan().concurrency;
  };
  // The card has 4 flights of 32 leaves. A search of 5 leaves sends them all at once, and has a spare.
  CHECK(games_at_once("") == 2 * 4 * 32 / 5);
  CHECK(games_at_once("--playouts 100000") == 7);  // The card has room for 8, and the memory has not.
  CHECK(games_at_once("--playouts 300000") < 4);
  CHECK(games_at_once("--concurrency 3") == 3);
  for (const char* timed : {"--time 60", "--seconds 1", "--ponder"}) CHECK(games_at_once(timed) == 1);
  CHECK(games_at_once("--threads 2") == 1);
  CHECK(games_at_once("--external 'a=while read x; do echo =; echo; done'") == 2);
}

TEST_CASE("games that share a card's flights are the same as if each were alone") {
  const auto play = [](const std::string& flags) {
    SharedDeviceMatch match("--size 7 --rules tromp-taylor --max-moves 4 --games 8 " + flags);
    match.device = std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeLargeCard);
    match.play();
    std::map<int, std::vector<std::optional<double>>> win_rates;
    for (const GameRecord& game : match.games()) win_rates[game.number] = game.win_rates;
    return win_rates;
  };
  const auto together = play("");
  CHECK(together.size() == 8);
  CHECK(together == play("--concurrency 1"));
}

}  // namespace
}  // namespace hayago::match
