// Points, colours, scores and boards as text.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/go/board.hpp"

namespace hayago {

// GTP vertices: "D4", with no column I, and "pass". Parsing takes either case and refuses points off the
// board.
std::string format_point(Point point);
std::string format_move(Move move);
std::optional<Move> parse_move(std::string_view text, BoardSize size);

// "13x9", with the width first. Parsing also takes one number for a square, and refuses unsupported sizes.
std::string format_size(BoardSize size);
std::optional<BoardSize> parse_size(std::string_view text, char separator = 'x');

// For nlohmann::json: a square is stored as a number, and a rectangle as "13x9".
template <class Json>
void to_json(Json& json, const BoardSize& size) {
  json = size.is_square() ? Json(size.width) : Json(format_size(size));
}
template <class Json>
void from_json(const Json& json, BoardSize& size) {
  const auto parsed = parse_size(json.is_string() ? json.template get<std::string>() : json.dump());
  if (!parsed) throw std::runtime_error("the board size " + json.dump() + " is out of range");
  size = *parsed;
}

std::string_view color_name(Color color);  // "black" or "white".
char color_letter(Color color);            // 'B' or 'W'.
std::optional<Color> parse_color(std::string_view text);

// Black's lead as "B+3.5", "W+7" or "0".
std::string format_score(double black_lead);

// X for Black, O for White and coordinates all round; the last move is in brackets. There is no trailing
// space, empty line or final newline.
std::string format_diagram(const Board& board, Move last_move = Move::pass());

}  // namespace hayago
