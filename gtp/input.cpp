// Polls the descriptor instead of keeping a reader thread: searches call back every few milliseconds anyway.
#include "gtp/input.hpp"

#include <string_view>
#include <utility>

#include "engine/base/system.hpp"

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

}  // namespace hayago::gtp
