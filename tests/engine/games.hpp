// Games and points written as text.
#pragma once

#include <set>
#include <sstream>
#include <string>

#include "engine/go/notation.hpp"
#include "engine/go/scoring.hpp"
#include "tests/support/diagram.hpp"

namespace hayago::test {

inline constexpr Color kBlack = Color::kBlack;
inline constexpr Color kWhite = Color::kWhite;

inline Move move_at(std::string_view vertex) { return parse_move(vertex, kMaxBoardSize).value(); }
inline Point point_at(std::string_view vertex) { return move_at(vertex).point(); }

// "D4 pass w C3": the colours alternate, unless one is named.
inline void play(Game& game, const std::string& moves) {
  std::istringstream words(moves);
  for (std::string word; words >> word;) {
    if (const std::optional<Color> color = parse_color(word)) {
      game.set_to_move(*color);
    } else {
      game.play(game.to_move(), move_at(word));
    }
  }
}

inline Game game_from(std::string_view diagram, double komi = kDefaultKomi,
                      RuleSet rules = RuleSet::kChinese) {
  const Board board = parse_diagram(diagram);
  Game game(board.size(), komi, Rules::of(rules));
  game.set_up(board, kBlack);
  return game;
}

// In alphabetical order.
inline std::string vertices(const std::vector<Point>& points) {
  std::multiset<std::string> names;
  for (const Point each : points) names.insert(format_point(each));
  std::string text;
  for (const std::string& name : names) text.append(text.empty() ? "" : " ").append(name);
  return text;
}

inline std::string vertices(const Board& board, const PointSet& set) {
  std::vector<Point> points = board.points();
  std::erase_if(points, [&](Point each) { return !set.contains(each); });
  return vertices(points);
}

// White's chain and Black's three stones share A1 and E1.
inline constexpr std::string_view kSeki = R"(
  . . . . . . .
  . . . . . . .
  . . . . . . .
  . . . . . . .
  X X X X X X X
  O O O O O O X
  . X X X . O X)";

// Nothing is left to play. The stones on B8 and H2 are dead; Black's area is 45 and White's 36.
inline constexpr std::string_view kFinished = R"(
  . . . . X O . . .
  . O X . X O . O .
  . X . X X O . . .
  . . X . X O O O O
  X X X X X O . . .
  . . . . X O . O .
  . X . X X O O O O
  . . X . X O . X .
  . . . . X O . O .)";

}  // namespace hayago::test
