// Handicap stones, and stones that only set up a position.
#include "engine/go/handicap.hpp"

#include <doctest/doctest.h>

#include "engine/go/sgf/sgf.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

int handicap_in(std::string_view sgf) { return read_sgf(sgf).game.handicap(); }

TEST_CASE("handicap stones that a run of White's moves follows are a diagram") {
  Game game(5, 0);
  game.place_handicap(
      std::vector{point_at("C1"), point_at("C2"), point_at("C3"), point_at("C4"), point_at("C5")});
  CHECK(game.handicap() == 5);
  play(game, "w D1 w D2 w D3 w D4 w D5");
  CHECK(format_score(final_score(game, {})) == "B+5");

  CHECK(handicap_in("(;SZ[9]AB[cc][gg];W[ee];W[ec])") == 0);
  CHECK(handicap_in("(;SZ[9]AB[cc][gg];W[ee];B[ec];W[ce])") == 2);
  CHECK(handicap_in("(;SZ[9]HA[2]AB[cc][gg];W[ee];W[ec])") == 2);
}

TEST_CASE("Black's moves in a row are a handicap only if they are spread like one") {
  CHECK(handicap_in("(;SZ[9];B[cc];B[gg];B[cg];W[ee];B[ec])") == 3);
  CHECK(handicap_in("(;SZ[9];B[cc];B[cd];B[ce];W[ee];B[ec])") == 0);
  CHECK(handicap_in("(;SZ[9];B[ba];B[ab])") == 0);
  CHECK(handicap_in("(;SZ[9]AB[da:di]PL[B])") == 0);
  CHECK(handicap_in("(;SZ[9]AB[da:di];B[bb];W[gg])") == 0);
}

TEST_CASE("a game that is under way keeps its handicap when a colour moves twice") {
  Game game(9);
  game.place_handicap(fixed_handicap(9, 3));
  play(game, "A1 B1 A2 B2 A3 B3 A4 B4 A5 B5 A6 w A7");
  CHECK(game.handicap() == 3);
}

}  // namespace
}  // namespace hayago::test
