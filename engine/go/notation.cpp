#include "engine/go/notation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <vector>

#include "engine/base/words.hpp"

namespace hayago {
namespace {

constexpr std::string_view kColumns = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

char symbol(std::optional<Color> stone) {
  if (!stone) return '.';
  return *stone == Color::kBlack ? 'X' : 'O';
}

}  // namespace

std::string format_point(Point point) {
  return fmt::format("{}{}", kColumns.at(point.column), point.row + 1);
}

std::string format_move(Move move) { return move.is_pass() ? "pass" : format_point(move.point()); }

std::optional<Move> parse_move(std::string_view text, BoardSize size) {
  if (same_word(text, "pass")) return Move::pass();
  if (text.empty()) return std::nullopt;
  const std::size_t column =
      kColumns.substr(0, size.width)
          .find(static_cast<char>(std::toupper(static_cast<unsigned char>(text.front()))));
  const std::optional<int> line = parse_in_range(text.substr(1), 1, int{size.height});
  if (column == std::string_view::npos || !line) return std::nullopt;
  return Move(Point{*line - 1, static_cast<int>(column)});
}

std::string format_size(BoardSize size) { return fmt::format("{}x{}", size.width, size.height); }

std::optional<BoardSize> parse_size(std::string_view text, char separator) {
  const std::size_t split = text.find(separator);
  const auto length = [](std::string_view part) { return parse_number<int>(trim(part)).value_or(0); };
  const BoardSize size(length(text.substr(0, split)),
                       length(split == text.npos ? text : text.substr(split + 1)));
  return size.is_supported() ? std::optional(size) : std::nullopt;
}

std::string_view color_name(Color color) { return color == Color::kBlack ? "black" : "white"; }

char color_letter(Color color) { return color == Color::kBlack ? 'B' : 'W'; }

std::optional<Color> parse_color(std::string_view text) {
  if (same_word(text, "b") || same_word(text, "black")) return Color::kBlack;
  if (same_word(text, "w") || same_word(text, "white")) return Color::kWhite;
  return std::nullopt;
}

std::string format_score(double black_lead) {
  if (black_lead == 0) return "0";
  // Ten digits hide the rounding error of a komi such as 6.1.
  return fmt::format("{}+{:.10g}", black_lead > 0 ? 'B' : 'W', std::abs(black_lead));
}

std::string format_diagram(const Board& board, Move last_move) {
  const std::string letters = fmt::format("   {}", fmt::join(kColumns.substr(0, board.size().width), " "));
  std::string text = letters + '\n';
  for (int row = board.size().height - 1; row >= 0; --row) {
    std::string stones(2 * board.size().width + 1, ' ');
    for (int column = 0; column < board.size().width; ++column) {
      const int place = 2 * column + 1;
      stones[place] = symbol(board.at({row, column}));
      if (Move(Point{row, column}) != last_move) continue;
      stones[place - 1] = '(';
      stones[place + 1] = ')';
    }
    text += fmt::format("{0:2}{1}{0}\n", row + 1, stones);
  }
  return text + letters;
}

}  // namespace hayago
