#include "tools/cli/console.hpp"

#include <cstdio>

#include "engine/base/system.hpp"

namespace hayago {
namespace {

constexpr std::chrono::seconds kLogInterval{10};
constexpr const char* kEraseLine = "\r\033[K";

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Console::Console()
    : is_terminal_(is_terminal(kStandardError)), last_logged_(std::chrono::steady_clock::now()) {}

Console::~Console() { clear_progress(); }

void Console::say(std::string_view message) {
  const std::scoped_lock lock(mutex_);
  if (said_.emplace(message).second) print((is_terminal_ ? kEraseLine : "") + std::string(message) + '\n');
}

void Console::show_progress(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (is_terminal_) {
    const int columns = terminal_columns(kStandardError);  // A line that wraps could not be redrawn.
    print(kEraseLine + std::string(columns > 0 ? line.substr(0, columns - 1) : line));
  } else if (now - last_logged_ >= kLogInterval) {
    print(std::string(line) + '\n');
    last_logged_ = now;
  }
}

void Console::clear_progress() {
  if (is_terminal_) print(kEraseLine);
}

}  // namespace hayago
