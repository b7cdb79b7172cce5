#include "tools/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace hayago {
namespace {

constexpr std::chrono::seconds kLogInterval{10};
constexpr const char* kEraseLine = "\r\033[K";

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

// A line that wraps could not be redrawn.
std::size_t usable_columns() {
  winsize window{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return known ? window.ws_col - 1 : std::string::npos;
}

}  // namespace

Console::Console()
    : is_terminal_(isatty(STDERR_FILENO) != 0), last_logged_(std::chrono::steady_clock::now()) {}

Console::~Console() { clear_progress(); }

void Console::say(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  if (said_.emplace(message).second) print((is_terminal_ ? kEraseLine : "") + std::string(message) + '\n');
}

void Console::show_progress(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (is_terminal_) {
    print(kEraseLine + std::string(line.substr(0, usable_columns())));
  } else if (now - last_logged_ >= kLogInterval) {
    print(std::string(line) + '\n');
    last_logged_ = now;
  }
}

void Console::clear_progress() {
  if (is_terminal_) print(kEraseLine);
}

}  // namespace hayago
