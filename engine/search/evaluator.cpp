#include "engine/search/evaluator.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/model/files.hpp"
#include "kernels/backends.hpp"

namespace hayago {
namespace {

// Longer patience means waiting without a timer, which could overflow.
constexpr double kLongestTimedWait = 3600;
constexpr double kMultiplyAddsOnSlowCpu = 3e10;  // A second.
constexpr double kTimingLearningRate = 0.2;

std::shared_ptr<const Weights> weights_for(const EvaluatorOptions& options) {
  auto weights = std::make_shared<Weights>(
      *(options.weights.empty() ? embedded_weights() : load_weights(options.weights)));
  weights->network = options.network.empty() ? embedded_network() : load_network(options.network);
  return weights;
}

Devices open_devices(const EvaluatorOptions& options, const Weights& weights) {
  if (options.backend == BackendChoice::kCpu) return {make_cpu_backend(weights)};
  std::vector<int> numbers = options.devices;
  if (numbers.empty()) {
    numbers.resize(std::max(count_cuda_devices(), 1));  // Opening a card that is not there says why.
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  Devices devices;
  for (const int number : numbers) devices.push_back(make_cuda_backend(weights, number));
  return devices;
}

double guess_seconds_per_point(const Weights& weights) {
  if (!weights.network) return 0;
  double multiply_adds = 0;
  for (const Convolution& layer : weights.network->layers)
    multiply_adds += static_cast<double>(layer.weights.size());
  return multiply_adds / kMultiplyAddsOnSlowCpu;
}

}  // namespace

Evaluator::Evaluator(const EvaluatorOptions& options, Notify notify,
                     const std::optional<LoadedBackend>& given)
    : Evaluator(options, given ? given->weights : weights_for(options), std::move(notify),
                given ? given->backend : nullptr) {}

Evaluator::Evaluator(const EvaluatorOptions& options, std::shared_ptr<const Weights> weights, Notify notify,
                     std::shared_ptr<Backend> given)
    : Evaluator([=] { return given ? Devices{given} : open_devices(options, *weights); }, weights,
                options.backend == BackendChoice::kAuto, std::move(notify)) {
  if (given) opening_.wait();
}

Evaluator::Evaluator(Opener open, std::shared_ptr<const Weights> weights, bool may_fall_back, Notify notify)
    : weights_(std::move(weights)),
      may_fall_back_(may_fall_back),
      notify_(std::move(notify)),
      cpu_seconds_per_point_(guess_seconds_per_point(*weights_)),
      opening_(std::async(std::launch::async, std::move(open))) {}

bool Evaluator::is_ready() const {
  return has_fallen_back_ || opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

const Devices& Evaluator::devices(double patience) {
  if (has_fallen_back_) return cpu();
  if (may_fall_back_ && patience < kLongestTimedWait &&
      opening_.wait_for(std::chrono::duration<double>(patience)) != std::future_status::ready) {
    return cpu();
  }
  try {
    return opening_.get();
  } catch (const BackendError& error) {
    if (!fall_back({}, error)) throw;
    return cpu();
  }
}

bool Evaluator::fall_back(const Devices& failed, const BackendError& error) {
  if (!may_fall_back_ || &failed == &cpu_) return false;
  if (!has_fallen_back_.exchange(true) && notify_) notify_(fmt::format("using the CPU: {}", error.what()));
  return true;
}

double Evaluator::network_seconds(int board_size, double patience) {
  const BackendLimits& limits = info(patience).limits;
  return limits.works_in_wait ? cpu_seconds_per_point_ * board_size * board_size
                              : limits.seconds_per_position(board_size) * limits.resident_positions;
}

void Evaluator::note_cpu_network_seconds(int board_size, double seconds) {
  cpu_seconds_per_point_ =
      std::lerp(cpu_seconds_per_point_.load(), seconds / (board_size * board_size), kTimingLearningRate);
}

const Devices& Evaluator::cpu() {
  std::call_once(cpu_made_, [this] { cpu_ = {make_cpu_backend(*weights_)}; });
  return cpu_;
}

}  // namespace hayago
