// Opens the backend that the options ask for, and replaces it if it fails.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/options/options.hpp"
#include "engine/time/time_control.hpp"
#include "kernels/batch.hpp"
#include "kernels/models/weights.hpp"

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

// A player's backend: started in the background, and given up for the CPU where the options allow.
class BackendSource {
 public:
  using Opener = std::function<std::shared_ptr<Backend>()>;

  BackendSource(const EngineOptions& options, Notify notify,
                const std::optional<LoadedBackend>& shared = std::nullopt);
  // `open` runs on another thread.
  BackendSource(Opener open, std::shared_ptr<const Weights> weights, bool may_fall_back, Notify notify);

  const std::shared_ptr<const Weights>& weights() const { return weights_; }
  bool is_ready() const;
  // Whether the backend, and the memory that it takes, belongs to someone else.
  bool is_shared() const { return is_shared_; }

  // Waits for the backend. If it takes more than `patience` seconds, the CPU may stand in for this call.
  std::shared_ptr<Backend> get(double patience = kForever);
  // Moves to the CPU for good, with one line that says why. False if that is not allowed, or has been done.
  bool fall_back(const BackendError& error);

 private:
  const std::shared_ptr<Backend>& cpu();

  std::shared_ptr<const Weights> weights_;
  bool may_fall_back_;
  bool is_shared_ = false;
  bool has_fallen_back_ = false;
  Notify notify_;
  std::shared_future<std::shared_ptr<Backend>> opening_;
  std::shared_ptr<Backend> cpu_;
};

}  // namespace hayago
