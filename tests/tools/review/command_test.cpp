// `hayago review`, run as a user runs it.
#include <doctest/doctest.h>

#include <csignal>

#include "tests/support/skip.hpp"
#include "tests/tools/match/harness.hpp"
#include "tools/review/reviewer.hpp"

namespace hayago::review {
namespace {

using match::Job;
using match::occurrences;
using match::Outcome;

const std::string kTinyGame = "(;SZ[5];B[cc];W[bb])";

struct Desk : match::Harness {
  std::string shell(const std::string& line) const {
    return "cd '" + folder.path().string() + "' && exec " + line;
  }
  std::string review_command(const std::string& flags) const {
    return shell("'" HAYAGO_EXECUTABLE "' review --backend cpu --threads 1 --seed 1 --visits 8 " + flags);
  }
  Outcome review(const std::string& flags) const { return Job(review_command(flags)).wait(); }
  void check(const std::string& flags, int status, std::string_view text) const {
    const Outcome outcome = review(flags);
    CHECK_MESSAGE(outcome.status == status, outcome.output);
    CHECK_MESSAGE(outcome.says(text), outcome.output);
  }
  void review_sample() const {
    check("--json --out . '" HAYAGO_TEST_SOURCES "/game.sgf'", 0, "game.review.html");
  }
  bool has(const std::string& file) const { return std::filesystem::exists(folder.path() / file); }
  void check_script(const std::string& script) const {
    const Outcome outcome = Job(shell("node '" HAYAGO_TEST_SOURCES "/" + script + "'")).wait();
    CHECK_MESSAGE(outcome.status == 0, outcome.output);
  }
};

bool has_node_package(const std::string& name) {
  return Job("cd '" HAYAGO_TEST_SOURCES "' && node -e 'require.resolve(\"" + name + "\")'").wait().status ==
         0;
}

TEST_CASE_FIXTURE(Desk, "leaving three stones in atari is found, with the move that saves them") {
  review_sample();
  CHECK(occurrences(read("game.review.json"), R"("best":"E7","grade":"blunder")") == 1);
  CHECK(occurrences(read("game.review.sgf"), "(;W[ec]C[Hayago's choice in place of J9.") == 1);
  CHECK(occurrences(read("game.review.sgf"), "White's 3 stones around D7 ") == 1);
  CHECK(occurrences(read("game.review.sgf"), "TR[") == 1);
  CHECK(occurrences(read("game.review.html"), "<img") == 0);
  CHECK_FALSE(has("game.review.progress"));
}

TEST_CASE_FIXTURE(Desk, "a closing pass that wins loses no points, and the game ends at its count") {
  folder.write("won.sgf", "(;SZ[9]KM[7.5]RU[Chinese];B[ee];W[];B[])");
  check("won.sgf --json", 0, "reviewed");
  const std::string json = read("won.review.json");
  const std::string last_move = json.substr(json.find(R"("number":3)"));
  CHECK(last_move.substr(last_move.find("grade")).starts_with(R"(grade":"good")"));
  CHECK(occurrences(json, ":73.5") > 0);
}

TEST_CASE_FIXTURE(Desk, "a folder's games are reviewed once, and a bad one costs no other") {
  std::filesystem::create_directories(folder.path() / "in/club");
  folder.write("in/club/one.SGF", kTinyGame);
  folder.write("in/many.sgf", kTinyGame + "(;SZ[5];B[cc];W[cc])" + kTinyGame);
  check("in --out out", 1, "in/many.sgf, game 2 of 3: line 1: W[cc]");
  for (const std::string stem : {"club/one", "many.game-1", "many.game-3"})
    CHECK(has("out/" + stem + ".review.html"));
  CHECK_FALSE(has("out/many.game-1.review.json"));

  check("in/club", 0, "one.SGF: reviewed in in/club/one.review.html");
  check("in/club", 0, "already reviewed");
  CHECK_FALSE(has("in/club/one.review.review.html"));
  check("in/club --visits 9", 0, ": reviewed in");
  folder.write("in/club/one.SGF", "(;SZ[5];B[cc]C[New];W[bb])");
  check("in/club --visits 9", 0, ": reviewed in");
}

TEST_CASE_FIXTURE(Desk,
                  "one side is reviewed, and a folder gets an index and problems, also of earlier reviews") {
  std::filesystem::create_directory(folder.path() / "in");
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/game.sgf", folder.path() / "in");
  const Outcome outcome = review("in/game.sgf --player white");
  CHECK((outcome.says("\nWhite (") && !outcome.says("Black (")));
  CHECK_FALSE(has("in/review-index.html"));
  folder.write("in/ann.sgf", "(;SZ[5]PB[Ann Lee]PW[Bob];B[cc];W[bb])");
  check("in --player white", 0, "game.sgf: already reviewed");
  CHECK(occurrences(read("in/review-index.html"), R"("side":"W")") == 2);
  const std::string problems = read("in/review-problems.sgf");
  CHECK(occurrences(problems, "White to play: game, move 1.") == 1);
  CHECK(occurrences(problems, "(;W[ec]TE[1]C[Correct") == 1);
  CHECK(occurrences(problems, "Black to play") == 0);

  folder.write("in/review-problems.sgf", problems + "(;C[Mine])");
  check("in --player white", 1, "review-problems.sgf is not an unedited");
  CHECK_FALSE(has("in/review-problems.review.html"));
  check("in/ann.sgf --player 'ann lee'", 0, "Black (Ann Lee) lost");
  check("in/ann.sgf --player Carl", 1, "'Carl' is neither of its players");
}

TEST_CASE_FIXTURE(Desk,
                  "a review covers illegal moves, setups and other formats, and shows what it assumed") {
  std::filesystem::create_directory(folder.path() / "in");
  folder.write("in/ko.sgf",
               "(;SZ[5]RU[Japanese]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb];B[dd];AE[dd];W[dd];AB[ee])");
  folder.write("in/two.ngf", "Game\n5\nbob 3K\nann 3K\nserver\n0\n0\n6\n20240102\n5\n\n1\nPMABBDDDD\n");
  check("in --json", 0, "in/ko.sgf: the record gives no komi; assuming 6.5");
  const std::string json = read("in/ko.review.json");
  CHECK(occurrences(json, R"("number":)") == 4);
  CHECK(occurrences(json, R"("note":"This move is illegal: it retakes a ko at once.")") == 1);
  CHECK(occurrences(json, R"("assumed":{"komi":true,"rules":false)") == 1);
  CHECK(occurrences(read("in/two.review.json"), R"("move":"C3")") == 1);
  check("in --komi 2", 0, "in/ko.sgf: reviewed in");
  CHECK(occurrences(read("in/ko.review.json"), R"("komi":2.0)") == 1);
}

TEST_CASE_FIXTURE(Desk, "a killed review resumes, and ends as an unbroken one does") {
  const std::string flags = "game.sgf --json --visits 100 --out ";
  folder.write("game.sgf",
               "(;SZ[5];B[cc];W[bb];B[cb];W[bc];B[cd];W[bd];B[ba];W[ab];B[be];W[ad];B[ca];W[dd])");
  // A pipe with no reader holds the review up before its end, however fast the searches are.
  REQUIRE(Job(shell("sh -c 'mkdir cut && mkfifo cut/game.review.json'")).wait().status == 0);
  Job job(review_command(flags + "cut"));
  match::await([&] { return occurrences(read("cut/game.review.html"), "This is a first look") == 1; });
  check(flags + "cut", 1, "another review of it is running");
  job.signal(SIGKILL);
  job.wait();
  std::filesystem::remove(folder.path() / "cut/game.review.json");
  const std::string saved = read("cut/game.review.progress");
  folder.write("cut/game.review.progress", saved.substr(0, saved.find("}\n") + 20));

  check(flags + "cut", 0, "resuming");
  CHECK(occurrences(read("cut/game.review.html"), "This is a first look") == 0);
  check(flags + "whole", 0, ": reviewed in");
  CHECK(read("cut/game.review.json") == read("whole/game.review.json"));
}

TEST_CASE_FIXTURE(Desk, "no input, edited review or other game's review is overwritten") {
  folder.write("a.sgf", kTinyGame);
  std::filesystem::create_symlink("a.sgf", folder.path() / "a.review.html");
  check("a.sgf", 1, "a.review.html is not ");
  CHECK(read("a.sgf") == kTinyGame);

  folder.write("b.sgf", kTinyGame);
  folder.write("b.review.sgf", kTinyGame);
  check("b.sgf b.review.sgf", 1, "b.review.sgf is not an unedited review");
  check("b.sgf", 1, "b.review.sgf is not an unedited review");
  CHECK(read("b.review.sgf") == kTinyGame);

  folder.write("c.sgf", "(;SZ[5]C[HYC[mine\\]];B[cc]C[Mine])");
  check("c.sgf", 0, ": reviewed in");
  check("c.sgf --visits 9", 0, ": reviewed in");
  std::string edited = read("c.review.sgf");
  folder.write("c.review.sgf", edited.insert(edited.find("Mine"), "Still "));
  check("c.sgf", 1, "is not an unedited review");
  CHECK(read("c.review.sgf") == edited);

  folder.write("b.SGF", "(;SZ[5];B[aa])");
  check("b.sgf b.SGF --out out", 1, "also named out/b.review.html");
}

TEST_CASE_FIXTURE(Desk, "a review replaces no file of the user's, and no review of another record") {
  for (const char* player : {"alice", "bob"}) {
    std::filesystem::create_directory(folder.path() / player);
    folder.write(std::string(player) + "/game.sgf", std::string("(;SZ[5]C[") + player + "];B[cc])");
  }
  for (const std::string ending : {"html", "json", "progress"}) {
    folder.write("game.review." + ending, "mine");
    check("alice/game.sgf --out .", 1, "game.review." + ending + " is not ");
    CHECK(read("game.review." + ending) == "mine");
    std::filesystem::remove(folder.path() / ("game.review." + ending));
  }
  check("alice/game.sgf --out .", 0, ": reviewed in");
  check("bob/game.sgf --out .", 1, "is not an unedited review of this game");
  folder.write("alice/game.sgf", "(;SZ[5]C[alice];B[cc];W[bb])");
  check("alice/game.sgf --out .", 0, ": reviewed in");
  folder.write("alice/game.sgf", "(;SZ[5];B[dd])");
  check("alice/game.sgf --out .", 1, "is not an unedited review of this game");
  std::filesystem::remove(folder.path() / "game.review.sgf");
  check("bob/game.sgf --out .", 1, "game.review.html is not ");
  CHECK(occurrences(read("game.review.html"), "alice") == 1);
}

TEST_CASE_FIXTURE(Desk, "a note that is saved during a review stays") {
  folder.write("game.sgf", kTinyGame);
  Job job(review_command("game.sgf --visits 300"));
  match::await([&] { return has("game.review.progress") || has("game.review.sgf"); });
  job.signal(SIGSTOP);
  const bool is_in_time = !has("game.review.sgf");
  folder.write("game.review.sgf", "(;C[My note])");
  job.signal(SIGCONT);
  CHECK((job.wait().status == 1 || !is_in_time));
  CHECK(read("game.review.sgf") == "(;C[My note])");
}

TEST_CASE_FIXTURE(Desk, "--encoding reads a record that names none, and the warning names that flag") {
  folder.write("game.sgf", "(;SZ[5]PB[\x8E\x52\x93\x63];B[cc])");
  check("game.sgf", 0, "--encoding");
  const Outcome outcome = review("game.sgf --encoding Shift_JIS");
  CHECK(outcome.says("Black (山田)"));
  CHECK_FALSE(outcome.says("warning"));
  CHECK(occurrences(read("game.review.html"), "<title>山田 vs") == 1);
  check("game.sgf --encoding Martian", 2, "--encoding must be");
}

TEST_CASE_FIXTURE(Desk, "an empty folder, or a review that cannot be written, costs no other") {
  const std::string longest_name = std::string(251, 'x') + ".sgf";
  std::filesystem::create_directory(folder.path() / "none");
  folder.write(longest_name, kTinyGame);
  folder.write("z.sgf", kTinyGame);
  check("none " + longest_name + " z.sgf", 1, "its review cannot be written (File name too long)");
  CHECK(has("z.review.html"));
}

TEST_CASE("a rank does not lift the limit of a review's searches") {
  EngineOptions options{.evaluator = {.backend = BackendChoice::kCpu}};
  const std::string usual = Reviewer(options, {}).key(read_sgf(kTinyGame));
  options.move.rank = Rank::kyu(5);
  CHECK(Reviewer(options, {}).key(read_sgf(kTinyGame)) == usual);
}

TEST_CASE_FIXTURE(Desk, "what cannot be reviewed is refused with its cause") {
  check("", 2, "name an SGF file");
  check("absent.sgf", 1, "absent.sgf: No such file");
  check(".", 1, "holds no .sgf, .gib or .ngf file");
  folder.write("empty.sgf", "(;SZ[9])");
  check("empty.sgf", 1, "no move to review");
  std::string passes;
  for (int pair = 0; pair < 1001; ++pair) passes += ";B[];W[]";
  folder.write("long.sgf", "(;SZ[9]" + passes + ")");
  check("long.sgf", 1, "at most 2000");
}

TEST_CASE_FIXTURE(Desk, "Sabaki reads a review" * doctest::test_suite("sabaki")) {
  if (!has_node_package("@sabaki/sgf"))
    return test::skip("Sabaki's SGF reader needs node and 'npm ci --prefix tests'");
  review_sample();
  check_script("read_with_sabaki.js");
}

TEST_CASE_FIXTURE(Desk, "a review and a match's report work in a browser" * doctest::test_suite("browser")) {
  if (!has_node_package("playwright-core") || Job("command -v ${HAYAGO_BROWSER-chromium}").wait().status != 0)
    return test::skip("the pages' test needs chromium, node and 'npm ci --prefix tests'");
  review_sample();
  folder.write("odd.sgf", "(;SZ[7:4]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb];AE[ba];B[gd])");
  check("odd.sgf", 0, ": reviewed in");
  std::filesystem::create_directory(folder.path() / "club");
  std::filesystem::copy(HAYAGO_TEST_SOURCES "/game.sgf", folder.path() / "club/a #1.sgf");
  check("club", 0, "review-index.html");
  play("--player '<img src onerror>' --player b --size 7 --handicap 2 --games 2 --playouts 50" +
       match::kLightHayago);
  const std::string script = "='" HAYAGO_TEST_SOURCES "/../match/scripted_engine.sh' log";
  const std::string players =
      "--external \"best" + script + " C3 B2 C2 B3\" --external \"worst" + script + " A1\"";
  CHECK(run(players + " --size 5 --opening-moves 0 --games 10 --out sweep" + match::kLightHayago).status ==
        0);
  check_script("pages.js");
}

}  // namespace
}  // namespace hayago::review
