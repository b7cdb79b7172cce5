// The streams to a client. Its lines are read ahead, so that a running search can see what waits behind it.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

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

  // Whether GoGui's "# interrupt" has arrived, or the client has hung up. Either holds for every command that
  // was sent before it. An input that ends together with its last line is a script, which wants full answers.
  bool is_interrupted();

 private:
  void read_some(int timeout_milliseconds);
  void take(char character);
  void finish_line();

  int descriptor_;
  std::deque<Line> lines_;
  Line partial_;
  bool is_skipping_ = false;  // The rest of a line that is too long.
  int interrupts_ = 0;        // Among `lines_`.
  std::chrono::steady_clock::time_point last_read_;
  bool has_paused_ = false;  // The input was seen open and silent, well after `last_read_`.
  bool ended_ = false;
};

// Writes whole lines only: Lizzie reads replies and messages from one pipe.
class Output {
 public:
  // Appends to the log file unless its name is empty. Throws std::runtime_error if it cannot be opened.
  Output(int reply_descriptor, int message_descriptor, const std::string& log_file);

  // The lines must be terminated.
  void send(std::string_view lines);
  void send_graphics(std::string_view lines);
  // One line, without its end.
  void message(std::string_view text);
  // A message that also makes the exit status 1.
  void report_failure(std::string_view text);
  bool has_reported_failure() const { return has_reported_failure_; }
  void log_received(std::string_view line) { log('>', line); }
  void log_remark(std::string_view text) { log('!', text); }

  // Whether nobody reads the replies any more.
  bool is_closed();

 private:
  void log(char mark, std::string_view lines);

  int reply_descriptor_;
  int message_descriptor_;
  std::ofstream log_;
  bool closed_ = false;
  bool has_reported_failure_ = false;
};

}  // namespace hayago::gtp
