#include "gtp/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/words.hpp"

namespace hayago::gtp {
namespace {

using Cause = ClientError::Cause;

constexpr std::size_t kMaxReplyBytes = 1 << 20;
constexpr std::chrono::milliseconds kStopCheckInterval{50};
constexpr std::chrono::milliseconds kExitGrace{500};

// A long search streams reports without end, each of which replaces the one before.
void drop_old_reports(std::string& text) {
  constexpr std::string_view kReport = "\ninfo ";
  const std::size_t last_break = text.rfind('\n');
  if (last_break == std::string::npos || last_break == 0) return;
  const std::size_t last_whole = text.rfind(kReport, last_break - 1);
  if (last_whole == std::string::npos) return;
  const std::size_t first = text.find(kReport);
  text.erase(first, last_whole - first);
}

}  // namespace

Client::Client(const std::string& command, std::function<bool()> should_stop)
    : process_(command), should_stop_(std::move(should_stop)) {}

Client::~Client() {
  if (!idle_) return;
  process_.send("quit\n");
  process_.finish(kExitGrace);
}

Client::Reply Client::ask(std::string_view command, std::chrono::duration<double> timeout) {
  idle_ = false;
  process_.send(std::string(command) + '\n');
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (;;) {
    if (auto reply = take_reply(command)) {
      idle_ = true;
      return *std::move(reply);
    }
    if (should_stop_ && should_stop_()) throw ClientError(Cause::kStopped, "was stopped");
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) {
      throw ClientError(Cause::kTimeout,
                        fmt::format("did not answer '{}' in {:.1f} s", command, timeout.count()));
    }
    if (!process_.receive(received_, std::min(left, kStopCheckInterval))) {
      throw ClientError(Cause::kCrash, fmt::format("{} during '{}'", process_.finish(kExitGrace), command));
    }
  }
}

std::optional<Client::Reply> Client::take_reply(std::string_view command) {
  std::erase(received_, '\r');
  std::size_t start = 0;
  for (std::size_t end = 0; (end = received_.find('\n', start)) != std::string::npos; start = end + 1) {
    if (end == start && !reply_.empty()) {
      received_.erase(0, end + 1);
      skipped_bytes_ = 0;
      const std::string text = std::exchange(reply_, {});
      return Reply{text.front() == '=', std::string(trim(std::string_view(text).substr(1)))};
    }
    // Some engines print a banner or a log on standard output. A reply starts a line with its status.
    if (!reply_.empty() || received_[start] == '=' || received_[start] == '?') {
      reply_.append(received_, start, end + 1 - start);
    } else {
      skipped_bytes_ += end + 1 - start;
    }
  }
  received_.erase(0, start);
  const auto is_too_long = [&] { return skipped_bytes_ + reply_.size() + received_.size() > kMaxReplyBytes; };
  if (is_too_long()) drop_old_reports(reply_);
  if (!is_too_long()) return std::nullopt;
  throw ClientError(Cause::kProtocol, fmt::format("answered '{}' with output that does not end", command));
}

}  // namespace hayago::gtp
