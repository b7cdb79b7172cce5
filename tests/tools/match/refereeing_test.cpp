// Whole matches between scripted engines, good and bad, and with outside programs.
#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <deque>

#include "engine/go/notation.hpp"
#include "gtp/client.hpp"
#include "tests/support/skip.hpp"
#include "tests/tools/match/harness.hpp"
#include "tools/match/contestant.hpp"

namespace hayago::match {
namespace {

const std::string kEmptyBoard = " --size 5 --opening-moves 0 --concurrency 1 ";
const std::string kQuickHayago = kLightHayago + "--playouts 20 ";

TEST_CASE("an engine that misbehaves forfeits with the reason, and is restarted") {
  struct Case {
    const char* actions;
    Ending ending;
    const char* detail;
    const char* flags = "";
  };
  const Case cases[] = {{"crash", Ending::kCrash, "status 3 (out of cheese)"},
                        {"hang", Ending::kHang, "did not answer 'genmove", "--timeout 1"},
                        {"hang", Ending::kTime, "did not answer 'genmove", "--time 1"},
                        {"hang", Ending::kTime, "in 1.1 s", "--time 0+1x1"},
                        {"hang", Ending::kTime, "in 1.1 s", "--time 1+9"},
                        {"flood", Ending::kProtocol, "does not end"},
                        {"refuse", Ending::kProtocol, "refused 'genmove"},
                        {"C3 refuse-play", Ending::kProtocol, "refused 'play"},
                        {"banana", Ending::kProtocol, "'banana'"},
                        {"C3 C3", Ending::kIllegalMove, "played C3, but"},
                        {"T19", Ending::kIllegalMove, "played T19, but"}};
  // Side by side, since they mostly wait.
  const std::array<Harness, std::size(cases)> harnesses;
  std::deque<Job> matches;
  for (const Case& test : cases) {
    matches.emplace_back(harnesses[matches.size()].command(scripted("bad", test.actions) + scripted("good") +
                                                           kEmptyBoard + "--games 2 " + test.flags));
  }
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const Case& test = cases[index];
    const Harness& harness = harnesses[index];
    INFO(std::string(test.actions));
    REQUIRE(matches[index].wait().status == 0);
    const auto games = harness.games();
    REQUIRE(games.size() == 2);
    for (const GameRecord& game : games) {
      const std::string winner = game.black == "good" ? "B" : "W";
      CHECK(game.result == winner + (test.ending == Ending::kTime ? "+T" : "+F"));
      CHECK(game.ending == test.ending);
      CHECK(game.detail.starts_with("bad "));
      CHECK(occurrences(game.detail, test.detail) > 0);
    }
    CHECK(occurrences(harness.read("bad.log"), "list_commands") == 2);
    CHECK(harness.processes_of("good").size() == 1);
    await([&] { return std::ranges::all_of(harness.processes_of("bad"), has_ended); });
  }
}

TEST_CASE("suicide, retaking a ko and repeating a position are illegal") {
  const std::array<const char*, 5> cases[] = {
      {"5", "A2 B1", "E5 A1", "B+F", "suicide"},
      {"5", "A2 B1 B3 C2 C2", "C1 C3 D2 B2", "W+F", "ko"},
      // White takes two stones and Black takes three, which leaves A1 alone again.
      {"2", "A1 B1 A1 A1", "B2 A2 B1", "W+F", "repeats"}};
  for (const auto& [size, black, white, result, fault] : cases) {
    const auto games = Harness().play(scripted("b", black) + scripted("w", white) +
                                      "--games 1 --opening-moves 0 --size " + size);
    CHECK(games.at(0).ending == Ending::kIllegalMove);
    CHECK(games[0].result == result);
    CHECK(occurrences(games[0].detail, fault) > 0);
  }
}

TEST_CASE("a repetition is legal under Japanese rules, and an endless cycle has no result") {
  const std::string flags = "--games 1 --opening-moves 0 --size 2 --rules japanese";
  const auto once = Harness().play(scripted("b", "A1 B1 A1 A1") + scripted("w", "B2 A2 B1 resign") + flags);
  CHECK(once.at(0).result == "B+R");
  const Harness harness;
  const auto endless =
      harness.play(scripted("b", "A1 B1 A1 A1 B1 A1 A1") + scripted("w", "B2 A2 B1 B2 A2 B1") + flags);
  CHECK(endless.at(0).ending == Ending::kNoResult);
  CHECK(endless[0].moves == 13);
  CHECK(endless[0].black_points() == 0.5);
  CHECK(occurrences(harness.read("match/games/00001.sgf"), "RE[Void]") == 1);
}

TEST_CASE("the referee removes dead stones itself, unless the rules keep them") {
  // Black walls off the left five columns of 7x7, and White's one stone behind the wall is dead.
  const std::string players = scripted("b", "E1 E2 E3 E4 E5 E6 E7 C1 C2 C3 C4 C5 C6 C7") +
                              scripted("w", "F1 F2 F3 F4 F5 F6 F7 A4") +
                              "--games 1 --size 7 --opening-moves 0";
  const GameRecord game = Harness().play(players).at(0);
  CHECK(game.result == "B+13.5");
  CHECK(game.board.at(3) == "o.X.XO.");
  CHECK(std::ssize(game.win_rates) == game.moves);
  CHECK(game.win_rates.back() > 0.8);
  CHECK(game.referee_win_rates);
  CHECK(Harness().play(players + " --rules tromp-taylor").at(0).result == "W+1.5");
}

TEST_CASE("external engines give their own win rates, by the first command that works") {
  const Harness harness;
  const std::string flags = scripted("b") + scripted("w") + "--size 2 --games 1";
  Job("export EXTRA='kata-genmove_analyze lz-genmove_analyze'; " + harness.command(flags)).wait();
  const GameRecord game = harness.games().at(0);
  CHECK(game.win_rates == std::vector<std::optional<double>>{0.7, 0.3});
  CHECK(!game.referee_win_rates);
}

TEST_CASE("the win rate is the played move's in the last report, or else the best move's") {
  const auto read = [](const std::string& reply) { return parse_analyzed_move(reply, kAnalysisDialects[0]); };
  const std::string reports =
      "info move D4 winrate 0.1\ninfo move C3 winrate 0.6 pv C3 D4 info move D4 winrate 0.5 rootInfo winrate "
      "1\n";
  CHECK(read(reports + "play d4").move == "d4");
  CHECK(read(reports + "play d4").win_rate == 0.5);
  CHECK(read(reports + "play pass").win_rate == 0.6);
  for (const std::string odd : {"", "info move C3 winrate nan\n", "info move C3 winrate 55\n"}) {
    CHECK(!read(odd + "play C3").win_rate);
  }
}

TEST_CASE("games end by resignation, in a draw, or at the move limit") {
  const std::string one_game = kEmptyBoard + "--games 1 ";
  CHECK(Harness().play(scripted("b", "C3") + scripted("w", "RESIGN") + one_game).at(0).result == "B+R");
  CHECK(Harness().play(scripted("b") + scripted("w") + one_game + "--komi 0").at(0).result == "0");
  const auto games = Harness().play(scripted("b", "C3 C2 C4") + scripted("w") + one_game + "--max-moves 3");
  CHECK(games.at(0).ending == Ending::kMoveLimit);
  CHECK(games[0].moves == 3);
  CHECK(games[0].result == "B+17.5");
}

TEST_CASE("engines are told the terms, the handicap and their time") {
  const Harness harness;
  harness.play(scripted("b") + scripted("w", "resign") + "--games 1 --komi 0.5 --handicap 2 --time 60+30/5");
  CHECK(occurrences(harness.read("w.log"),
                    "boardsize 9\nclear_board \nkomi 0.5\ntime_settings 60 30 5\n"
                    "set_free_handicap C3 G7\ntime_left white 60 0\ngenmove white\n") > 0);
}

TEST_CASE("byo-yomi and Fischer's clock are told in the best way that an engine knows") {
  const std::array<std::string, 3> cases[] = {
      {"kata-time_settings kgs-time_settings", "0+3x30",
       "kgs-time_settings byoyomi 0 30 3\ntime_left black 30 3"},
      {"", "0+3x30", "time_settings 0 30 1\ntime_left black 30 1"},
      {"kata-time_settings", "60+5", "kata-time_settings fischer 60 5\ntime_left black 60 0"},
      {"kgs-time_settings", "60+5", "time_settings 55 5 1\ntime_left black 55 0"}};
  for (const auto& [listed, clock, commands] : cases) {
    const Harness harness;
    const std::string flags = scripted("b", "resign") + scripted("w") + "--size 2 --games 1 --time " + clock;
    CHECK(Job("export EXTRA='" + listed + "'; " + harness.command(flags)).wait().status == 0);
    CHECK(occurrences(harness.read("b.log"), "komi 7.5\n" + commands + "\ngenmove") == 1);
  }
}

TEST_CASE("an engine without set_free_handicap gets its stones another way") {
  const std::pair<std::string, const char*> cases[] = {
      {"HANDICAP=fixed_handicap PLACED='g7 c3'", "komi 0.5\nfixed_handicap 2\ngenmove white"},
      {"HANDICAP=fixed_handicap PLACED='C7 G3'", "clear_board \nplay black C3\nplay black G7\ngenmove white"},
      {"HANDICAP=", "komi 0.5\nplay black C3\nplay black G7\ngenmove white"}};
  for (const auto& [variables, commands] : cases) {
    const Harness harness;
    const std::string flags = scripted("b") + scripted("w", "resign") + "--games 1 --handicap 2";
    CHECK(Job("export " + variables + "; " + harness.command(flags)).wait().status == 0);
    CHECK(occurrences(harness.read("w.log"), commands) == 1);
  }
}

TEST_CASE("an engine that dies between games loses nothing") {
  const auto games = Harness().play(scripted("a", "pass-and-exit") + scripted("b") + kEmptyBoard +
                                    "--games 3 --rules tromp-taylor");
  CHECK(std::ranges::count(games, Ending::kScore, &GameRecord::ending) == 3);
}

TEST_CASE("an engine that cannot start ends the match before it has a folder") {
  const Harness harness;
  const Outcome outcome = harness.run(scripted("a") + "--external typo=./no-such-engine");
  CHECK(outcome.status == 1);
  CHECK(outcome.says("typo cannot play"));
  CHECK(outcome.says("no-such-engine"));
  CHECK(!std::filesystem::exists(harness.folder.path() / "match"));
}

TEST_CASE("no engine outlives the match, however it ends") {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Harness harness;
    Job match(harness.command(scripted("a", "hang") + scripted("b", "hang") + "--concurrency 2"));
    await([&] { return occurrences(harness.read("a.log") + harness.read("b.log"), "hanging") == 2; });
    match.signal(signal);
    CHECK(match.wait().status == (signal == SIGKILL ? -SIGKILL : 1));
    for (const char* engine : {"a", "b"}) {
      await([&] { return std::ranges::all_of(harness.processes_of(engine), has_ended); });
    }
    CHECK(harness.games().empty());
  }
}

TEST_CASE("a second SIGTERM, as from timeout, does not cost the report") {
  const Harness harness;
  Job match(harness.command(scripted("a", "hang") + scripted("b") + "--concurrency 1"));
  await([&] { return occurrences(harness.read("a.log"), "hanging") == 1; });
  // Signals that are pending together count as one.
  for (int i = 0; i < 1000; ++i) match.signal(SIGTERM);
  CHECK(match.wait().says("Report: "));
}

TEST_CASE("duplicates are reported, mirror images included") {
  const Outcome outcome = Harness().run(scripted("a", "B2") + scripted("b", "D4") + kEmptyBoard +
                                        "--games 4 --rules tromp-taylor");
  CHECK(outcome.says("Duplicate games: 3."));
  CHECK(Harness()
            .run(scripted("a", "B2") + scripted("b", "C3") + kEmptyBoard + "--games 2 --rules tromp-taylor")
            .says("games: 0."));
}

TEST_CASE("timed games say so when they share the machine") {
  const std::string flags =
      scripted("a", "resign") + scripted("b", "resign") + "--size 2 --games 2 --time 600";
  CHECK(!Harness().run(flags).says("not fair"));
  CHECK(Harness().run(flags + " --concurrency 2").says("Timing was not fair in 2 games"));
}

TEST_CASE("the SPRT stops a decided pairing, also on resuming") {
  const Harness harness;
  const std::string flags = scripted("a", "C3") + scripted("b", "resign") + kEmptyBoard + "--sprt 0,100";
  CHECK(harness.run(flags).says("passed after 12 games"));
  const std::size_t played = harness.games().size();
  CHECK(played < 5000);
  CHECK(harness.play(flags).size() == played);
}

TEST_CASE("names and replies stay text in the report, the results and the SGF") {
  const Harness harness;
  const std::string name = R"(<img src]"\'碁&)";
  const auto games = harness.play(R"(--player "<img src]\"\\'碁&")" + scripted("bad", "markup") +
                                  kQuickHayago + kEmptyBoard + "--games 1");
  CHECK(games.at(0).black == name);
  CHECK(occurrences(games[0].detail, R"('<script>"]\?')") > 0);
  CHECK(occurrences(harness.read("match/games/00001.sgf"), R"(PB[<img src\]"\\'碁&])") > 0);
  const std::string report = harness.read("match/report.html");
  CHECK(occurrences(report, "<img") + occurrences(report, "<script") == 1);  // The viewer's.
  CHECK(occurrences(report, R"(&lt;img src]&quot;\&#39;碁&amp;)") > 0);
  CHECK(occurrences(report, "&lt;script&gt;") > 0);
}

TEST_CASE("GNU Go plays a match, and reads its games back" * doctest::test_suite("gnugo")) {
  const std::string gnugo = "env PATH=$PATH:/usr/games gnugo";
  if (Job(gnugo + " --version").wait().status != 0) return test::skip("GNU Go is not installed");
  const Harness harness;
  const auto games = harness.play("--external 'gnugo=" + gnugo + " --mode gtp --level 1 --chinese-rules " +
                                  "--positional-superko' --size 5 --games 2" + kQuickHayago);
  REQUIRE(games.size() == 2);
  gtp::Client reader(gnugo + " --mode gtp");
  const auto ask = [&](const std::string& command) { return reader.ask(command, std::chrono::minutes(1)); };
  for (const GameRecord& game : games) {
    CHECK_MESSAGE(!is_forfeit(game.ending), game.detail);
    REQUIRE(ask("loadsgf " + (harness.folder.path() / "match" / sgf_path(game.number)).string()).success);
    for (const Point point : Board(5).points()) {
      const int stone = std::toupper(game.board.at(4 - point.row).at(point.column));
      CHECK(ask("color " + format_point(point)).text == (stone == 'X'   ? "black"
                                                         : stone == 'O' ? "white"
                                                                        : "empty"));
    }
  }
}

TEST_CASE("Sabaki reads the games of a match" * doctest::test_suite("sabaki")) {
  if (Job("cd '" HAYAGO_TEST_SOURCES "' && node -e 'require(\"@sabaki/sgf\")'").wait().status != 0) {
    return test::skip("Sabaki's SGF reader is not installed; it needs node and 'npm ci --prefix tests'");
  }
  const Harness harness;
  harness.play(R"(--player 'a]\碁' --player b --size 7 --rules tromp-taylor --max-moves 6 --games 2)" +
               scripted("c", "markup") + kQuickHayago);
  const std::string folder = harness.folder.path() / "match";
  CHECK(Job("node '" HAYAGO_TEST_SOURCES "/read_with_sabaki.js' '" + folder + "'").wait().output ==
        "read 6 games\n");
}

}  // namespace
}  // namespace hayago::match
