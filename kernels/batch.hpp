// The seam between the search and the playouts: fill a batch with leaves, submit it, wait, read the sums.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "kernels/network/batch.hpp"
#include "kernels/outside/batch.hpp"
#include "kernels/playout/job.hpp"

namespace hayago {

// A device that is missing, full or broken. The message is one line for the user.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What every backend checks before it submits.
inline void check_job(const PlayoutJob& job, int leaf_count, std::span<const Leaf> leaves) {
  const auto has_other_size = [&](const PlayoutRoot& root) {
    return root.start.position.size != job.board_size();
  };
  const auto is_faulty = [&](const Leaf& leaf) {
    return leaf.root >= job.roots.size() || leaf.playouts == 0;
  };
  if (job.roots.empty() || job.roots.size() > leaves.size() || !job.board_size().is_supported() ||
      std::ranges::any_of(job.roots, has_other_size) || leaf_count < 1 || leaf_count > kMaxBatchLeaves ||
      leaf_count > std::ssize(leaves) || std::ranges::any_of(leaves.first(leaf_count), is_faulty)) {
    throw std::invalid_argument(
        "a batch's roots, board size, playouts a leaf or leaf count are out of range");
  }
}

// One thread uses a batch at a time. Any call may throw BackendError.
class Batch {
 public:
  virtual ~Batch() = default;

  // Room for the leaves, to be filled before `submit` and left alone until `wait` returns.
  virtual std::span<Leaf> leaves() = 0;
  virtual void submit(const PlayoutJob& job, int leaf_count) = 0;
  // Whether `wait` would return at once.
  virtual bool is_done() = 0;
  virtual void wait() = 0;
  virtual LeafResult result(int leaf) const = 0;
};

// How a backend is best fed. The defaults are the CPU's.
struct BackendLimits {
  static constexpr int kTimedSize = 19;

  // What it works on at once, for all threads together.
  int resident_playouts = 1;
  int resident_positions = 1;
  // For each thread. With two, a thread fills one while the device runs the other.
  int batches_in_flight = 1;
  // A CPU does the work in `wait`, so its speed comes from threads and not from large batches.
  bool is_cpu = true;
  // Of a card that has a network, on a board of kTimedSize. 0 is unknown.
  double playouts_per_second = 0;
  double positions_per_second = 0;

  double seconds_per_position(BoardSize size) const {
    return positions_per_second > 0 ? size.points() / (kTimedSize * kTimedSize * positions_per_second) : 0;
  }
};

struct BackendInfo {
  std::string name;    // "cpu" or "cuda".
  std::string device;  // The processor's or the card's model.
  BackendLimits limits;
  std::string pci_address;     // Of a card.
  std::size_t driver_mib = 0;  // The host memory that opening a card takes.
};

// Thread-safe: searches that share a device share one backend. It must outlive its batches.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual const BackendInfo& info() const = 0;
  virtual std::unique_ptr<Batch> make_batch(int max_leaves) = 0;
  // These throw std::invalid_argument unless the backend was given a network of that kind.
  virtual std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) = 0;
  virtual std::unique_ptr<outside::Batch> make_outside_batch(int /*max_positions*/) {
    throw std::invalid_argument("the backend has no outside network");
  }
};

}  // namespace hayago
