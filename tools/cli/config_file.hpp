// Engine options in a file: lines of `name = value`, with comments after `#`.
#pragma once

#include <string>

#include "engine/play/options.hpp"

namespace hayago {

// Throws a UsageError that names the file, the line and the fault, and then leaves the options as they were.
void read_config_file(const std::string& file, EngineOptions& options);

}  // namespace hayago
