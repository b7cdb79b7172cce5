// Hayago's games repeat exactly, so however a match is cut up, it must come to the same games.
#include <doctest/doctest.h>

#include <csignal>

#include "kernels/playout/weights/weights.hpp"
#include "tests/tools/match/harness.hpp"

namespace hayago::match {
namespace {

// Games that end before a player or the referee has to judge the stones, which would take most of the time.
const std::string kPlayers = kLightHayago + "--size 7 --playouts 8 --rules tromp-taylor --max-moves 6 ";
const std::string kMatch = kPlayers + "--games 12 ";

// All that a rerun must reproduce.
std::string digest(const Harness& harness, const std::string& out = "match") {
  std::string text;
  for (const GameRecord& game : harness.games(out)) {
    text += std::to_string(game.number) + game.black + game.result + game.fingerprint + '\n';
    CHECK(occurrences(harness.read(out + '/' + sgf_path(game.number)), "RE[" + game.result + ']') == 1);
  }
  CHECK(occurrences(harness.read(out + "/report.html"), "<article") == occurrences(text, "\n"));
  return text;
}

const std::string& undisturbed_match() {
  static const std::string expected = [] {
    const Harness harness;
    REQUIRE(harness.play(kMatch + "--concurrency 1").size() == 12);
    return digest(harness);
  }();
  return expected;
}

int lines_of_results(const Harness& harness) {
  return occurrences(harness.read("match/results.jsonl"), "\n");
}

TEST_CASE("a match resumes after Ctrl-C and after kill -9") {
  const Harness harness;
  for (const int signal : {SIGINT, SIGKILL, SIGKILL}) {
    const int before = lines_of_results(harness);
    // Too long to end by itself.
    Job match(harness.command(kPlayers + "--games 2000 --concurrency 2"));
    await([&] { return lines_of_results(harness) > before; });
    match.signal(signal);
    const Outcome outcome = match.wait();
    CHECK(outcome.status == (signal == SIGINT ? 1 : -SIGKILL));
    if (signal == SIGINT) CHECK(outcome.says("Report: "));
  }
  // Up to the last game that was finished, so that every gap is filled.
  const std::string games = "--games " + std::to_string(std::max(12, harness.games().back().number));
  harness.play("--out match --concurrency 3 " + games);
  CHECK(digest(harness).starts_with(undisturbed_match()));
  REQUIRE(harness.run(kPlayers + "--out undisturbed " + games).status == 0);
  CHECK(digest(harness) == digest(harness, "undisturbed"));
}

TEST_CASE("a match resumes after the disk was full") {
  const Harness harness;
  const Outcome outcome = Job("ulimit -f 4; " + harness.command(kMatch)).wait();
  CHECK(outcome.status == 1);
  CHECK(outcome.says("cannot write match/results.jsonl"));
  CHECK(harness.games().size() < 12);
  harness.play("--out match");
  CHECK(digest(harness) == undisturbed_match());
}

TEST_CASE("a half-written line is played again, and --games can be raised") {
  const Harness harness;
  harness.play(kPlayers + "--games 5");
  const std::string results = harness.read("match/results.jsonl");
  harness.folder.write("match/results.jsonl", results.substr(0, results.size() - 20));
  CHECK(harness.run(kMatch).says("4 games played, 8 to play"));
  CHECK(digest(harness) == undisturbed_match());
}

TEST_CASE("shards merge into the whole match, however often") {
  const Harness harness;
  for (const std::string shard : {"1", "2", "3"}) {
    REQUIRE(harness.run(kMatch + "--shard " + shard + "/3 --out part" + shard).status == 0);
    CHECK(harness.games("part" + shard).size() == 4);
  }
  CHECK(harness.run("--merge part1 part3").says("shard 2 of 3 is missing"));
  CHECK(harness.run("--merge part1 --out first").says("shards 2, 3 of 3 are missing"));
  CHECK(!harness.run("--merge part2").says("missing"));
  CHECK(!harness.run("--merge part1 part2 part3 part2 match").says("missing"));
  CHECK(digest(harness) == undisturbed_match());

  CHECK(harness.run("--out first").says("4 games played, 8 to play"));
  CHECK(harness.run("--out part2").says("4 games played, 0 to play"));
  CHECK(harness.run("--out part2 --player new").says("new cannot be added to a shard"));

  REQUIRE(harness.run(kPlayers + "--games 1 --seed 2 --out other").status == 0);
  CHECK(harness.run("--merge part1 other").status == 2);
}

TEST_CASE("a shard's folder refuses any other shard, even if it has no mark") {
  const Harness harness;
  const std::string flags = scripted("a", "resign") + scripted("b", "resign") + "--size 3 --games 4 ";
  harness.play(flags + "--shard 1/2");
  for (const char* other : {"--shard 2/2", "--shard 1/3", ""}) {
    CHECK(harness.run(flags + other).says("holds shard 1/2"));
  }
  remove_field(harness, "shard", '}');
  CHECK(harness.run(flags + "--shard 2/2").says("holds game 1, which is not of shard 2/2"));
  CHECK(harness.play(flags + "--shard 1/2 --games 6").size() == 4);
  CHECK(harness.run("--merge match --out all").says("a shard is missing"));
}

TEST_CASE("a handicap match has komi 0.5 and fixed colours, unless it was begun otherwise") {
  const Harness harness;
  const std::string flags = scripted("a", "resign") + scripted("b", "resign") + "--size 7 --handicap 2 ";
  SUBCASE("new") {
    CHECK(harness.run(flags + "--games 2").says("komi 0.5, chinese rules, handicap 2, fixed colours"));
    CHECK(harness.games().at(1).black == "a");
    CHECK(harness.run(flags + "--colors alternate").status == 2);
  }
  SUBCASE("begun on the defaults of an even game") {
    harness.play(flags + "--games 1 --komi 7.5 --colors alternate");
    remove_field(harness, "colors", ',');
    CHECK(harness.run(flags + "--games 2 --out match").says("komi 7.5"));
    CHECK(harness.games().at(1).black == "b");
  }
}

TEST_CASE("other settings, a second writer and damaged results are refused, and nothing is lost") {
  const Harness harness;
  harness.play(kPlayers + "--games 2");
  const std::string results = harness.read("match/results.jsonl");

  const Outcome other = harness.run(kMatch + "--komi 0.5");
  CHECK(other.status == 2);
  CHECK(other.says("komi 7.5, not 0.5"));
  const std::string locked =
      "cd '" + harness.folder.path().string() + "'; exec 9>>match/results.jsonl; flock 9; ";
  CHECK(Job(locked + harness.command(kMatch)).wait().says("another match is running"));
  CHECK(harness.read("match/results.jsonl") == results);

  for (const std::string& damaged : {results + "{oops\n", results + results, results + "{\"version\":1}\n"}) {
    harness.folder.write("match/results.jsonl", damaged);
    const Outcome outcome = harness.run(kMatch);
    CHECK(outcome.status == 1);
    CHECK(outcome.says("results.jsonl, line 3"));
    CHECK(harness.read("match/results.jsonl") == damaged);
  }
}

TEST_CASE("a folder of an earlier Hayago resumes, with a warning that names its version") {
  const Harness harness;
  harness.play(kPlayers + "--games 1");
  const std::string field = R"("engine_version": ")";
  std::string settings = harness.read("match/match.json");
  harness.folder.write("match/match.json", settings.insert(settings.find(field) + field.size(), "pre-"));
  const Outcome outcome = harness.run(kPlayers + "--games 2");
  CHECK(outcome.says("warning: hayago-1 was version 'pre-"));
  CHECK(outcome.status == 0);
  CHECK(harness.games().size() == 2);
}

TEST_CASE("another version of an external engine, or other weights in the same file, are refused") {
  const Harness harness;
  Weights weights = *embedded_weights();
  harness.folder.write("own.weights", encode_weights(weights));
  const std::string flags = kPlayers + "--games 1 --player 'own=--weights own.weights'" + scripted("guest");
  harness.play(flags);
  CHECK_FALSE(harness.run(flags).says("warning"));

  Outcome outcome;
  SUBCASE("an external engine") {
    outcome = Job("export SCRIPTED_VERSION=2; " + harness.command(flags)).wait();
    CHECK(outcome.says("guest was version '1', not '2'"));
  }
  SUBCASE("weights") {
    weights.playout.front() += 1;
    harness.folder.write("own.weights", encode_weights(weights));
    outcome = harness.run(flags);
    CHECK(outcome.says("the weights file of own had other contents"));
  }
  CHECK(outcome.status == 2);
}

// The folder is what Hayago 0.15.0 wrote. No option or field that is added may make it a stranger.
TEST_CASE("a folder of the first format resumes") {
  const Harness harness;
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/format-1", harness.folder.path() / "match");
  const Outcome outcome = harness.run(
      "--size 5 --backend cpu --games 3 --player 'plain=--playouts 20' "
      "--player 'tuned=--playouts 10 --policy light --no-dynamic-komi --exploration 0.5'");
  CHECK(outcome.status == 0);
  CHECK(outcome.says("2 games played, 1 to play"));
  CHECK(occurrences(outcome.output, "warning: the folder does not tell") == 1);
  CHECK(harness.games().size() == 3);
}

TEST_CASE("Hayago plays on a clock, pondering, and with a handicap") {
  for (const char* clock : {"600", "600+5", "0+3x600"}) {
    const auto games = Harness().play(kPlayers + "--games 2 --ponder --handicap 2 --time " + clock);
    REQUIRE(games.size() == 2);
    for (const GameRecord& game : games) {
      CHECK(!is_forfeit(game.ending));
      CHECK(game.playouts[0] > 0);
      CHECK(std::ssize(game.win_rates) == game.moves);
    }
  }
}

}  // namespace
}  // namespace hayago::match
