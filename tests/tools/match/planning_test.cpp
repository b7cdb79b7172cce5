// From the command line to fixtures and openings, and from games to standings.
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "engine/base/encoding.hpp"
#include "tests/support/errors.hpp"
#include "tools/match/plan.hpp"
#include "tools/match/roster.hpp"
#include "tools/match/schedule.hpp"
#include "tools/match/settings.hpp"
#include "tools/match/statistics.hpp"
#include "tools/match/store.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {
namespace {

Plan plan_of(const std::string& flags) {
  Plan plan = parse_plan(split_arguments(flags)).value();
  share_machine(EngineOptions::for_machine(8, 16384), plan);
  return plan;
}

GameRecord game_won_by_first_player(int number, bool won) {
  return {.number = number, .result = (number % 2 == 1) == won ? "B+R" : "W+R"};
}

TEST_CASE("with no players named, Hayago plays itself on every core") {
  const Plan plan = plan_of("");
  REQUIRE(plan.engines.size() == 2);
  CHECK(plan.concurrency == 8);
  CHECK(plan.engines[1]->move.visits == 1000);
  CHECK(plan.engines[1]->search.threads == 1);
  CHECK(plan.engines[1]->search.memory_mib == 256);
}

TEST_CASE("a timed game has the machine to itself unless told otherwise") {
  CHECK(plan_of("--seconds 0.1").concurrency == 1);
  CHECK(plan_of("--time 10").engines[0]->search.threads == 8);
  CHECK(!plan_of("--time 10").engines[0]->move.visits);
  CHECK(plan_of("--seconds 0.1 --concurrency 4").engines[0]->search.threads == 2);
  CHECK(plan_of("--threads 4").concurrency == 2);
}

TEST_CASE("players keep their order, and override the common options") {
  const Plan plan =
      plan_of("--external 'x=a b=c' --playouts 50 --player a --player 'b=--playouts 7 --device 1'");
  CHECK(plan.settings.players[0].definition == "a b=c");
  CHECK(!plan.engines[0]);
  CHECK(plan.engines[1]->move.playouts == 50);
  CHECK(plan.engines[2]->evaluator.devices == std::vector{1});
  CHECK(plan.settings.players[2].definition == "--playouts 7");
  CHECK(Schedule(plan.settings).pairings().size() == 3);
}

TEST_CASE("--vary makes a gauntlet of variants of the baseline") {
  const Plan plan = plan_of("--player 'old=--playouts 99' --vary leaf-playouts=2,4 --vary policy=light");
  REQUIRE(plan.engines.size() == 4);
  CHECK(plan.settings.players[2].name == "leaf-playouts=4");
  CHECK(plan.settings.players[2].definition == "--playouts 99 --leaf-playouts 4");
  CHECK(plan_of("--vary dynamic-komi=off").settings.players[1].definition.ends_with(" --no-dynamic-komi"));
  const Schedule schedule(plan.settings);
  CHECK(schedule.pairings().size() == 3);
  CHECK(std::ranges::count(schedule.pairings(), 0, &Pairing::opponent) == 3);
}

TEST_CASE("a faulty command line is a usage error that names the fault") {
  const std::pair<const char*, const char*> cases[] = {
      {"--player a", "two players"},
      {"--player a --player a", "named 'a'"},
      {"--player =--ponder --player b", "name"},
      {"--player a\xff --player b", "UTF-8"},
      {"--player 'a=--playouts x' --player b", "player 'a'"},
      {"--player 'a=--rules aga' --player b", "rules"},
      {"--external gnugo", "NAME=COMMAND"},
      {"--gauntlet nobody", "nobody"},
      {"--vary colour=red", "colour"},
      {"--vary policy", "policy must be"},
      {"--shard 0/4", "shard I"},
      {"--shard 5/4", "shard I"},
      {"--shard 1", "I/N"},
      {"--sprt 10,0", "less than"},
      {"--sprt 10", "ELO0,ELO1"},
      {"--time 10+5+5", "PERIOD/STONES"},
      {"--time 10+3x5/2", "PERIODSxPERIOD"},
      {"--time 10+0x5", "PERIODS"},
      {"--time 10+0.5", "INCREMENT"},
      {"--games 0", "--games"},
      {"--games 1000000 --vary policy=light,heavy", "in all"},
      {"--size 26", "--size"},
      {"--komi nan", "--komi"},
      {"--handicap 5 --size 7", "handicap"},
      {"--opening-moves 6", "at most 5"},
      {"--merge", "folders"},
      {"--merge a --komi 6", "--komi"},
      {"stray", "stray"}};
  for (const auto& fault : cases) test::check_error<UsageError>(fault.second, [&] { plan_of(fault.first); });
}

TEST_CASE("settings survive storage, and only those that change games must stay the same") {
  const std::string flags = "--vary policy=light --time 5+3/2 --sprt 0,20 --rules aga --handicap 2";
  const MatchSettings stored = parse_match(format_match({plan_of(flags).settings})).settings;
  CHECK(!first_difference(
      stored, plan_of(flags + " --games 7 --concurrency 3 --device 1 --shard 1/2 --backend cuda").settings));
  const std::pair<const char*, const char*> changes[] = {
      {"--komi 6", "it has komi 0.5, not 6"},
      {"--size 13", "it has a board of 9x9, not 13x13"},
      {"--seed 2", "it has seed 1, not 2"},
      {"--playouts 5", "base has --playouts unlimited, not --playouts 5"},
      {"--threads 2", "base has the default --threads, not --threads 2"},
      {"--max-moves 9", "it has a limit of 324 moves, not 9 moves"},
      {"--time 5", "it has a clock of 5 s and 3 s for 2 stones, not a clock of 5 s"},
      {"--time 5+2x3", "it has a clock of 5 s and 3 s for 2 stones, not a clock of 5 s and 2 periods of 3 s"},
      {"--sprt 0,30", "it has --sprt 0,20,0.05,0.05, not --sprt 0,30,0.05,0.05"},
      {"--rules japanese", "it has aga rules, not japanese rules"},
      {"--external base=gnugo", "base is a --player, not an --external"},
      {"--vary widening=3", "its players are base and policy=light, not base, policy=light and widening=3"}};
  for (const auto& [change, words] : changes) {
    CHECK(first_difference(stored, plan_of(flags + ' ' + change).settings).value_or("") == words);
  }
  test::check_error<std::runtime_error>("version 3", [] { parse_match(R"({"version": 3})"); });
}

TEST_CASE("a player's options come back from its definition") {
  const EngineOptions options = parse_engine_options(
      "--weights 'my own.weights' --prior patterns --no-dynamic-komi --ponder --exploration 0.123456789 "
      "--threads 3",
      default_player_options());
  CHECK(parse_definition(define(options)).options == options);
}

TEST_CASE("clocks survive storage") {
  const std::pair<std::string, TimeControl> clocks[] = {{"60+5", TimeControl::fischer(60, 5)},
                                                        {"60+3x10", TimeControl::byo_yomi(60, 10, 3)},
                                                        {"60+10/3", TimeControl::canadian(60, 10, 3)}};
  for (const auto& [text, time] : clocks) {
    CHECK(parse_match(format_match({plan_of("--time " + text).settings})).settings.time == time);
  }
}

TEST_CASE("an engine is told the time that it has, and under a stand-in never more") {
  struct Case {
    const char* clock;
    double spent;
    std::pair<int, int> told;
    std::pair<int, int> told_under_stand_in;
  };
  const Case cases[] = {{"60+3x10", 20.5, {39, 0}, {39, 0}}, {"60+3x10", 59.5, {10, 3}, {10, 1}},
                        {"60+3x10", 75, {10, 2}, {10, 1}},   {"60+5", 20.5, {44, 0}, {39, 0}},
                        {"60+5", 59.5, {5, 0}, {5, 1}},      {"2+5", 1, {6, 0}, {4, 0}}};
  for (const Case& test : cases) {
    GameClock clock(parse_time(test.clock));
    REQUIRE(clock.spend(test.spent));
    CHECK(time_left_of(clock, false) == test.told);
    CHECK(time_left_of(clock, true) == test.told_under_stand_in);
  }
}

TEST_CASE("as players are added, games keep their numbers and the new ones follow without a gap") {
  for (const std::string kind : {"", " --gauntlet b"}) {
    MatchSettings settings = plan_of("--player a --player b --player c" + kind).settings;
    std::map<int, std::array<int, 3>> games;
    for (const int rounds : {0, 3, 3, 4, 7}) {
      const Schedule schedule(settings);
      const std::vector<Fixture> fixtures = schedule.fixtures(rounds, {});
      std::set<std::array<int, 3>> distinct;
      for (const Fixture& fixture : fixtures) {
        const std::array game = {fixture.opening, fixture.black, fixture.white};
        REQUIRE(games.emplace(fixture.number, game).first->second == game);
        REQUIRE(fixture.number <= std::ssize(fixtures));
        distinct.insert(game);
      }
      const int players = static_cast<int>(settings.players.size());
      CHECK(std::ssize(distinct) == rounds * (kind.empty() ? players * (players - 1) / 2 : players - 1));
      CHECK(games.size() == distinct.size());
      settings.players.push_back({.name = std::to_string(players), .joined_after = rounds});
    }
  }
}

TEST_CASE("players, and the numbers and nesting of stored files, have limits") {
  std::string players;
  for (int player = 0; player <= kMaxPlayers; ++player) players += " --player " + std::to_string(player);
  test::check_error<UsageError>("at most 256 players", [&] { plan_of(players); });
  test::check_error<std::runtime_error>("nested more than 16 deep",
                                        [] { parse_record(std::string(100'000, '[')); });
  test::check_error<std::runtime_error>("'game' must be",
                                        [] { parse_record(R"({"version": 1, "game": 4294967297})"); });
}

TEST_CASE("the trees of all players together fit the machine's share") {
  CHECK(plan_of("--vary widening=1,3,4 --concurrency 4").engines[0]->search.memory_mib == 4096 / 16);
}

TEST_CASE("shards share out all games, and keep both sides of an opening together") {
  const Schedule schedule(plan_of("--player a --player b --player c").settings);
  std::multiset<int> numbers;
  for (int shard = 1; shard <= 3; ++shard) {
    std::multiset<std::array<int, 3>> games;
    for (const Fixture& fixture : schedule.fixtures(10, {shard, 3})) {
      numbers.insert(fixture.number);
      games.insert({fixture.opening, fixture.black, fixture.white});
    }
    CHECK(games.size() == 10);
    for (const auto& [opening, black, white] : games) CHECK(games.count({opening, white, black}) == 1);
  }
  for (int number = 1; number <= 30; ++number) CHECK(numbers.count(number) == 1);
}

TEST_CASE("openings are legal and off the edge on every board") {
  for (int size = kMinBoardSize; size <= kMaxBoardSize; ++size) {
    const int margin = size >= 7 ? 2 : 1;
    for (const Opening& opening : make_openings(size, max_opening_moves(size), 20, size)) {
      Game game(size);
      for (const Move move : opening) {
        const auto [row, column] = move.point();
        REQUIRE(std::min({row, column, size - 1 - row, size - 1 - column}) >= margin);
        game.play(game.to_move(), move);
        REQUIRE(game.board().liberties(move.point()).size() == 4);
      }
      CHECK(std::ssize(opening) == max_opening_moves(size));
    }
  }
}

TEST_CASE("openings follow the seed, differ even when mirrored, and extend") {
  const auto openings = make_openings(9, 4, 1000, 1);
  const auto fewer = make_openings(9, 4, 10, 1);
  CHECK(std::equal(fewer.begin(), fewer.end(), openings.begin()));
  CHECK(fewer != make_openings(9, 4, 10, 2));
  std::set<std::uint64_t> positions;
  for (const Opening& opening : openings) {
    Game plain(9);
    Game mirrored(9);
    for (const Move move : opening) {
      plain.play(plain.to_move(), move);
      mirrored.play(mirrored.to_move(), Move({move.point().column, 8 - move.point().row}));
    }
    REQUIRE(!positions.contains(plain.board().hash()));
    positions.insert({plain.board().hash(), mirrored.board().hash()});
  }
}

TEST_CASE("the SPRT takes games in the schedule's order, and its first verdict stands") {
  Standings standings(plan_of("--sprt 0,200").settings);
  for (int number = 2; number <= 40; ++number) standings.add(game_won_by_first_player(number, number <= 10));
  CHECK(!standings.is_decided(0));
  standings.add(game_won_by_first_player(1, true));
  const PairingResult& result = standings.pairings()[0];
  CHECK(result.verdict == Sprt::Verdict::kAcceptElo1);
  CHECK(format_tally(result.tested) == "8-0");
  CHECK(format_tally(result.tally) == "10-30");
}

TEST_CASE("a player's effort is divided by its own turns") {
  // After the opening Black moves twice, and White moves once and then resigns.
  const GameRecord game{.number = 1,
                        .result = "B+R",
                        .ending = Ending::kResignation,
                        .moves = 7,
                        .visits = {20, 6},
                        .playouts = {200, 60}};
  const Standings standings(plan_of("").settings, {game});
  const TextTable table = player_table(standings, ranking(standings));
  CHECK(table.at(1).back() == "100");
  CHECK(table.at(2).back() == "30");
  CHECK(table.at(1).at(5) == "10");
}

TEST_CASE("text from an engine is made printable") {
  CHECK(printable("碁 é 😀") == "碁 é 😀");
  CHECK(printable("a\033[2J\n\xff\xe7\xa2") == "a?[2J????");
  CHECK(printable("\xc0\xaf\xed\xa0\x80") == "?????");
  CHECK(printable("\x7f\xc2\x9b\xc2\xa0") == "???\xc2\xa0");
  CHECK(excerpt(std::string(5000, 'x')).size() < 300);
}

}  // namespace
}  // namespace hayago::match
