// A fault in the command line or a config file.
#pragma once

#include <stdexcept>

namespace hayago {

// Ends the program with status 2. The message is one line that names the cause.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hayago
