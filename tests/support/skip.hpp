// Skipping a test that needs something this machine lacks.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace hayago::test {

// Prints the reason and makes ctest list the run as skipped, unless something fails. The test case then
// returns: `if (!found) return test::skip("GNU Go is not installed");`.
void skip(std::string_view reason);

// A subfolder of the outside suites that HAYAGO_SUITES names. Calls `skip` if the variable is not set.
std::optional<std::filesystem::path> outside_suite(std::string_view name);

}  // namespace hayago::test
