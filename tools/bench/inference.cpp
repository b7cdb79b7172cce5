#include "tools/bench/inference.hpp"

#include <future>
#include <vector>

#include "engine/base/clock.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::bench {
namespace {

// With a batch for each thread, enough to fill a large card.
constexpr int kDevicePositions = 128;

}  // namespace

InferenceRow measure_inference(Backend& backend, const Task& task) {
  const Start start = prepare_start(task.position);
  const int count = backend.info().limits.is_cpu ? 1 : kDevicePositions;
  const auto evaluate = [&](NetworkBatch& batch) {
    batch.submit(task.position.size, count);
    batch.wait();
  };
  std::vector<std::unique_ptr<NetworkBatch>> batches(task.settings.threads);
  for (auto& batch : batches) {
    batch = backend.make_network_batch(count);
    for (int i = 0; i < count; ++i)
      encode_input(start, {}, {}, {}, {i % Symmetry::count(task.position.size)}, batch->inputs()[i]);
    evaluate(*batch);
  }

  const SteadyClock clock;
  const auto seconds = [&clock, begin = clock.now()] { return clock.now() - begin; };
  const auto work = [&](NetworkBatch* batch) {
    std::uint64_t positions = 0;
    do {
      evaluate(*batch);
      positions += count;
    } while (seconds() < task.seconds);
    return positions;
  };
  std::vector<std::future<std::uint64_t>> threads;
  threads.reserve(batches.size());
  for (const auto& batch : batches) threads.push_back(std::async(std::launch::async, work, batch.get()));

  InferenceRow row{backend.info(), task.position.size, task.settings.threads};
  for (auto& thread : threads) row.positions += thread.get();
  row.seconds = seconds();
  return row;
}

}  // namespace hayago::bench
