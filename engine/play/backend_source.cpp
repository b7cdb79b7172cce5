// Opens the backend that the options ask for, and replaces it if it fails.
#include "engine/play/backend_source.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "kernels/backends.hpp"
#include "kernels/network/network.hpp"

namespace hayago {
namespace {

// Longer patience means waiting without a timer, which could overflow.
constexpr double kLongestTimedWait = 3600;

std::shared_ptr<const Weights> weights_for(const EngineOptions& options) {
  auto weights = std::make_shared<Weights>(
      *(options.weights.empty() ? embedded_weights() : load_weights(options.weights)));
  weights->network = options.network.empty() ? embedded_network() : load_network(options.network);
  return weights;
}

BackendSource open_source(const EngineOptions& options, Notify notify,
                          const std::optional<LoadedBackend>& shared) {
  const bool may_fall_back = options.backend == BackendChoice::kAuto;
  const std::shared_ptr<const Weights> weights = shared ? shared->weights : weights_for(options);
  if (shared)
    return {[backend = shared->backend] { return backend; }, weights, may_fall_back, std::move(notify)};
  const auto open = [weights, choice = options.backend, device = options.device] {
    return choice == BackendChoice::kCpu ? make_cpu_backend(*weights) : make_cuda_backend(*weights, device);
  };
  return {open, weights, may_fall_back, std::move(notify)};
}

}  // namespace

LoadedBackend open_backend(const EngineOptions& options, const Notify& notify) {
  BackendSource source(options, notify);
  return {source.get(), source.weights()};
}

BackendSource::BackendSource(const EngineOptions& options, Notify notify,
                             const std::optional<LoadedBackend>& shared)
    : BackendSource(open_source(options, std::move(notify), shared)) {
  is_shared_ = shared.has_value();
}

BackendSource::BackendSource(Opener open, std::shared_ptr<const Weights> weights, bool may_fall_back,
                             Notify notify)
    : weights_(std::move(weights)),
      may_fall_back_(may_fall_back),
      notify_(std::move(notify)),
      opening_(std::async(std::launch::async, std::move(open))) {}

bool BackendSource::is_ready() const {
  return has_fallen_back_ || opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::shared_ptr<Backend> BackendSource::get(double patience) {
  if (has_fallen_back_) return cpu();
  if (may_fall_back_ && patience < kLongestTimedWait &&
      opening_.wait_for(std::chrono::duration<double>(patience)) != std::future_status::ready) {
    return cpu();
  }
  try {
    return opening_.get();
  } catch (const BackendError& error) {
    if (!fall_back(error)) throw;
    return cpu();
  }
}

bool BackendSource::fall_back(const BackendError& error) {
  if (!may_fall_back_ || has_fallen_back_) return false;
  has_fallen_back_ = true;
  if (notify_) notify_(fmt::format("using the CPU: {}", error.what()));
  return true;
}

const std::shared_ptr<Backend>& BackendSource::cpu() {
  if (!cpu_) cpu_ = make_cpu_backend(*weights_);
  return cpu_;
}

}  // namespace hayago
