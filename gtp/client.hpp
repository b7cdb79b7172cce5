// The controller's side of GTP: drives another engine as a child process.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/base/process.hpp"

namespace hayago::gtp {

// The engine is of no more use. The message has no subject: "exited with status 1 during 'genmove b'".
struct ClientError : std::runtime_error {
  enum class Cause : std::uint8_t { kCrash, kTimeout, kProtocol, kStopped };

  ClientError(Cause why, const std::string& message) : std::runtime_error(message), cause(why) {}

  Cause cause;
};

class Client {
 public:
  struct Reply {
    bool success = false;
    std::string text;  // Without the status, and without space around it.
  };

  // `should_stop` is polled during every wait for a reply, and ends it.
  explicit Client(const std::string& command, std::function<bool()> should_stop = {});
  ~Client();

  // Throws ClientError.
  Reply ask(std::string_view command, std::chrono::duration<double> timeout);

 private:
  std::optional<Reply> take_reply(std::string_view command);

  ChildProcess process_;
  std::function<bool()> should_stop_;
  // Each line is looked at once, since a search may stream thousands.
  std::string received_;  // What has not been looked at.
  std::string reply_;     // The whole lines of the reply so far.
  std::size_t skipped_bytes_ = 0;
  bool idle_ = true;
};

}  // namespace hayago::gtp
