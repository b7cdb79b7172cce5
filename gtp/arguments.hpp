// GTP's syntax: a line into a command and its arguments, and a result into a reply.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/go/game.hpp"

namespace hayago::gtp {

struct Request {
  std::string id;  // Digits, or empty.
  std::string name;
  std::vector<std::string> arguments;
};

// A command's refusal. The message is the text of the `?` reply.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Returns nothing for a line that holds only spaces and a comment.
std::optional<Request> parse_request(std::string_view line);

// A whole reply. Empty lines and trailing spaces in the text are dropped, since they would break clients.
std::string success_reply(std::string_view id, std::string_view text);
std::string failure_reply(std::string_view id, std::string_view text);

// Each reader takes the next argument, and throws Failure if it is missing or malformed.
class Arguments {
 public:
  explicit Arguments(std::span<const std::string> words) : words_(words) {}

  bool empty() const { return words_.empty(); }
  std::size_t size() const { return words_.size(); }
  // The next argument, without taking it; empty if there is none.
  std::string_view peek() const { return empty() ? std::string_view() : words_.front(); }

  const std::string& word(std::string_view expected);
  std::string lower_case_word(std::string_view expected);
  Color color();
  Color color_or(Color fallback);  // Takes the next argument only if it is a colour.
  Move move(BoardSize size);
  bool boolean();
  int integer();  // Beyond the range of an int, the nearest one.
  int count();    // Not negative.
  double number();
  double seconds();  // Not negative.

 private:
  std::span<const std::string> words_;
};

// Throws the Failure "syntax error: expected ...".
[[noreturn]] void throw_syntax_error(std::string_view expected, std::string_view found);

// Throws Failure: "illegal move" for a vertex off the board.
Move parse_vertex(std::string_view text, BoardSize size);

bool is_whole_number(std::string_view text);

// With single spaces between them.
std::string format_moves(std::span<const Move> moves);
std::string format_points(std::span<const Point> points);

}  // namespace hayago::gtp
