#include "engine/go/sgf/values.hpp"

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"

namespace hayago::sgf {
namespace {

constexpr int kLargestBoardWithTtPass = 19;

// Nearly all values are, and they need no work.
bool is_plain(std::string_view value) {
  return std::ranges::none_of(
      value, [](unsigned char letter) { return letter < ' ' || letter == ']' || letter == '\\'; });
}

void append_escaped(std::string& value, char letter) {
  if (letter == ']' || letter == '\\') value += '\\';
  value += static_cast<unsigned char>(letter) < ' ' && letter != '\n' ? ' ' : letter;
}

// Calls `visit(letter, was_escaped)` with the text that a value stands for.
void for_each_letter(std::string_view value, auto visit) {
  bool escaped = false;
  for (std::size_t offset = 0; offset < value.size(); ++offset) {
    const bool line_end = ends_line(value, offset);
    if (value[offset] == '\r' && !line_end) continue;
    const bool escapes = !escaped && value[offset] == '\\';
    if (!escapes && !(escaped && line_end)) visit(line_end ? '\n' : value[offset], escaped);
    escaped = escapes;
  }
}

}  // namespace

std::string escape(std::string_view text) {
  std::string value;
  for (const char letter : valid_utf8(text)) append_escaped(value, letter);
  return value;
}

std::string unescape(std::string_view value) {
  if (is_plain(value)) return std::string(value);
  std::string text;
  for_each_letter(value, [&](char letter, bool /*was_escaped*/) { text += letter; });
  return text;
}

std::string tidy(std::string value) {
  if (is_plain(value)) return value;
  std::string result;
  for_each_letter(value, [&](char letter, bool was_escaped) {
    if (was_escaped && letter == ':') result += '\\';  // A bare one parts the halves of a label.
    append_escaped(result, letter);
  });
  return result;
}

std::optional<Move> parse_move_value(std::string_view value, BoardSize size) {
  const std::string_view text = trim(value);
  if (text.empty() || (text == "tt" && size.longer() <= kLargestBoardWithTtPass)) return Move::pass();
  if (text.size() == 2) {
    const Point point{size.height - 1 - (text[1] - 'a'), text[0] - 'a'};
    if (point.is_on(size)) return Move(point);
  }
  return parse_move(text, size);
}

std::vector<Point> parse_points_value(std::string_view value, BoardSize size) {
  const std::size_t colon = value.find(':');
  const Move from = parse_move_value(value.substr(0, colon), size).value_or(Move::pass());
  const Move to =
      parse_move_value(colon == value.npos ? value : value.substr(colon + 1), size).value_or(Move::pass());
  std::vector<Point> points;
  if (from.is_pass() || to.is_pass()) return points;
  const auto [bottom, top] = std::minmax({from.point().row, to.point().row});
  const auto [left, right] = std::minmax({from.point().column, to.point().column});
  for (int row = bottom; row <= top; ++row) {
    for (int column = left; column <= right; ++column) points.push_back({row, column});
  }
  return points;
}

std::string move_value(Move move, BoardSize size) {
  if (move.is_pass()) return "";
  const Point point = move.point();
  return {static_cast<char>('a' + point.column), static_cast<char>('a' + size.height - 1 - point.row)};
}

std::optional<Color> parse_color_value(std::string_view value) {
  const std::string_view text = trim(value);
  if (text == "1" || text == "2") return text == "1" ? Color::kBlack : Color::kWhite;  // FF[1] allowed these.
  return parse_color(text);
}

const SgfProperty* find_property(const SgfTree& tree, std::string_view name) {
  for (SgfTree::Node node = SgfTree::kRoot;; node = tree.children(node).front()) {
    for (const SgfProperty& property : tree.properties(node)) {
      if (property.name == name && !trim(property.value).empty()) return &property;
    }
    if (tree.children(node).empty()) return nullptr;
  }
}

bool is_server_komi(const SgfProperty& property) {
  return property.name == "KO" && property.value.find_first_of("0123456789") != std::string::npos;
}

}  // namespace hayago::sgf
