#include <chrono>

#include "kernels/backends.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

// The first launch loads the kernel, and any may have to wait for another program's.
constexpr int kTimedLaunches = 4;

template <class Launch>
double best_rate(int count, Launch launch) {
  double best = 0;
  for (int i = 0; i < kTimedLaunches; ++i) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, count / taken.count());
  }
  return best;
}

template <class Input, class Output>
double time_positions(PositionBatch<Input, Output>& batch, int count) {
  return best_rate(count, [&] {
    batch.submit(BackendLimits::kTimedSize, count);
    batch.wait();
  });
}

}  // namespace

double time_playouts(Backend& backend, int count) {
  const PlayoutJob job{.roots = {{prepare_start({.size = BackendLimits::kTimedSize})}},
                       .kind = PlayoutKind::kHeavy};
  const int each = std::min(count, kMaxLeafPlayouts);
  const int leaves = count / each;
  const std::unique_ptr<Batch> batch = backend.make_batch(leaves);
  fill_with_root(batch->leaves(), each);
  return best_rate(leaves * each, [&] {
    batch->submit(job, leaves);
    batch->wait();
  });
}

double time_network(Backend& backend, int count) {
  return time_positions(*backend.make_network_batch(count), count);
}

double time_outside_network(Backend& backend, int count) {
  return time_positions(*backend.make_outside_batch(count), count);
}

}  // namespace hayago
