// Checks on the messages of exceptions. doctest::Contains would do, but older distributions lack it.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

namespace hayago::test {

// Checks that the call throws an Error with `part` in its message.
template <typename Error, typename Call>
void check_error(std::string_view part, Call call) {
  try {
    call();
    FAIL_CHECK("no error that mentions: ", std::string(part));
  } catch (const Error& error) {
    const std::string message = error.what();
    CHECK_MESSAGE(message.find(part) != std::string::npos, message, " does not mention: ", std::string(part));
  }
}

}  // namespace hayago::test
