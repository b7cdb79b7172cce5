// Reads arguments strictly: "9x" is not 9, and "nan" is not a komi.
#include "gtp/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>

#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "gtp/framing.hpp"

namespace hayago::gtp {
namespace {

constexpr std::size_t kMaxQuotedLength = 40;
constexpr double kMaxSeconds = 1e9;

}  // namespace

void throw_syntax_error(std::string_view expected, std::string_view found) {
  if (found.empty()) throw Failure(fmt::format("syntax error: expected {}", expected));
  throw Failure(
      fmt::format("syntax error: expected {}, not '{}'", expected, found.substr(0, kMaxQuotedLength)));
}

Move parse_vertex(std::string_view text, BoardSize size) {
  if (const auto move = parse_move(text, size)) return *move;
  if (parse_move(text, kMaxBoardSize)) throw Failure("illegal move");
  throw_syntax_error("a vertex", text);
}

bool is_whole_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

const std::string& Arguments::word(std::string_view expected) {
  if (empty()) throw_syntax_error(expected, "");
  const std::string& first = words_.front();
  words_ = words_.subspan(1);
  return first;
}

std::string Arguments::lower_case_word(std::string_view expected) {
  std::string text = word(expected);
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

Color Arguments::color() {
  const std::string& text = word("a colour");
  if (const auto parsed = parse_color(text)) return *parsed;
  throw_syntax_error("a colour", text);
}

Color Arguments::color_or(Color fallback) { return parse_color(peek()) ? color() : fallback; }

Move Arguments::move(BoardSize size) { return parse_vertex(word("a vertex"), size); }

bool Arguments::boolean() {
  const std::string text = lower_case_word("true or false");
  if (text != "true" && text != "false") throw_syntax_error("true or false", text);
  return text == "true";
}

int Arguments::integer() {
  using Limits = std::numeric_limits<int>;
  const std::string_view text = word("a whole number");
  const bool negative = text.starts_with('-');
  if (!is_whole_number(text.substr(negative ? 1 : 0))) throw_syntax_error("a whole number", text);
  int value = negative ? Limits::min() : Limits::max();  // Stays if the text is out of range.
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

int Arguments::count() {
  if (!is_whole_number(peek())) throw_syntax_error("a whole number, 0 or more", peek());
  return integer();
}

double Arguments::number() {
  const std::string_view text = word("a number");
  if (const auto value = parse_number<double>(text)) return *value;
  throw_syntax_error("a number", text);
}

double Arguments::seconds() {
  const std::string_view text = peek();
  const double value = number();
  if (value < 0) throw_syntax_error("seconds, 0 or more", text);
  return std::min(value, kMaxSeconds);
}

std::string format_moves(std::span<const Move> moves) {
  std::string text;
  for (const Move move : moves) {
    if (!text.empty()) text += ' ';
    text += format_move(move);
  }
  return text;
}

std::string format_points(std::span<const Point> points) {
  return format_moves(std::vector<Move>(points.begin(), points.end()));
}

}  // namespace hayago::gtp
