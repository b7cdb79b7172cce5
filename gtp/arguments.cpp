// Follows sections 2 and 3 of the GTP 2 specification. Arguments are strict: "9x" is not 9, and "nan" is not
// a komi.
#include "gtp/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"

namespace hayago::gtp {
namespace {

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words(1);
  for (const char character : line) {
    if (character == ' ' || character == '\t') {
      if (!words.back().empty()) words.emplace_back();
    } else if (std::iscntrl(static_cast<unsigned char>(character)) == 0) {
      words.back() += character;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// Text always starts after a space on the first line: GoGui drops everything up to the first space.
std::string frame(char status, std::string_view id, std::string_view text) {
  std::string reply(1, status);
  reply += id;
  char separator = ' ';
  for (std::string& line : split(text, '\n')) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (!line.empty()) reply += std::exchange(separator, '\n') + line;
  }
  return reply + "\n\n";
}

constexpr std::size_t kMaxQuotedLength = 40;
constexpr double kMaxSeconds = 1e9;

}  // namespace

std::optional<Request> parse_request(std::string_view line) {
  // It opens command files saved on Windows.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  const std::vector<std::string> words = split_words(line.substr(0, line.find('#')));
  if (words.empty()) return std::nullopt;

  Request request;
  auto word = words.begin();
  if (is_whole_number(*word)) request.id = *word++;
  if (word != words.end()) request.name = *word++;
  request.arguments.assign(word, words.end());
  return request;
}

std::string success_reply(std::string_view id, std::string_view text) { return frame('=', id, text); }
std::string failure_reply(std::string_view id, std::string_view text) { return frame('?', id, text); }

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
  for (const Move move : moves) text += (text.empty() ? "" : " ") + format_move(move);
  return text;
}

std::string format_points(std::span<const Point> points) {
  return format_moves(std::vector<Move>(points.begin(), points.end()));
}

}  // namespace hayago::gtp
