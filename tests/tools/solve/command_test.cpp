// `hayago solve` from its arguments to its output.
#include <doctest/doctest.h>

#include <iostream>
#include <sstream>

#include "engine/go/sgf/sgf.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {
namespace {

using doctest::Contains;

// White's straight three in the upper left corner, and Black's in the lower right.
const std::string kUpper = "AW[da][ab:db]AB[ea:ec][ac:dc]";
const std::string kLower = "AB[fi][fh:ih]AW[eg:ei][fg:ig]";

struct Run {
  explicit Run(const std::string& sgf, Arguments arguments = {}) {
    const test::TemporaryFolder folder;
    arguments.insert(arguments.end(), {folder.write("p.sgf", sgf).string(), "--nodes", "5000"});
    std::ostringstream captured;
    std::streambuf* const original = std::cout.rdbuf(captured.rdbuf());
    status = run_solve(arguments);
    std::cout.rdbuf(original);
    output = captured.str().c_str();
  }

  int status;
  doctest::String output;
};

TEST_CASE("an unmarked problem names the group that it took, and its solution is not played") {
  const Run run("(;SZ[9]" + kUpper + ";B[ba]TR[ea];W[ba])");
  CHECK(run.status == 0);
  CHECK(run.output == Contains("p.sgf: White's group A8 B8 C8 D8 D9 (a guess"));
  CHECK(run.output == Contains("\n  Black first: it dies. Key move B9. Line: B B9.\n"));
  CHECK(run.output == Contains("\n  White first: it lives. Key move B9. Line: W B9.\n"));
}

TEST_CASE("any mark picks the group, and the flag overrules it") {
  for (const char* mark : {"MA[gh]", "TR[gh][aa]", "SQ[fh:ih]", "CR[gh]", "CR[da]TR[gh]"}) {
    CHECK(Run("(;SZ[9]" + kUpper + kLower + mark + ")").output == Contains("Black's group F1 F2 G2 H2 J2\n"));
  }
  CHECK(Run("(;SZ[9]" + kUpper + kLower + "MA[gh])", {"--group", "d9"}).output ==
        Contains("White's group A8"));
}

TEST_CASE("a game stands at its last mark, or at the move that is asked for") {
  const std::string game =
      "(;SZ[9]AB[ea:ec][ac:dc];W[da];B[];W[ab];B[];W[bb];B[];W[cb];B[];W[db]TR[db];B[ba])";
  CHECK(Run(game).output == Contains("White first: it lives. Key move B9."));
  CHECK(Run(game, {"--group", "D9"}).output == Contains("White first: it dies."));
  CHECK(Run(game, {"--group", "D9", "--move", "9"}).output == Contains("White first: it lives."));
  CHECK(Run(game, {"--move", "11", "--json"}).output ==
        Contains("there is no move 11: the main line has 10"));
}

TEST_CASE("a collection gives a line of JSON for each problem, and goes on after a bad one") {
  const Run run("(;SZ[9]AB[zz])(;SZ[9]" + kLower + ")", {"--json", "--first", "w"});
  CHECK(run.status == 1);
  CHECK(run.output == Contains(R"("problem":1,"error":"line 1: AB[zz] is not a point)"));
  CHECK(run.output == Contains(R"("problem":2,"group":{"color":"black","stones":["F1",)"));
  CHECK(run.output ==
        Contains(R"("answers":[{"first":"white","result":"dies","sure":true,"key_move":"H1",)"));
}

TEST_CASE("a move that is tried gets its refutation, on a diagram too") {
  const std::string problem = "(;SZ[9]" + kUpper + "TR[da])";
  const Run wrong(problem, {"--try", "A9", "--diagram"});
  CHECK(wrong.output == Contains("  Black first: it dies. Key move B9."));
  CHECK(wrong.output == Contains("  Black's try at A9 fails: it lives. Line: B A9, W B9"));
  CHECK(wrong.output == Contains("        A  B  C  D  E  F\n     9  1  2  .  O  X  .\n"));
  CHECK(Run(problem, {"--try", "b9"}).output == Contains("Black's try at B9 does as well: it dies."));
  CHECK(Run(problem, {"--try", "B9,pass,A9,pass,C9"}).output == Contains("does as well: it dies."));
  CHECK(Run(problem, {"--try", "A9", "--first", "white"}).output ==
        Contains("White's try at A9 fails: it dies."));
  CHECK(Run(problem, {"--try", "A9", "--json"}).output == Contains(R"("works":false)"));
  CHECK(Run(problem, {"--try", "D9", "--json"}).output == Contains("black cannot play D9"));
  CHECK(Run(problem, {"--try", "T19"}).status == 1);
  CHECK_THROWS_AS(run_solve({"p.sgf", "--try", "B9,"}), UsageError);
}

TEST_CASE("a folder is solved, and its lines replace no file but their own") {
  const test::TemporaryFolder folder;
  const std::string mine = folder.write("mine.sgf", "(;SZ[9]" + kLower + ")").string();
  const std::string lines = (folder.path() / "lines.sgf").string();
  for (int run = 0; run < 2; ++run)
    CHECK(Run("(;SZ[9]" + kUpper + ")", {folder.path().string(), "--sgf", lines}).status == 0);
  std::vector<std::string> comments;
  const auto visit = [&](const SgfGame& record) {
    for (const SgfTree::Node node : record.tree.children(SgfTree::kRoot))
      comments.push_back(record.tree.text(node, "C"));
  };
  read_sgf_collection(read_sgf_file(lines), visit, [](const SgfError& error) { FAIL(error.what()); });
  REQUIRE(comments.size() == 4);
  CHECK(comments[1] == "White first: it dies. Key move H1.");
  CHECK_THROWS(run_solve({lines, "--sgf", mine}));
}

TEST_CASE("a question that makes no sense gets its cause") {
  const std::string problem = "(;SZ[9]" + kUpper;
  CHECK(Run("(;SZ[9])", {"--json"}).output == Contains("the board is empty"));
  CHECK(Run("no record", {"--json"}).output == Contains("no SGF game was found"));
  CHECK(Run(problem + "MA[da][ea])", {"--json"}).output == Contains("both colours are marked"));
  CHECK(Run(problem + ")", {"--json", "--group", "A1"}).output == Contains("there is no stone at A1"));
  CHECK(Run(problem + ")", {"--json", "--group", "T19"}).output == Contains("not a point of a 9x9 board"));
  CHECK_THROWS_AS(run_solve({}), UsageError);
  CHECK_THROWS_AS(run_solve({"p.sgf", "--group", "pass"}), UsageError);
  CHECK_THROWS_AS(run_solve({"p.sgf", "--first", "green"}), UsageError);
}

}  // namespace
}  // namespace hayago
