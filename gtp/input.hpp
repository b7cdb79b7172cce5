// The client's lines, read ahead so that a running search can see what waits behind it.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>

namespace hayago::gtp {

// Room for a gogui-play_sequence of 10,000 moves.
inline constexpr std::size_t kMaxLineLength = std::size_t{1} << 16;

struct Line {
  std::string text;  // Without its end. Of a line that is too long, the start.
  bool too_long = false;
};

class Input {
 public:
  explicit Input(int descriptor) : descriptor_(descriptor) {}

  // Waits for a line. Returns nothing at the end of the input.
  std::optional<Line> next();

  // Whether `next` would return at once, after waiting up to the time given. This stops an analysis.
  bool is_waiting(int timeout_milliseconds = 0);

  // Whether GoGui's "# interrupt" has arrived. It holds for every command that was sent before it.
  bool is_interrupted();

 private:
  void read_some(int timeout_milliseconds);
  void finish_line();

  int descriptor_;
  std::deque<Line> lines_;
  Line partial_;
  int interrupts_ = 0;  // Among `lines_`.
  bool ended_ = false;
};

}  // namespace hayago::gtp
