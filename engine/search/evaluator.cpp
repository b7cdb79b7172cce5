#include "engine/search/evaluator.hpp"

#include <fmt/format.h>

#include <chrono>
#include <numeric>
#include <utility>

#include "engine/model/model.hpp"
#include "kernels/backends.hpp"

namespace hayago {
namespace {

// Beyond this, a wait has no timer, which could overflow.
constexpr double kLongestTimedWait = 3600;

std::shared_ptr<const Weights> weights_for(const EvaluatorOptions& options) {
  auto weights = std::make_shared<Weights>(
      *(options.weights.empty() ? embedded_weights() : load_weights(options.weights)));
  if (options.network.empty())
    weights->network = embedded_network();
  else
    load_network(options.network, *weights);
  return weights;
}

std::unique_ptr<Model> model_of_network(const Weights& weights) {
  if (weights.outside) return make_outside_model(*weights.outside);
  return weights.network ? make_network_model(*weights.network) : nullptr;
}

Devices open_devices(const EvaluatorOptions& options, const Weights& weights) {
  if (options.backend == BackendChoice::kCpu) return {make_cpu_backend(weights, options.network_kernel)};
  std::vector<int> numbers = options.devices;
  if (numbers.empty()) {
    numbers.resize(std::max(count_cuda_devices(), 1));  // Opening a card that is not there says why.
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  Devices devices;
  for (const int number : numbers)
    devices.push_back(make_cuda_backend(weights, number, options.network_kernel));
  return devices;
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
  // A config file may have chosen it long ago.
  if (const auto& outside = weights_->outside; outside && !options.network.empty())
    notify_once(fmt::format("using the network {} in {}", outside->name, options.network));
}

Evaluator::Evaluator(Opener open, std::shared_ptr<const Weights> weights, bool may_fall_back, Notify notify)
    : weights_(std::move(weights)),
      patterns_(make_pattern_model(weights_)),
      network_(model_of_network(*weights_)),
      may_fall_back_(may_fall_back),
      notify_(std::move(notify)),
      opening_(std::async(std::launch::async, std::move(open))) {}

const Model& Evaluator::model_for(PriorSource source, BoardSize size) const {
  if (!network_) return *patterns_;
  const bool wants_network = source == PriorSource::kAuto ? size.side() >= network_->traits().least_side
                                                          : source == PriorSource::kNetwork;
  return wants_network ? *network_ : *patterns_;
}

void Evaluator::notify_once(const std::string& message) {
  const std::scoped_lock lock(notices_mutex_);
  if (notices_.insert(message).second && notify_) notify_(message);
}

bool Evaluator::is_ready() const {
  return has_fallen_back_ || opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void Evaluator::await_devices(double seconds) {
  // The CPU would take longer to make an outside network ready than a card does.
  cpu_stands_in_ = may_fall_back_ && !weights_->outside && seconds < kLongestTimedWait &&
                   opening_.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready;
  devices();
}

const Devices& Evaluator::devices() {
  if (has_fallen_back_ || (cpu_stands_in_ && !is_ready())) return cpu();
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

bool Evaluator::play_out(std::span<Cargo> cargoes, bool collect_ownership) {
  if (cargoes.empty()) return true;
  const PlayoutShape shape{.board_size = cargoes.front().root->start.position.size,
                           .collect_ownership = collect_ownership,
                           .seed = 1};
  std::vector<Cargo*> all;
  for (Cargo& cargo : cargoes) all.push_back(&cargo);
  return try_on_device([&](Backend& device) {
    queues_.send_leaves(device, shape, all);
    for (const Cargo& cargo : cargoes) cargo.playouts.wait();
  });
}

Evaluation Evaluator::ask_network(const Question& question) {
  const BoardSize size = question.start.position.size;
  Evaluation evaluation;
  const auto ask = [&](Backend& device) {
    const auto batch = model_for(PriorSource::kNetwork, size).make_batch(device, 1);
    batch->encode(0, question);
    batch->submit(size, 1);
    batch->wait();
    batch->decode(0, question, evaluation);
  };
  while (!try_on_device(ask)) continue;
  return evaluation;
}

bool Evaluator::try_on_device(const std::function<void(Backend&)>& work) {
  const Devices& chosen = devices();
  try {
    work(*chosen.front());
    return true;
  } catch (const BackendError& error) {
    if (!fall_back(chosen, error)) throw;
    return false;
  }
}

const Devices& Evaluator::cpu() {
  std::call_once(cpu_made_, [this] { cpu_ = {make_cpu_backend(*weights_)}; });
  return cpu_;
}

}  // namespace hayago
