// SGF's values: text with its escapes, points and colours.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/board/types.hpp"

namespace hayago::sgf {

// LF, CR LF and a lone CR each end one line.
inline bool ends_line(std::string_view text, std::size_t offset) {
  return text[offset] == '\n' || (text[offset] == '\r' && !text.substr(offset).starts_with("\r\n"));
}

// Bytes that are not UTF-8 are replaced, and control characters other than LF become spaces.
std::string escape(std::string_view text);
std::string unescape(std::string_view value);
// A value from a file as `escape` would have written it, with no soft line breaks and only LF for hard ones.
std::string tidy(std::string value);

// "a:b" as its two halves; anything else as itself twice.
std::pair<std::string_view, std::string_view> halves(std::string_view value);

// Besides SGF's letter pairs, takes the GTP vertices of hand-written files.
std::optional<Move> parse_move_value(std::string_view value, BoardSize size);
// One point, or the rectangle between two. None if the value is neither.
std::vector<Point> parse_points_value(std::string_view value, BoardSize size);
std::string move_value(Move move, BoardSize size);

std::optional<Color> parse_color_value(std::string_view value);

}  // namespace hayago::sgf
