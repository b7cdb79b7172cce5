// Polls the descriptor instead of keeping a reader thread: searches call back every few milliseconds anyway.
#include "gtp/streams.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "engine/base/system.hpp"
#include "engine/base/words.hpp"

namespace hayago::gtp {
namespace {

constexpr int kNoTimeout = -1;
constexpr std::size_t kMaxLinesAhead = 4096;  // Beyond these, the pipe holds the client back.
// The end of a script follows its last line sooner than this, even over ssh.
constexpr std::chrono::milliseconds kShortestPause{200};

bool is_interrupt(const Line& line) {
  const std::string_view text = line.text;
  return text.substr(0, text.find_last_not_of(" \t") + 1) == "# interrupt";
}

std::string time_stamp() {
  using std::chrono::system_clock;
  const auto now = system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(system_clock::to_time_t(now)), milliseconds);
}

}  // namespace

std::optional<Line> Input::next() {
  while (lines_.empty() && !ended_) read_some(kNoTimeout);
  if (lines_.empty()) return std::nullopt;
  Line line = std::move(lines_.front());
  lines_.pop_front();
  if (is_interrupt(line)) --interrupts_;
  return line;
}

bool Input::is_waiting(int timeout_milliseconds) {
  if (lines_.empty()) read_some(timeout_milliseconds);
  return !lines_.empty() || ended_;
}

bool Input::is_interrupted() {
  if (lines_.size() < kMaxLinesAhead) read_some(0);
  return interrupts_ > 0 || (ended_ && has_paused_);
}

void Input::read_some(int timeout_milliseconds) {
  if (ended_) return;
  const auto now = std::chrono::steady_clock::now();
  if (!await_input(descriptor_, timeout_milliseconds)) {
    has_paused_ = partial_.text.empty() && now - last_read_ >= kShortestPause;
    return;
  }

  std::string text;
  if (!read_more(descriptor_, text)) {
    if (!partial_.text.empty()) finish_line();
    ended_ = true;
    return;
  }
  if (text.empty()) return;
  last_read_ = std::chrono::steady_clock::now();
  has_paused_ = false;
  for (const char character : text) take(character);
}

void Input::take(char character) {
  if (character == '\r') return;
  if (is_skipping_) {
    is_skipping_ = character != '\n';
  } else if (character == '\n') {
    finish_line();
  } else if (partial_.text.size() < kMaxLineLength) {
    partial_.text += character;
  } else {  // Its end may never come.
    partial_.too_long = is_skipping_ = true;
    finish_line();
  }
}

void Input::finish_line() {
  if (is_interrupt(partial_)) ++interrupts_;
  lines_.push_back(std::exchange(partial_, {}));
}

Output::Output(int reply_descriptor, int message_descriptor, const std::string& log_file)
    : reply_descriptor_(reply_descriptor), message_descriptor_(message_descriptor) {
  if (log_file.empty()) return;
  log_.open(log_file, std::ios::app);
  if (!log_) throw std::system_error(errno, std::generic_category(), "cannot open the log " + log_file);
}

void Output::send(std::string_view lines) {
  log('<', lines);
  if (closed_ || write_all(reply_descriptor_, lines)) return;
  const std::error_code error(errno, std::generic_category());
  closed_ = true;
  if (error != std::errc::broken_pipe && error != std::errc::connection_reset) {
    report_failure("cannot write the replies: " + error.message());
  }
}

void Output::send_graphics(std::string_view lines) { write_all(message_descriptor_, lines); }

void Output::message(std::string_view text) {
  log('!', text);
  // The prefix keeps Lizzie from taking a message for a reply.
  write_all(message_descriptor_, fmt::format("hayago: {}\n", text));
}

void Output::report_failure(std::string_view text) {
  has_reported_failure_ = true;
  message(text);
}

bool Output::is_closed() {
  closed_ = closed_ || has_lost_reader(reply_descriptor_);
  return closed_;
}

void Output::log(char mark, std::string_view lines) {
  if (!log_.is_open()) return;
  const std::string stamp = time_stamp();
  for (const std::string& line : split(lines, '\n')) {
    if (!line.empty()) log_ << stamp << ' ' << mark << ' ' << line << '\n';
  }
  if (log_.flush()) return;
  log_.close();  // A full disk must not cost the game.
  write_all(message_descriptor_, "hayago: cannot write to the log; going on without it\n");
}

}  // namespace hayago::gtp
