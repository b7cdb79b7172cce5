// Polls the descriptor instead of keeping a reader thread: searches call back every few milliseconds anyway.
#include "gtp/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <utility>

namespace hayago::gtp {
namespace {

constexpr int kForever = -1;
constexpr std::size_t kMaxLinesAhead = 4096;  // Beyond these, the pipe holds the client back.

bool is_interrupt(const Line& line) {
  const std::string_view text = line.text;
  return text.substr(0, text.find_last_not_of(" \t") + 1) == "# interrupt";
}

}  // namespace

std::optional<Line> Input::next() {
  while (lines_.empty() && !ended_) read_some(kForever);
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
  return interrupts_ > 0;
}

void Input::read_some(int timeout_milliseconds) {
  pollfd request{descriptor_, POLLIN, 0};
  if (ended_ || poll(&request, 1, timeout_milliseconds) <= 0) return;

  std::array<char, 4096> buffer;
  const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
  if (count <= 0) {
    if (!partial_.text.empty()) finish_line();
    ended_ = true;
    return;
  }
  for (const char character : std::string_view(buffer.data(), count)) {
    if (character == '\n') {
      finish_line();
    } else if (character == '\r') {
      continue;
    } else if (partial_.text.size() < kMaxLineLength) {
      partial_.text += character;
    } else {
      partial_.too_long = true;
    }
  }
}

void Input::finish_line() {
  if (is_interrupt(partial_)) ++interrupts_;
  lines_.push_back(std::exchange(partial_, {}));
}

}  // namespace hayago::gtp
