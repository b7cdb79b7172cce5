// Whatever its streams, limits and arguments, a command leaves whole files and spares those that it reads.
#include <doctest/doctest.h>

#include <filesystem>

#include "engine/base/process.hpp"
#include "kernels/playout/weights/weights.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::test {
namespace {

using namespace std::chrono_literals;

const std::string kGame = "(;SZ[5];B[aa];W[bb];B[cc])\n";
const std::string kMatch = "hayago match --backend cpu --size 3 --playouts 5 --games 1 ";

class Shell {
 public:
  Shell() { folder.write("games.sgf", kGame); }

  // Returns the exit status, and keeps what was printed.
  int run(const std::string& command) {
    ChildProcess process("exec 2>&1; cd '" + folder.path().string() +
                         "'; hayago() { '" HAYAGO_EXECUTABLE "' \"$@\"; }; " + command);
    process.close_input();
    output_.clear();
    while (process.receive(output_, 1s)) continue;
    return process.wait(1min).value();
  }

  bool said(std::string_view text) const { return output_.find(text) != std::string::npos; }
  std::string read(const char* file) const { return file_contents(folder.path() / file); }
  bool has(const char* file) const { return std::filesystem::exists(folder.path() / file); }

  TemporaryFolder folder;

 private:
  std::string output_;
};

TEST_CASE("messages to a closed stream go into no file") {
  for (const std::string closing : {"2>&-", ">&-", "<&- >&- 2>&-"}) {
    INFO(closing);
    Shell shell;
    const int status = closing == "2>&-" ? 0 : 1;
    CHECK(shell.run(kMatch + closing) == status);
    CHECK(shell.run(kMatch) == 0);
    CHECK(shell.said("1 game played, 0 to play"));
    CHECK(shell.run("hayago train --examples --out examples games.sgf " + closing) == status);
    CHECK(shell.read("examples").starts_with("HAYAGOEX"));
  }
}

TEST_CASE("no command writes to a file that it reads") {
  Shell shell;
  shell.folder.write("w", encode_weights(*embedded_weights()));
  shell.folder.write("bot.cfg", "log = bot.cfg\n");
  REQUIRE(shell.run("ln -s games.sgf link && " + kMatch) == 0);
  const std::pair<const char*, const char*> cases[] = {
      {"games.sgf", "train --examples --out games.sgf games.sgf"},
      {"games.sgf", "train --out link ./games.sgf"},
      {"w", "train --balance --weights w --out w match"},
      {"match/results.jsonl", "train --balance --out match/results.jsonl match"},
      {"match/games/00001.sgf", "train --balance --out match/games/00001.sgf match"},
      {"w", "--weights w --log w"},
      {"bot.cfg", "--config bot.cfg"},
      {"games.sgf", "--log games.sgf <games.sgf"}};
  for (const auto& [file, arguments] : cases) {
    const std::string before = shell.read(file);
    CHECK(shell.run(std::string("hayago ") + arguments) == 2);
    CHECK((shell.said("would write to the input") || shell.said("so it is left alone")));
    CHECK(shell.read(file) == before);
  }
  shell.run("echo printsgf w | hayago --backend cpu --weights w");
  CHECK(shell.said("? w is not an SGF file of one game"));
}

TEST_CASE("no command replaces a file that is not its own kind of output") {
  const std::pair<const char*, std::string> cases[] = {
      {"a.sgf", "hayago train --examples --out *.sgf"},
      {"a.sgf", "hayago train --out *.sgf"},
      {"a.jsonl", "cp games.sgf b.jsonl; hayago selfplay --examples --out *.jsonl"},
      {"a.sgf", "hayago --log a.sgf"},
      {"match/report.html", kMatch},
      {"match/results.jsonl", kMatch},
      {"match/games/00001.sgf", kMatch},
      {"two.sgf", "echo printsgf two.sgf | hayago --backend cpu | grep '^?' && exit 2"}};
  for (const auto& [file, command] : cases) {
    INFO(command);
    Shell shell;
    std::filesystem::create_directories(shell.folder.path() / "match/games");
    shell.folder.write(file, kGame + kGame);
    CHECK(shell.run(command) == 2);
    CHECK(shell.said(std::string(file) + " is not "));
    CHECK(shell.read(file) == kGame + kGame);
    CHECK_FALSE(shell.has("match/match.json"));
  }
}

TEST_CASE("self-play names each record that it leaves out") {
  Shell shell;
  shell.folder.write("games.sgf", kGame + "(;SZ[5];B[aa];W[aa])(;SZ[5];B[aa];B[bb])");
  CHECK(shell.run("hayago selfplay --backend cpu --threads 1 --visits 0 --finish --out played games.sgf") ==
        0);
  CHECK(shell.said("game 2 is skipped"));
  CHECK(shell.said("move 2 is out of turn; game 3 is skipped"));
  shell.folder.write("played/deep.jsonl",
                     R"({"a":)" + std::string(100'000, '[') + std::string(100'000, ']') + R"(,"b":1})");
  CHECK(shell.run("hayago selfplay --examples --out examples played") == 0);
  CHECK(shell.said("deep.jsonl: the JSON is nested more than 16 deep"));
}

TEST_CASE("training under a file size limit says so, and leaves the old file and no draft") {
  Shell shell;
  shell.folder.write("examples", "HAYAGOEX old");
  shell.folder.write("games.sgf", "(;B[aa];W[bb])");
  CHECK(shell.run("ulimit -f 1; hayago train --examples --out examples games.sgf") == 1);
  CHECK(shell.said("cannot write examples: File too large"));
  CHECK(shell.read("examples") == "HAYAGOEX old");
  CHECK(shell.run("ls *.part") != 0);
}

TEST_CASE("training skips a game that is cut off, with a warning") {
  Shell shell;
  shell.folder.write("games.sgf", kGame + kGame + "(;SZ[5];B[a");
  CHECK(shell.run("hayago train --examples --out examples games.sgf") == 0);
  CHECK(shell.said("warning: games.sgf: line 3: a value lacks its closing bracket; game 3 is skipped"));
  CHECK(shell.said("Wrote 6 examples."));
}

TEST_CASE("loadsgf warns on stderr, and printsgf keeps the record's text until the board is cleared") {
  Shell shell;
  shell.folder.write("a.sgf", "(;SZ[5]RU[Martian];B[cc]C[Takes the centre](;W[bb])(;W[dd]))");
  shell.run("printf 'loadsgf a.sgf\\nprintsgf b.sgf\\nclear_board\\nprintsgf\\n' | hayago --backend cpu");
  CHECK(shell.said("hayago: warning: a.sgf: line 1: RU[Martian] is not a known rule set"));
  CHECK(shell.read("b.sgf").ends_with(";B[cc]C[Takes the centre]\n(;W[bb])\n(;W[dd]))\n"));
  CHECK(shell.said("RU[Chinese])"));
}

}  // namespace
}  // namespace hayago::test
