// The CPU backend, as a device on which time passes with each batch, and which can break. A batch is not done
// until it is waited for.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "engine/base/clock.hpp"
#include "engine/search/evaluator.hpp"
#include "kernels/backends.hpp"

namespace hayago::test {

class SimulatedDevice final : public Backend,
                              public Clock,
                              public std::enable_shared_from_this<SimulatedDevice> {
 public:
  enum class Call : std::uint8_t { kMakeBatch, kSubmit, kWait, kEvaluate };
  // Those that every search makes.
  static constexpr std::array kCalls = {Call::kMakeBatch, Call::kSubmit, Call::kWait};
  // Resident playouts with which callers treat it as they do a GPU.
  static constexpr int kLikeCard = 16;
  static constexpr int kLikeLargeCard = 512;

  explicit SimulatedDevice(int resident_playouts = 0,
                           std::shared_ptr<const Weights> weights = embedded_weights())
      : weights_(std::move(weights)), info_{.name = "simulated"} {
    if (resident_playouts > 0) info_.limits = {resident_playouts, resident_playouts / 4, 2, false};
  }

  LoadedBackend loaded() { return {shared_from_this(), weights_}; }

  double batch_seconds = 0.001;  // Of playouts.
  double network_seconds = 0;
  double reading_seconds = 0;  // Of each look at the clock, so that time also passes on another backend.
  std::atomic<std::size_t> most_roots = 0;  // Of one batch.
  std::atomic<int> most_positions = 0;
  std::function<void()> throw_failure = [] { throw BackendError("the card fell off the bus"); };

  // From now on, all calls of one kind fail but the first few.
  void fail(Call call, int good_calls) {
    const std::scoped_lock lock(mutex_);
    failing_call_ = call;
    good_calls_ = good_calls;
  }
  void repair() {
    const std::scoped_lock lock(mutex_);
    failing_call_.reset();
  }

  double now() const override { return time_ += reading_seconds; }
  const BackendInfo& info() const override { return info_; }
  std::unique_ptr<Batch> make_batch(int max_leaves) override {
    receive(Call::kMakeBatch);
    return std::make_unique<SimulatedBatch>(*this, cpu_->make_batch(max_leaves));
  }
  std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) override {
    receive(Call::kMakeBatch);
    return std::make_unique<SimulatedPositions<NetworkInput, NetworkOutput>>(
        *this, cpu_->make_network_batch(max_positions));
  }
  std::unique_ptr<outside::Batch> make_outside_batch(int max_positions) override {
    receive(Call::kMakeBatch);
    return std::make_unique<SimulatedPositions<outside::Input, outside::Output>>(
        *this, cpu_->make_outside_batch(max_positions));
  }

 private:
  class SimulatedBatch final : public Batch {
   public:
    SimulatedBatch(SimulatedDevice& device, std::unique_ptr<Batch> batch)
        : device_(device), batch_(std::move(batch)) {}

    std::span<Leaf> leaves() override { return batch_->leaves(); }
    void submit(const PlayoutJob& job, int leaf_count) override {
      device_.receive(Call::kSubmit);
      if (job.roots.size() > device_.most_roots) device_.most_roots = job.roots.size();
      device_.time_ += device_.batch_seconds;
      batch_->submit(job, leaf_count);
    }
    bool is_done() override { return false; }
    void wait() override {
      device_.receive(Call::kWait);
      batch_->wait();
    }
    LeafResult result(int leaf) const override { return batch_->result(leaf); }

   private:
    SimulatedDevice& device_;
    std::unique_ptr<Batch> batch_;
  };

  template <class Input, class Output>
  class SimulatedPositions final : public PositionBatch<Input, Output> {
   public:
    SimulatedPositions(SimulatedDevice& device, std::unique_ptr<PositionBatch<Input, Output>> batch)
        : device_(device), batch_(std::move(batch)) {}

    std::span<Input> inputs() override { return batch_->inputs(); }
    void submit(BoardSize size, int count) override {
      device_.receive(Call::kEvaluate);
      device_.time_ += device_.network_seconds;
      if (count > device_.most_positions) device_.most_positions = count;
      batch_->submit(size, count);
    }
    bool is_done() override { return false; }
    void wait() override { batch_->wait(); }
    const Output& output(int position) const override { return batch_->output(position); }

   private:
    SimulatedDevice& device_;
    std::unique_ptr<PositionBatch<Input, Output>> batch_;
  };

  void receive(Call call) {
    const std::scoped_lock lock(mutex_);
    if (call == failing_call_ && good_calls_-- <= 0) throw_failure();
  }

  std::shared_ptr<const Weights> weights_;
  std::shared_ptr<Backend> cpu_ = make_cpu_backend(*weights_);
  BackendInfo info_;
  mutable std::atomic<double> time_ = 0;
  std::mutex mutex_;
  std::optional<Call> failing_call_;
  int good_calls_ = 0;
};

}  // namespace hayago::test
