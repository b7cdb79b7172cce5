// Opens the backend that the options ask for.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "engine/options.hpp"
#include "kernels/batch.hpp"
#include "kernels/policy/weights.hpp"

namespace hayago {

// Takes one line for the user, without its newline.
using Notify = std::function<void(std::string_view)>;

// A backend with the weights that it plays by. Players with the same options can share one.
struct LoadedBackend {
  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Weights> weights;
};

// Under `auto`, falls back to the CPU and tells `notify` why; under `cuda`, throws BackendError. A bad
// weights file throws std::runtime_error.
LoadedBackend open_backend(const EngineOptions& options, const Notify& notify);

}  // namespace hayago
