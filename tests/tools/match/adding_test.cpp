// Commands that lean on a folder's settings, and players who join its match.
#include <doctest/doctest.h>

#include <csignal>

#include "tests/support/errors.hpp"
#include "tests/tools/match/harness.hpp"
#include "tools/match/plan.hpp"
#include "tools/match/store.hpp"

namespace hayago::match {
namespace {

// A match that has been planned and stored, but has no games.
struct BegunMatch {
  explicit BegunMatch(const std::string& flags) {
    const Plan plan = with(flags);
    const Store store(folder.path(), {plan.settings, plan.shard, plan.run});
  }

  Plan with(const std::string& flags) const {
    Arguments arguments = split_arguments(flags);
    arguments.push_back("--out=" + folder.path().string());
    return parse_plan(arguments).value();
  }

  test::TemporaryFolder folder;
};

TEST_CASE("the folder supplies whatever the command leaves out") {
  const BegunMatch match(
      "--size 7 --rules japanese --playouts 30 --time 9+2 --games 6 --concurrency 3 --timeout 5 --seed 4 "
      "--player 'a=--seed 8' --player 'b=--playouts 5' --external x=engine");
  const Plan plan = match.with("--device 2 --seed 4");
  CHECK(plan.newcomers == 0);
  CHECK(plan.settings.time == TimeControl::fischer(9, 2));
  CHECK(std::tuple(plan.games, plan.concurrency, plan.timeout) == std::tuple(6, 3, 5.0));
  CHECK(plan.engines.at(1).value().move.playouts == 5);
  CHECK(plan.engines[1]->evaluator.devices == std::vector{2});
  CHECK(match.with("--games 8").games == 8);

  CHECK(match.with("--player 'c=--policy light'").settings.players.at(3).definition ==
        "--playouts 30 --policy light --rules japanese");
  CHECK(match.with("--player c --playouts 7").engines.at(3).value().move.playouts == 7);
  CHECK(
      match.with("--player c --player 'a=--seed 8' --player 'b=--playouts 5' --player d --external x=engine")
          .newcomers == 2);

  const std::pair<const char*, const char*> refusals[] = {
      {"--size 2", "a board of 7x7, not 2x2"},
      {"--handicap 2", "handicap 0, not 2"},
      {"--rules chinese", "japanese rules, not chinese rules"},
      {"--playouts 30", "b has --playouts 5, not --playouts 30"},
      {"--player b", "b has --playouts 5, not --playouts 30"},
      {"--external x=other", "x runs 'engine', not 'other'"},
      {"--gauntlet a", "a round robin, not a gauntlet against a"},
      {"--player c --gauntlet c", "no gauntlet against c"},
      {"--player c --player d", "it has the player a, whom the command lacks"},
      {"--player b --player a --external x=engine", "it names a before b"}};
  for (const auto& refusal : refusals)
    test::check_error<UsageError>(refusal.second, [&] { match.with(refusal.first); });
}

TEST_CASE("a gauntlet takes more variants of its baseline") {
  const BegunMatch match("--player 'old=--visits 9' --vary widening=1,3");
  for (const char* flags :
       {"--vary widening=4", "--vary widening=1,4,3", "--player 'old=--visits 9' --vary widening=4"}) {
    const MatchSettings settings = match.with(flags).settings;
    CHECK(settings.players.size() == 4);
    CHECK(settings.players.back().definition == "--visits 9 --widening 4");
    CHECK(settings.baseline == 0);
  }
}

TEST_CASE("damaged settings are refused with the field") {
  const BegunMatch match("--player a --player b --player c");
  const std::string whole = test::file_contents(match.folder.path() / "match.json");
  const std::array<std::string, 3> cases[] = {
      {R"("name": "c")", R"("name": "a")", "'name' must be"},
      {R"("name": "b")", R"("joined_after": 1, "name": "b")", "'joined_after'"},
      {R"("main": 0.0)", R"("main": 1e99)", "'main' must be"},
      {R"("games": 20)", R"("games": -1)", "'games' must be"},
      {"komi", "comi", "match.json: 'komi' must be a number from -625 to 625, but is missing"}};
  for (const auto& [good, bad, message] : cases) {
    match.folder.write("match.json", std::string(whole).replace(whole.find(good), good.size(), bad));
    test::check_error<std::runtime_error>(message, [&] { match.with(""); });
  }
}

TEST_CASE("an added player plays only the missing games, and a kill loses none") {
  const Harness harness;
  const std::string original =
      scripted("a", "resign") + scripted("b", "resign") + "--size 2 --games 3 --concurrency 1";
  harness.play(original);
  const std::string results = harness.read("match/results.jsonl");
  const std::string settings = harness.read("match/match.json");
  CHECK(harness.run("--out match --external typo=./no-such-engine").status == 1);
  CHECK(harness.read("match/match.json") == settings);

  // It hangs in the first run only.
  Job adding("export MISDEED=hang; " + harness.command("--out match" + scripted("c", "\\${MISDEED-resign}")));
  await([&] { return occurrences(harness.read("c.log"), "hanging") == 1; });
  adding.signal(SIGKILL);
  adding.wait();
  // From another directory, in which the engines would not find their logs.
  const Outcome outcome =
      Job("cd / && '" HAYAGO_EXECUTABLE "' match --out '" + harness.folder.path().string() + "/match'")
          .wait();
  CHECK(outcome.says("9 games, ended by: resignation 9"));
  CHECK(outcome.says("b       0 (anchor)"));
  CHECK(harness.processes_of("c").size() == 3);
  CHECK(harness.read("match/results.jsonl").starts_with(results));
  CHECK(harness.games().back().number == 9);
  CHECK(harness.run(original + " --games 4").says("9 games played, 3 to play"));
}

TEST_CASE("a player with no game left need not exist any more") {
  const Harness harness;
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/scripted_engine.sh", harness.folder.path() / "gone");
  harness.play(scripted("a", "resign") +
               "--external 'b=./gone b.log resign' --gauntlet a --size 2 --games 2");
  std::filesystem::remove(harness.folder.path() / "gone");
  CHECK(harness.play("--out match" + scripted("c", "resign")).size() == 4);
  CHECK(harness.run("--out match --games 3").says("b cannot play"));
}

TEST_CASE("a folder of the first format reports by itself, and takes a new player") {
  const Harness harness;
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/format-1", harness.folder.path() / "match");
  const Outcome report = harness.run("--out match");
  CHECK(report.says("2 games played, 0 to play"));
  CHECK(report.says("each pairing gets 2 games"));
  CHECK(harness.read("match/match.json") == test::file_contents(HAYAGO_TEST_SOURCES "/format-1/match.json"));

  const auto games = harness.play("--out match" + scripted("new", "resign"));
  REQUIRE(games.size() == 6);
  CHECK(games[0].fingerprint == "5f3813cabb57d90d");
  CHECK(games[3].black == "tuned");
  CHECK(games[3].visits[0] > 0);
}

// Hayago 0.17.0 wrote it, with an added player, Fischer's clock, `--prior policy` and `--value-exploration`.
TEST_CASE("a folder that names flags which no longer exist reports, resumes, merges and takes a player") {
  const Harness harness;
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/format-2", harness.folder.path() / "match",
                        std::filesystem::copy_options::recursive);
  const std::string results = harness.read("match/results.jsonl");
  const Outcome report = harness.run("--out match");
  CHECK(report.status == 0);
  CHECK(report.says("4 games, ended by"));
  CHECK_FALSE(report.says("warning"));
  CHECK(occurrences(harness.read("match/report.html"), "data-moves=") == 4);
  CHECK(harness.run("--merge match --out all").says("4 games, ended by"));

  const Outcome resumed = harness.run("--out match --games 3");
  CHECK(resumed.status == 0);
  CHECK(resumed.says("has no '--value-exploration 0.4', so plain plays its further games without that"));
  CHECK(harness.play("--out match --player new").size() == 9);
  CHECK(harness.read("match/results.jsonl").starts_with(results));
  for (const char* file : {"match/match.json", "match/report.html"})
    CHECK(occurrences(harness.read(file), "--prior policy --value-exploration 0.4") == 2);
  CHECK(parse_definition("--prior policy").options.search.prior == PriorSource::kPatterns);
  CHECK(
      define(parse_definition("--value-weight 0.5 --value-exploration 0.4 --value-temperature 2").options) ==
      "--value-weight 0.5 --exploration 0.4 --prior-temperature 2");
}

TEST_CASE("--vary refuses an option that has no effect, before there is a folder") {
  const Harness harness;
  for (const char* flags :
       {"--vary rave-equivalence=5", "--prior patterns --vary value-weight=0.5", "--rank 5k --vary visits=9",
        "--value-weight 1 --vary policy=light", "--vary gtp-name=x", "--vary lag-margin=1"}) {
    const Outcome outcome = harness.run(std::string("--backend cpu --games 1 --max-moves 1 ") + flags);
    CHECK_MESSAGE(outcome.status == 2, flags);
    CHECK(outcome.says("has no effect"));
  }
  CHECK_FALSE(holds_match(harness.folder.path() / "match"));
}

TEST_CASE("visits and playouts are stored and printed apart") {
  const Harness harness;
  const Outcome outcome = harness.run(
      "--backend cpu --size 5 --games 1 --opening-moves 0 --max-moves 2 --visits 6 --leaf-playouts 3 "
      "--player a --player 'b=--prior net --value-weight 1'");
  const GameRecord game = harness.games().at(0);
  CHECK(game.visits == std::array<std::uint64_t, 2>{6, 6});
  CHECK(game.playouts == std::array<std::uint64_t, 2>{18, 0});
  CHECK(outcome.says("Visits a move  Playouts a move"));
  CHECK(outcome.says(" 6              18\n"));
}

TEST_CASE("the Slurm job fails without a card, and shards matches and self-play") {
  const Harness harness;
  const auto task = [&](const std::string& index, const std::string& arguments) {
    return Job("cd '" + harness.folder.path().string() +
               "'; CUDA_VISIBLE_DEVICES= SLURM_ARRAY_TASK_MAX=2 SLURM_ARRAY_TASK_ID=" + index +
               " HAYAGO='" HAYAGO_EXECUTABLE "' '" HAYAGO_TEST_SOURCES
               "/../../../tools/match/slurm-job.sh' " +
               arguments)
        .wait();
  };
  const std::string match = "big --size 3 --visits 2 --games 4 --max-moves 2";
  const std::string selfplay = "selfplay own --size 3 --visits 0 --games 3 --seed 1 --threads 1";
  CHECK(task("1", match).status == 1);
  CHECK(task("1", selfplay).status == 1);
  CHECK(task("2", match + " --backend cpu").status == 0);
  CHECK(harness.games("big/shard-2").at(0).number == 3);
  CHECK(task("1", selfplay + " --backend cpu").says("2 games"));
  CHECK(task("2", selfplay + " --backend cpu").says("1 games"));
  const std::string second = harness.read("own/shard-2/0000000000000001-2.jsonl");
  CHECK(occurrences(harness.read("own/shard-1/0000000000000001-1.jsonl"), second) == 0);
}

TEST_CASE("a report does not show an external engine's command") {
  const Harness harness;
  harness.play(scripted("a", "resign token=hunter2") + scripted("b", "resign") + "--size 2 --games 1");
  CHECK(occurrences(harness.read("match/match.json"), "hunter2") == 1);
  CHECK(occurrences(harness.read("match/report.html"), "hunter2") == 0);
}

TEST_CASE("a player is not added if games have come in since it was planned") {
  const BegunMatch match("--player a --player b");
  const Plan plan = match.with("--player c");
  Store store(match.folder.path(), read_match(match.folder.path()));
  const FinishedGame game{{.number = 1, .black = "a", .white = "b", .result = "0"}};
  store.add({&game, 1});
  test::check_error<std::runtime_error>("try again",
                                        [&] { store.admit({&plan.settings.players.back(), 1}, {}); });
}

}  // namespace
}  // namespace hayago::match
