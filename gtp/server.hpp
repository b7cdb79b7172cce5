// The engine's side of a GTP connection.
#pragma once

#include <optional>

#include "engine/play/options.hpp"
#include "engine/search/evaluator.hpp"
#include "gtp/streams.hpp"

namespace hayago::gtp {

// Answers commands until `quit`, the end of the input or a closed output. Throws if the engine cannot play:
// a bad weights file, or a backend that does not start and has no fallback. A later failure is reported to
// `output` and costs only its command, so the game can still be saved. A backend is opened unless one is
// given.
void serve(const EngineOptions& options, Input& input, Output& output,
           const std::optional<LoadedBackend>& backend = std::nullopt);

}  // namespace hayago::gtp
