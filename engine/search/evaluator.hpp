// Owns the weights and the devices that run playouts and the network, and replaces devices that fail.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "engine/play/time_control.hpp"
#include "engine/search/evaluator_options.hpp"
#include "kernels/batch.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

// Takes one line for the user, without its newline.
using Notify = std::function<void(std::string_view)>;

// One or more cards, or the CPU. The first one's limits stand for all.
using Devices = std::vector<std::shared_ptr<Backend>>;

// A backend that is already open, with the weights that it plays by.
struct LoadedBackend {
  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Weights> weights;
};

// Thread-safe. `notify` is called on whichever thread meets the failure.
class Evaluator {
 public:
  using Opener = std::function<Devices()>;

  // Returns at once, and opens the devices in the background unless it is given one. Throws
  // std::runtime_error for a bad weights file.
  Evaluator(const EvaluatorOptions& options, Notify notify,
            const std::optional<LoadedBackend>& given = std::nullopt);
  // `open` runs on another thread.
  Evaluator(Opener open, std::shared_ptr<const Weights> weights, bool may_fall_back, Notify notify);

  const std::shared_ptr<const Weights>& weights() const { return weights_; }
  bool is_ready() const;

  // Waits for the devices, and throws BackendError if they failed and nothing may replace them. If they take
  // more than `patience` seconds, the CPU may stand in for this call. The result lives as long as this.
  const Devices& devices(double patience = kForever);
  const BackendInfo& info(double patience = kForever) { return devices(patience).front()->info(); }
  // The host memory that they take.
  std::size_t driver_mib(double patience = kForever) {
    return info(patience).driver_mib * devices(patience).size();
  }

  // Moves to the CPU for good, with one line that says why. False if the work cannot be tried again.
  bool fall_back(const Devices& failed, const BackendError& error);

  // Calls `work(backend)`. False if that was cut short by a move to the CPU.
  template <class Work>
  bool attempt(Work work, double patience = kForever) {
    const Devices& chosen = devices(patience);
    try {
      work(*chosen.front());
      return true;
    } catch (const BackendError& error) {
      if (!fall_back(chosen, error)) throw;
      return false;
    }
  }

  // How long the network keeps a thread from looking at the clock. On the CPU it is a cautious guess
  // until it has been timed.
  double network_seconds(int board_size, double patience = kForever);
  void note_cpu_network_seconds(int board_size, double seconds);

 private:
  Evaluator(const EvaluatorOptions& options, std::shared_ptr<const Weights> weights, Notify notify,
            std::shared_ptr<Backend> given);
  const Devices& cpu();

  std::shared_ptr<const Weights> weights_;
  bool may_fall_back_;
  Notify notify_;
  std::atomic<bool> has_fallen_back_ = false;
  std::atomic<double> cpu_seconds_per_point_;
  std::shared_future<Devices> opening_;
  std::once_flag cpu_made_;
  Devices cpu_;
};

}  // namespace hayago
