// What a loaded record keeps when it is played on, annotated and written.
#include <doctest/doctest.h>

#include "engine/go/sgf/sgf.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

const std::string kRoot = "(;FF[4]GM[1]CA[UTF-8]AP[Hayago]SZ[5]KM[0.5]RU[Korean]PC[Seoul]";
const std::string kRecord =
    kRoot + R"(;B[cc]C[a\]b]LB[aa:x\:y][bb:z](;W[bb]C[main];B[dd];C[end])(;W[dd]XX[private];B[bb])))";

std::string written(const SgfTree& tree) {
  std::string text = write_sgf(tree);
  std::erase(text, '\n');
  return text;
}

TEST_CASE("comments, variations and unknown properties survive") {
  const SgfGame record = read_sgf(kRecord);
  CHECK(written(record_game(record.game, record)) == kRecord);
}

TEST_CASE("the game's moves become the main line of its record") {
  const SgfGame record = read_sgf(kRecord);
  Game game = record.game;
  const auto after_first_move = [&] {
    const std::string text = written(record_game(game, record));
    CHECK(read_sgf(text).game.position() == game.position());
    return text.substr(text.find("[bb:z]") + 6);
  };
  SUBCASE("played on") {
    play(game, "A1");
    CHECK(after_first_move() == "(;W[bb]C[main];B[dd];C[end];W[ae])(;W[dd]XX[private];B[bb]))");
  }
  SUBCASE("taken back") {
    game.undo();
    CHECK(after_first_move() == "(;W[bb]C[main])(;W[dd]XX[private];B[bb]))");
  }
  SUBCASE("along a variation, and off it") {
    game.undo();
    game.undo();
    play(game, "D2 A1");
    CHECK(after_first_move() == "(;W[dd]XX[private](;B[ae])(;B[bb]))(;W[bb]C[main];B[dd];C[end]))");
  }
  SUBCASE("with the turn changed") {
    game.set_to_move(kBlack);
    CHECK(after_first_move() == "(;W[bb]C[main];B[dd];C[end]PL[B])(;W[dd]XX[private];B[bb]))");
  }
}

TEST_CASE("a record is written in the standard's spelling, with the moves before a setup") {
  const SgfGame record = read_sgf("(Sz[5]KO[0.5]RU[Korean]PC[Seoul]PL[X]B[C3]W[tt];AB[aa]W[ee]C[x])");
  CHECK(written(record_game(record.game, record)) == kRoot + ";B[cc];W[];AB[aa]C[x];W[ee])");
  CHECK(record.tree.text(record.nodes.at(0), "AB") == "aa");
}

TEST_CASE("comments and variations can be added to a loaded record") {
  const SgfGame record = read_sgf(kRoot + ";B[cc]C[mine];W[bb])");
  SgfTree tree = record_game(record.game, record);
  tree.add_comment(record.nodes.at(1), "55% [good]");
  tree.add_comment(tree.add_move(record.nodes.at(1), {kWhite, move_at("D2")}, 5), "better");
  CHECK(write_sgf(tree) == kRoot + "\n;B[cc]C[mine\n\n55% [good\\]]\n(;W[bb])\n(;W[dd]C[better]))\n");
}

}  // namespace
}  // namespace hayago::test
