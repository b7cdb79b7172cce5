// The classic shapes, in the upper left corner of an otherwise empty board.
#include "engine/life/solver/solver.hpp"

#include <doctest/doctest.h>

#include <sstream>

#include "engine/go/notation.hpp"

namespace hayago::solve {
namespace {

constexpr int kSize = 19;
constexpr Color kBothSides[] = {Color::kBlack, Color::kWhite};

// Rows are separated by spaces.
Board corner(const std::string& rows, Symmetry symmetry = {}, Color x = Color::kBlack) {
  Board board(kSize);
  std::istringstream stream(rows);
  int row = kSize - 1;
  for (std::string text; stream >> text; --row) {
    for (int column = 0; column < std::ssize(text); ++column) {
      if (text[column] != '.')
        board.set(symmetry({row, column}, kSize), text[column] == 'X' ? x : opponent(x));
    }
  }
  return board;
}

Solution read_out(const Board& board, const std::vector<Point>& marks = {}, std::uint64_t nodes = 400'000) {
  return solve_group(board, choose_group(board, marks), kBothSides, nodes);
}

// "dies B19, lives B19": with Black first, and with White. It also replays the lines.
std::string summary(const std::string& rows, const std::vector<Point>& marks = {}) {
  constexpr const char* kNames[] = {"dies", "ko", "seki", "lives"};
  std::string text;
  for (const Answer& answer : read_out(corner(rows), marks).answers) {
    text += (text.empty() ? "" : ", ") + std::string(kNames[static_cast<int>(answer.fate)]);
    if (!answer.is_sure) text += "?";
    if (!answer.key.is_pass()) text += " " + format_move(answer.key);
    Game game(kSize);
    game.set_up(corner(rows), answer.first);
    for (const PlayedMove played : answer.line) {
      CHECK(played.color == game.to_move());
      game.play(played.color, played.move);
    }
  }
  return text;
}

Point at(std::string_view vertex) { return parse_move(vertex, kSize)->point(); }

TEST_CASE("the vital point decides an unsettled eye shape") {
  CHECK(summary("...OX OOOOX XXXXX") == "dies B19, lives B19");
  CHECK(summary("XO...OX XOO.OOX XXOOOXX .XXXXX.") == "dies D19, lives D19");
  CHECK(summary("...OX ..OOX OOOXX XXXX.").starts_with("dies B19, lives "));
}

TEST_CASE("settled shapes need no move") {
  CHECK(summary("....OX OOOOOX XXXXXX") == "lives, lives");
  CHECK(summary(".O.OX OOOOX XXXXX") == "lives, lives");
  CHECK(summary("..OX ..OX OOOX XXXX") == "dies, dies");
  CHECK(summary(".O.X OOXX XXX.") == "dies, dies");
}

TEST_CASE("the L group is dead") {
  CHECK(summary("...... ...OX. .OOOX. .XXXX. ...... .X....") == "dies, dies");
}

TEST_CASE("on the second line six stones die and eight live") {
  CHECK(summary(". .XXOOOOOOXX ..XXXXXXXX") == "dies, dies");
  CHECK(summary(". .XXOOOOOOOOXX ..XXXXXXXXXX") == "lives, lives");
  const Solution seven = read_out(corner(". .XXOOOOOOOXX ..XXXXXXXXX"));
  CHECK(seven.answers[0].fate == Fate::kDies);
  CHECK(seven.answers[1].fate == Fate::kLives);
}

TEST_CASE("the rectangular six in the corner depends on its outside liberties") {
  CHECK(summary("...OX ...OX OOOOX XXXXX").starts_with("dies B18, lives "));
  CHECK(summary("...O.X ...OXX OOOOX. XXXXX.").starts_with("ko B19, lives "));
  CHECK(summary("...O.X ...O.X OOOOXX XXXXX.") == "lives, lives");
}

TEST_CASE("bent four is a ko while it is empty, and dead once the attacker can choose the time") {
  CHECK(summary("...OX .OOOX OOXXX XXX..").starts_with("ko B19, lives "));
  CHECK(summary("XX.OX XOOOX .OXXX OOX.. XXX..") == "dies, dies");
}

TEST_CASE("seki is told from life with two eyes") {
  CHECK(summary(".XXX.OX OOOOOOX XXXXXXX") == "seki, seki");
  CHECK(summary("XO.X.X.OX XOOOOOOOX XXXXXXXXX") == "seki E19, lives E19");
}

TEST_CASE("a group may live by capturing part of the wall, or by running") {
  CHECK(summary(".OXXX.X OOOOOXX XXXXXX.") == "dies A19, lives F19");
  const Solution open = read_out(corner(". . . . . ...XXX ...XOO ...XXX"), {at("E13")});
  CHECK(open.answers[1].fate == Fate::kLives);
  CHECK(open.answers[1].is_sure);
  CHECK(open.answers[0].fate == Fate::kDies);
}

TEST_CASE("a stone with room to run is never surely dead") {
  std::vector<Solution> solutions{read_out(corner(". . ..O ...X"), {at("C17")}, 20'000)};
  for (const int size : {5, 7}) {
    Board board(size);
    board.set({size / 2, size / 2}, Color::kBlack);
    solutions.push_back(read_out(board, {}, 20'000));
  }
  for (const Solution& solution : solutions) {
    for (const Answer& answer : solution.answers) CHECK((answer.fate == Fate::kLives || !answer.is_sure));
  }
}

TEST_CASE("a kill that leans on the filling of the frame is not sure") {
  // A book problem. Black has to push along the top, further than any closed zone goes.
  const Board board = corner(". . ..XO.O .XXO .O.O ..O");
  const Color first = Color::kBlack;
  const Solution solution =
      solve_group(board, choose_group(board, std::array{at("C17")}), {&first, 1}, 500'000);
  CHECK(solution.doubt == Doubt::kOpen);
  CHECK(solution.answers[0].fate == Fate::kLives);
  CHECK(solution.answers[0].key == Move(at("B18")));
}

TEST_CASE("a repetition on one path is no proof on another") {
  CHECK(summary(".O..OX .XOOOX O.OXXX XOOX XXX", {at("C18")}).starts_with("ko C19, "));
}

TEST_CASE("one mark means the group, and several mean their chains") {
  const std::string tail = ".O.O.OOX OOOOXXXX XXXXX...";
  CHECK(summary(tail, {at("F19")}) == "lives, lives");
  CHECK(summary(tail, {at("F19"), at("G19")}) == "dies E19, lives E19");
}

TEST_CASE("neither the corner nor the colour matters") {
  for (int code = 0; code < Symmetry::kCount; ++code) {
    const Color attacker = kBothSides[code % 2];
    const Board board = corner("...OX ..OOX OOOXX XXXX.", {code}, attacker);
    CHECK(choose_group(board, {}).color == opponent(attacker));
    const Answer answer = read_out(board).answers[code % 2];
    CHECK(answer.fate == Fate::kDies);
    CHECK(answer.key == Move(Symmetry{code}(at("B19"), kSize)));
  }
}

TEST_CASE("a search that runs out of nodes says so") {
  for (const Answer& answer : read_out(corner(". ....OX ....OX .OOOOX .XXXXX"), {}, 50).answers) {
    CHECK_FALSE(answer.is_sure);
    CHECK(answer.nodes < 10'000);
  }
}

TEST_CASE("a group that fits no frame is refused") {
  Board board(kSize);
  for (int step = 0; step < kSize; ++step) board.set({step, step}, Color::kWhite);
  CHECK_THROWS_WITH_AS(read_out(board), doctest::Contains("too large"), ProblemError);
}

}  // namespace
}  // namespace hayago::solve
