// Messages and the progress line, on stderr.
#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace hayago {

// Thread-safe.
class Console {
 public:
  Console();
  ~Console();

  // A line that stays. One that was said before is not repeated.
  void say(std::string_view message);
  // A terminal has the line redrawn in place; a log gets a new one now and then.
  void show_progress(std::string_view line);
  void clear_progress();

 private:
  std::mutex mutex_;
  bool is_terminal_;
  std::chrono::steady_clock::time_point last_logged_;
  std::set<std::string> said_;
};

}  // namespace hayago
