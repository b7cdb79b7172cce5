// SGF's values: text with its escapes, points and colours, and the properties that describe a game.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/go/sgf/sgf.hpp"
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

// Besides SGF's letter pairs, takes the GTP vertices of hand-written files.
std::optional<Move> parse_move_value(std::string_view value, BoardSize size);
// One point, or the rectangle between two. None if the value is neither.
std::vector<Point> parse_points_value(std::string_view value, BoardSize size);
std::string move_value(Move move, BoardSize size);

std::optional<Color> parse_color_value(std::string_view value);

// Hayago's own AP. Its komi is always in points.
inline constexpr std::string_view kApplication = "Hayago";

// The main line's first that is not blank, or null. Merged records keep their game information below the
// root.
const SgfProperty* find_property(const SgfTree& tree, std::string_view name);

// Whether it is the komi of Cyberoro and Sina. In SGF proper, KO marks a move and has no value.
bool is_server_komi(const SgfProperty& property);

// The SGF property behind each field of GameInfo.
inline constexpr auto kInfoProperties = std::to_array<std::pair<std::string_view, std::string GameInfo::*>>({
    {"PB", &GameInfo::black_name},
    {"PW", &GameInfo::white_name},
    {"BR", &GameInfo::black_rank},
    {"WR", &GameInfo::white_rank},
    {"RE", &GameInfo::result},
    {"DT", &GameInfo::date},
    {"EV", &GameInfo::event},
    {"C", &GameInfo::comment},
});

}  // namespace hayago::sgf
