// The engine's side of a GTP connection.
#pragma once

#include "engine/options.hpp"
#include "gtp/input.hpp"
#include "gtp/output.hpp"

namespace hayago::gtp {

// Answers commands until `quit`, the end of the input or a closed output. Throws if the engine cannot play:
// a bad weights file, or a backend that failed with no fallback.
void serve(const EngineOptions& options, Input& input, Output& output);

}  // namespace hayago::gtp
