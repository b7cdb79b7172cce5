// GTP's framing: a line into a command, and a result into a reply.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hayago::gtp {

struct Request {
  std::string id;  // Digits, or empty.
  std::string name;
  std::vector<std::string> arguments;
};

// A command's refusal. The message is the text of the `?` reply.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Returns nothing for a line that holds only spaces and a comment.
std::optional<Request> parse_request(std::string_view line);

// A whole reply. Empty lines and trailing spaces in the text are dropped, since they would break clients.
std::string success_reply(std::string_view id, std::string_view text);
std::string failure_reply(std::string_view id, std::string_view text);

}  // namespace hayago::gtp
