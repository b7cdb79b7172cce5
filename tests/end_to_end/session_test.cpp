// What a transcript cannot show: whole games, searches that are stopped, and the ways the program ends.
#include <doctest/doctest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <sstream>
#include <vector>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

// A move would take an hour, so an answer shows that the search was stopped.
const std::string kEndlessFlags = "--backend cpu --threads 1 --seconds 3600 ";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream in(text);
  std::vector<double> numbers;
  for (double number = 0; in >> number;) numbers.push_back(number);
  return numbers;
}

// Gives a loaded machine half a minute.
bool eventually(const std::function<bool()>& condition) {
  for (int round = 0; round < 300; ++round) {
    if (condition()) return true;
    usleep(100'000);
  }
  return false;
}

// The replies to `genmove`, up to two passes in a row.
std::vector<std::string> play_out(EngineProcess& engine, std::size_t max_moves) {
  std::vector<std::string> moves;
  for (int passes = 0; passes < 2; passes = moves.back() == "= pass" ? passes + 1 : 0) {
    REQUIRE(moves.size() < max_moves);
    moves.push_back(engine.ask(moves.size() % 2 == 0 ? "genmove b" : "genmove w"));
    REQUIRE(moves.back().starts_with("= "));
  }
  return moves;
}

TEST_CASE("a whole game ends in two passes and a score, which its record repeats") {
  EngineProcess engine(kQuickFlags + "--resign-threshold 0 --visits 4");
  REQUIRE(engine.ask("boardsize 9") == "=");
  CHECK(play_out(engine, 250).size() > 30);
  const std::string score = engine.ask("final_score");
  CHECK((score.starts_with("= B+") || score.starts_with("= W+")));
  CHECK(score.ends_with(".5"));
  REQUIRE(engine.ask("printsgf game.sgf") == "=");

  EngineProcess other("--backend cpu");
  REQUIRE(other.ask("loadsgf " + (engine.folder().path() / "game.sgf").string()) == "=");
  CHECK(other.ask("showboard") == engine.ask("showboard"));
  CHECK(other.ask("final_score") == score);
}

TEST_CASE("a seed, one thread and a playout count repeat a game") {
  const auto game = [](const std::string& seed) {
    EngineProcess engine(kQuickFlags + "--resign-threshold 0 --seed " + seed);
    engine.ask("boardsize 6");
    return play_out(engine, 200);
  };
  const std::vector<std::string> first = game("5");
  CHECK(game("5") == first);
  CHECK(game("6") != first);
}

TEST_CASE("any line ends an analysis, and is then handled") {
  EngineProcess engine(kEndlessFlags);
  engine.ask("boardsize 9");
  for (const std::string stop : {"", "# comment", "8 name"}) {
    engine.send("7 lz-analyze 1\n");
    CHECK(engine.read_until("\n") == "=7");
    CHECK(engine.read_until("\n").starts_with("info move "));
    engine.send(stop + "\n");
    while (!engine.read_until("\n").empty()) continue;
  }
  CHECK(engine.read_until("\n\n") == "=8 Hayago");
}

TEST_CASE("ownership is the analysed player's in an info line, and Black's for GoGui") {
  EngineProcess engine(kQuickFlags);
  engine.ask("boardsize 5");
  // Black has the top three rows, with two eyes.
  engine.ask("gogui-setup b B5 b D5 b A4 b B4 b C4 b D4 b E4 b A3 b B3 b C3 b D3 b E3");
  const std::vector<double> board = numbers_in(engine.ask("hayago-ownership w").substr(1));
  REQUIRE(board.size() == 25);
  CHECK(board[0] > 0.9);

  engine.send("kata-analyze w 1 ownership true\n");
  engine.read_until(" ownership ");
  const std::vector<double> line = numbers_in(engine.read_until("\n"));
  REQUIRE(line.size() == 25);
  CHECK(line[0] < -0.9);
}

TEST_CASE("the priors are probabilities, top row first, and 0 where a move is illegal") {
  EngineProcess engine(kQuickFlags);
  engine.ask("boardsize 5");
  engine.ask("gogui-setup w B5 w A4");
  const std::vector<double> priors = numbers_in(engine.ask("hayago-prior").substr(1));
  REQUIRE(priors.size() == 25);
  for (const int illegal : {0, 1, 5}) CHECK(priors[illegal] == 0);
  CHECK(priors[12] > 0);
  double sum = 0;
  for (const double prior : priors) sum += prior;
  CHECK(sum == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("wide root noise spreads an analysis over more moves") {
  const auto first_prior = [](const std::string& noise) {
    EngineProcess engine(kQuickFlags + "--size 7");
    engine.ask("kata-set-param analysisWideRootNoise " + noise);
    engine.send("kata-analyze b 1 allow b D4,B3 1 minmoves 2\n");
    std::string line;
    while (!contains(line, "move D4")) line = engine.read_until("\n");
    return std::stod(line.substr(line.find(" prior ", line.find("move D4")) + 7));
  };
  CHECK(first_prior("1") < first_prior("0") - 0.05);
}

TEST_CASE("a record with no komi takes the user's, or else the usual one") {
  EngineProcess engine(kQuickFlags);
  engine.folder().write("even.sgf", "(;SZ[9];B[ee])");
  engine.folder().write("handicap.sgf", "(;SZ[9]HA[2];W[ee])");
  const auto komi_of = [&](const std::string& file) {
    engine.ask("loadsgf " + file);
    return engine.ask("get_komi");
  };
  CHECK(komi_of("handicap.sgf") == "= 0.5");
  CHECK(komi_of("even.sgf") == "= 7.5");
  engine.ask("komi 3");
  CHECK(komi_of("handicap.sgf") == "= 3");
}

TEST_CASE("an interrupt gets the move so far; other input does not stop a genmove") {
  EngineProcess engine(kEndlessFlags);
  engine.send("lz-genmove_analyze b 1\nname\n");
  for (int line = 0; line < 4; ++line) CHECK_FALSE(engine.read_until("\n").starts_with("play"));
  engine.send("# interrupt\n");
  CHECK(contains("\n" + engine.read_until("\n\n"), "\nplay "));
  CHECK(engine.read_until("\n\n") == "= Hayago");
  CHECK(engine.ask("genmove w\n# interrupt").starts_with("= "));
  CHECK(engine.ask("gg-undo 2") == "=");
}

TEST_CASE("only GoGui gets live graphics") {
  EngineProcess engine("--backend cpu --threads 1 --seconds 0.6");
  engine.ask("hayago-variation");
  CHECK(engine.errors() == "");
  engine.ask("gogui-analyze_commands");
  engine.ask("hayago-param seconds 3600");
  engine.send("hayago-variation\n");
  CHECK(eventually([&] { return !engine.errors().empty(); }));
  engine.ask("# interrupt");
  CHECK(engine.errors().starts_with("gogui-gfx:\nCOLOR "));
  CHECK(engine.errors().ends_with("\n\n"));
}

TEST_CASE("pondering uses the wait for the opponent, and stops for the next command") {
  EngineProcess engine(kQuickFlags + "--ponder");
  engine.ask("boardsize 9");
  engine.ask("genmove b");
  const auto cpu_time = [&] { return std::stod(engine.ask("cputime").substr(2)); };
  const double start = cpu_time();
  // Answering all these commands would cost an idle engine a few hundredths of a second.
  CHECK(eventually([&] { return cpu_time() > start + 0.3; }));
  CHECK(engine.ask("play w pass") == "=");
}

TEST_CASE("a line that is too long is refused, and the next is answered") {
  EngineProcess engine(kQuickFlags);
  CHECK(engine.ask("4 komi 1" + std::string(200'000, ' ')) == "?4 line longer than 65536 bytes");
  CHECK(contains(engine.ask("showboard"), "komi 7.5"));
  engine.send(std::string(70'000, ' '));
  CHECK(engine.read_until("\n\n") == "? line longer than 65536 bytes");
  CHECK(engine.ask("quit\nname") == "= Hayago");
}

TEST_CASE("a script's last move gets its whole search") {
  EngineProcess engine("--backend cpu --threads 1 --prior patterns --playouts 2000");
  engine.send("genmove b\ngomill-explain_last_move");
  engine.close_input();
  CHECK(contains(engine.read_to_end(), " and 2000 playouts in "));
  CHECK(engine.wait() == 0);
}

TEST_CASE("replies that cannot be written are a failure") {
  EngineProcess engine(kQuickFlags + ">/dev/full");
  engine.send("name\n");
  CHECK(engine.wait() == 1);
  CHECK(engine.errors() == "hayago: cannot write the replies: No space left on device\n");
}

TEST_CASE("it leaves a search at once and quietly when told to") {
  EngineProcess engine(kEndlessFlags);
  engine.ask("name");
  SUBCASE("at the end of the input") {
    engine.send("lz-analyze 100000\n");
    engine.read_until("\n");
    engine.close_input();
    CHECK(engine.read_to_end() == "\n");
  }
  SUBCASE("when the client hangs up during a move") {
    engine.send("lz-genmove_analyze b 30\n");
    for (int line = 0; line < 3; ++line) engine.read_until("\n");
    engine.close_input();
    CHECK(contains(engine.read_to_end(), "\nplay "));
  }
  SUBCASE("when its output closes") {
    engine.send("lz-genmove_analyze b\n");
    engine.read_until("\n");
    engine.close_output();
  }
  SUBCASE("when its output closes while it is idle") { engine.close_output(); }
  SUBCASE("on SIGINT") {
    engine.send("lz-genmove_analyze b 1\n");
    engine.read_until("info");
    engine.signal(SIGINT);
  }
  SUBCASE("on SIGTERM") {
    engine.send("lz-analyze 1\n");
    engine.read_until("info");
    engine.signal(SIGTERM);
  }
  CHECK(engine.wait() == 0);
  CHECK(engine.errors() == "");
}

TEST_CASE("a failure is one line, with status 2 for usage and 1 for the rest") {
  const std::vector<std::pair<std::string, int>> cases = {
      {"frobnicate", 2},        {"--threads many", 2},  {"gtp --config missing.cfg", 2},
      {"--weights missing", 1}, {"--log no/folder", 1}, {"--backend cuda --device 255", 1},
  };
  for (const auto& [arguments, status] : cases) {
    INFO(std::string(arguments));
    EngineProcess engine(arguments);
    CHECK(engine.wait() == status);
    CHECK(engine.read_to_end() == "");
    CHECK(engine.errors().starts_with("hayago: "));
    CHECK(std::ranges::count(engine.errors(), '\n') == 1);
  }
}

TEST_CASE("without its card, auto says so once and plays on the CPU") {
  EngineProcess engine("--device 255 --playouts 50 --gtp-name 'Leela Zero' --gtp-version 0.17");
  CHECK(engine.ask("name") == "= Leela Zero");
  CHECK(engine.ask("version") == "= 0.17");
  CHECK(engine.ask("genmove b").starts_with("= "));
  CHECK(contains(engine.ask("gomill-describe_engine"), " on cpu "));
  CHECK(std::ranges::count(engine.errors(), '\n') == 1);
}

TEST_CASE("the help names the commands and the options") {
  EngineProcess engine("--help");
  const std::string help = engine.read_to_end();
  CHECK(contains(help, "\n  gtp "));
  CHECK(contains(help, "--visits N"));
  CHECK(contains(help, "Examples:\n  hayago "));
  CHECK_FALSE(contains(help, "--virtual-loss"));
  CHECK(engine.wait() == 0);
  CHECK(contains(EngineProcess("--help-all").read_to_end(), "--virtual-loss X"));
  CHECK(EngineProcess("help").read_to_end() == help);
  CHECK(EngineProcess("help match").read_to_end().starts_with("Usage: hayago match"));
  CHECK(EngineProcess("help dance").wait() == 2);
  CHECK(contains(EngineProcess("--version").read_to_end(), "\nbackends: "));
}

}  // namespace
}  // namespace hayago::test
