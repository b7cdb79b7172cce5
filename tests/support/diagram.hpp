// Boards written as text.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "engine/go/notation.hpp"

namespace hayago {

// Reads a line of X, O and dots for each row, top row first. Spaces and empty lines are skipped. Throws
// std::invalid_argument for other characters, or if the rows differ in length.
inline Board parse_diagram(std::string_view text) {
  std::vector<std::string> rows(1);
  for (const char letter : text) {
    if (letter == 'X' || letter == 'O' || letter == '.') {
      rows.back() += letter;
    } else if (letter == '\n') {
      rows.emplace_back();
    } else if (letter != ' ') {
      throw std::invalid_argument(fmt::format("a diagram cannot hold '{}'", letter));
    }
  }
  std::erase(rows, "");
  std::ranges::reverse(rows);
  Board board({rows.empty() ? 0 : static_cast<int>(rows.front().size()), static_cast<int>(rows.size())});
  for (const Point point : board.points()) {
    if (rows[point.row].size() != rows.front().size())
      throw std::invalid_argument("the diagram's rows differ in length");
    const char letter = rows[point.row][point.column];
    if (letter != '.') board.set(point, letter == 'X' ? Color::kBlack : Color::kWhite);
  }
  return board;
}

}  // namespace hayago
