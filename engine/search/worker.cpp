#include "engine/search/worker.hpp"

#include <algorithm>
#include <optional>

#include "engine/search/backup.hpp"
#include "engine/search/descent.hpp"

namespace hayago {
namespace {

constexpr int kDeviceFlights = 2;
// Playouts in flight for each that the device runs at once. The rest are queued, or back with their thread.
constexpr int kOversubscription = 2;
// An empty tree is treated as this large, or the first rounds would go by one leaf at a time.
constexpr double kHeadStartLeaves = 128;
// A network batch on a card has room for a node for every few leaves of a playout batch.
constexpr int kLeavesPerPosition = 8;
constexpr int kLeastDevicePositions = 32;

}  // namespace

int Worker::max_batch_leaves(const Run& run) const {
  const int playouts =
      backend_.info().resident_playouts * kOversubscription / (run.settings.threads * kDeviceFlights);
  return std::clamp(std::min(playouts, kMaxBatchPlayouts) / run.job.leaf_playouts, 1, kMaxBatchLeaves);
}

// Pending leaves are chosen blind to each other's results, so batches grow only as the tree does.
int Worker::next_batch_leaves(const Run& run) const {
  const auto tree_leaves =
      static_cast<double>(run.reused_leaves + run.claimed_leaves.load(std::memory_order_relaxed));
  const double in_flight = run.settings.tuning.in_flight * (tree_leaves + kHeadStartLeaves);
  return static_cast<int>(
      std::clamp<double>(in_flight / (run.settings.threads * kDeviceFlights), 1, max_batch_leaves(run)));
}

void Worker::prepare_flights(const Run& run) {
  flights_.resize(backend_.info().runs_on_caller() ? 1 : kDeviceFlights);
  for (Flight& flight : flights_) {
    if (flight.batch == nullptr || std::ssize(flight.batch->leaves()) < max_batch_leaves(run)) {
      flight.batch = backend_.make_batch(max_batch_leaves(run));
    }
  }
}

// A CPU takes one position at a time, so that a search can stop after any of them.
NetworkBatch& Worker::network_batch(const Run& run) {
  const int positions = backend_.info().runs_on_caller()
                            ? 1
                            : std::max(max_batch_leaves(run) / kLeavesPerPosition, kLeastDevicePositions);
  if (network_batch_ == nullptr || std::ssize(network_batch_->inputs()) < positions)
    network_batch_ = backend_.make_network_batch(positions);
  return *network_batch_;
}

void Worker::work(Run& run, const std::function<void()>& after_batch) {
  prepare_flights(run);
  PlayoutJob job = run.job;
  std::optional<Consultant> consultant;
  if (run.uses_network) consultant.emplace(network_batch(run), run.tree, run.root, run.weights, run.settings);
  Descent descent(run.tree, run.root, run.weights, run.settings.tuning, job.leaf_playouts,
                  consultant ? &*consultant : nullptr);
  Backup backup(job.root, job.leaf_playouts);

  const auto launch = [&](Flight& flight) {
    if (run.stopped.load(std::memory_order_relaxed) || run.tree.is_full()) return;
    const int wanted = next_batch_leaves(run);
    const std::uint64_t first = run.claimed_leaves.fetch_add(wanted, std::memory_order_relaxed);
    if (first >= run.max_leaves) return;
    flight.leaf_count = static_cast<int>(std::min<std::uint64_t>(wanted, run.max_leaves - first));
    descent.gather(flight.batch->leaves().first(flight.leaf_count), flight.trail);
    job.first_playout = run.job.first_playout + first * job.leaf_playouts;
    flight.batch->submit(job, flight.leaf_count);
    if (consultant) consultant->exchange();
  };
  const auto land = [&](Flight& flight) {
    flight.batch->wait();
    backup.apply(*flight.batch, flight.trail);
    run.totals.add(*flight.batch, std::exchange(flight.leaf_count, 0), job.leaf_playouts);
    after_batch();
  };

  do {
    for (Flight& flight : flights_) {
      if (flight.leaf_count > 0) land(flight);
      launch(flight);
    }
  } while (std::ranges::any_of(flights_, [](const Flight& flight) { return flight.leaf_count > 0; }));

  if (consultant) {
    consultant->finish();
    run.evaluations += consultant->evaluations();
  }
}

}  // namespace hayago
