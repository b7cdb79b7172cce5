// Unbuffered writes to the client, and the time-stamped log.
#include "gtp/output.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <system_error>

#include "engine/base/system.hpp"

namespace hayago::gtp {
namespace {

std::string time_stamp() {
  using std::chrono::system_clock;
  const auto now = system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(system_clock::to_time_t(now)), milliseconds);
}

}  // namespace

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

void Output::log_received(std::string_view line) { log('>', line); }

void Output::log_remark(std::string_view text) { log('!', text); }

bool Output::is_closed() {
  closed_ = closed_ || has_lost_reader(reply_descriptor_);
  return closed_;
}

void Output::log(char mark, std::string_view lines) {
  if (!log_.is_open()) return;
  const std::string stamp = time_stamp();
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    if (!line.empty()) log_ << stamp << ' ' << mark << ' ' << line << '\n';
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  if (log_.flush()) return;
  log_.close();  // A full disk must not cost the game.
  write_all(message_descriptor_, "hayago: cannot write to the log; going on without it\n");
}

}  // namespace hayago::gtp
