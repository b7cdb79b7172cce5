// Owns the models, the devices that run them and the playouts, and the queues that merge all threads' work
// for those devices. It replaces devices that fail.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>

#include "engine/search/flight.hpp"
#include "engine/search/settings.hpp"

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

// Thread-safe. `notify` is called on whichever thread meets the cause.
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
  const Model& model_for(PriorSource source, BoardSize size) const;
  DeviceQueues& queues() { return queues_; }
  void notify_once(const std::string& message);

  bool is_ready() const;
  // If the devices take longer than this to open, the CPU may stand in: until they are ready, or until the
  // next call. Throws as `devices` does.
  void await_devices(double seconds);
  // Waits for them, and throws BackendError if they failed and nothing may replace them. The result lives as
  // long as this.
  const Devices& devices();
  const BackendInfo& info() { return devices().front()->info(); }
  // The host memory that they take.
  std::size_t driver_mib() { return info().driver_mib * devices().size(); }

  // Moves to the CPU for good, with one line that says why. False if the work cannot be tried again.
  bool fall_back(const Devices& failed, const BackendError& error);

  // Heavy playouts without a tree, which come out the same on every backend. False if a move to the CPU cut
  // them short.
  bool play_out(std::span<Cargo> cargoes, bool collect_ownership);
  // One position, outside any search.
  Evaluation ask_network(const Question& question);

 private:
  Evaluator(const EvaluatorOptions& options, std::shared_ptr<const Weights> weights, Notify notify,
            std::shared_ptr<Backend> given);
  const Devices& cpu();
  // False if the device failed, and the CPU has taken its place.
  bool try_on_device(const std::function<void(Backend&)>& work);

  std::shared_ptr<const Weights> weights_;
  std::unique_ptr<Model> patterns_;
  std::unique_ptr<Model> network_;  // May be null.
  bool may_fall_back_;
  Notify notify_;
  std::mutex notices_mutex_;
  std::set<std::string> notices_;
  std::atomic<bool> has_fallen_back_ = false;
  std::atomic<bool> cpu_stands_in_ = false;
  std::shared_future<Devices> opening_;
  std::once_flag cpu_made_;
  Devices cpu_;
  DeviceQueues queues_;  // Last, since its batches need their devices.
};

}  // namespace hayago
