// No command writes to a file that it reads.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "engine/base/files.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {

// Throws a UsageError that names the flag which gave `output`.
inline void protect_inputs(std::string_view flag, const std::string& output,
                           const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (!gtp::would_overwrite(output, input)) continue;
    throw UsageError(
        fmt::format("--{} {} would write to the input {}; name another file", flag, output, input));
  }
}

}  // namespace hayago
