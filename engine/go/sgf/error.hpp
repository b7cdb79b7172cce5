// A record that cannot be read.
#pragma once

#include <stdexcept>

namespace hayago {

// The message is one line with the cause and, where there is one, the place: "line 3: ...".
class SgfError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hayago
