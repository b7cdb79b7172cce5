// Everything that the engine writes: replies, messages for the user, and the log of both.
#pragma once

#include <fstream>
#include <string>
#include <string_view>

namespace hayago::gtp {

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
  void log_received(std::string_view line);
  void log_remark(std::string_view text);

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
