// The seam between the search and the playouts: fill a batch with leaves, submit it, wait, read the sums.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "kernels/network/batch.hpp"
#include "kernels/position.hpp"

namespace hayago {

enum class PlayoutKind : std::uint8_t { kLight, kHeavy };

inline constexpr int kMaxLeafPlayouts = 255;  // What the one-byte counters of AmafCount hold.
inline constexpr int kMaxBatchLeaves = 8192;  // Well within a launch's grid, at some 40 MB of records.
inline constexpr int kMaxPathLength = 62;     // Makes a Leaf one 128-byte read.

// What all leaves of a batch have in common.
struct PlayoutJob {
  Position root;
  PlayoutKind policy = PlayoutKind::kHeavy;
  float komi = 0;
  int leaf_playouts = 1;
  // Playout j of leaf i draws from the random stream {seed, first_playout + i * leaf_playouts + j}.
  std::uint64_t seed = 0;
  std::uint64_t first_playout = 0;
  // If false, passes up to the leaf are forgotten, so that dead stones are captured before the count.
  bool passes_are_final = false;
  bool collect_amaf = false;
  bool collect_ownership = false;
};

// A position, given as legal moves of alternating colours from the root.
struct alignas(128) Leaf {
  std::uint32_t length = 0;
  std::array<Move, kMaxPathLength> path;

  std::span<const Move> moves() const { return std::span(path).first(length); }
};

// Sums over a leaf's playouts. A score is Black's area less White's, without komi.
struct LeafTotals {
  std::uint32_t black_half_wins = 0;  // A win counts 2 and a draw 1.
  std::int32_t score = 0;
  std::uint32_t score_squared = 0;
  std::uint32_t moves = 0;
};

// For each colour: the playouts in which it was the first to play on a point, and those of them that it won.
struct AmafCount {
  std::array<std::uint8_t, 2> played;
  std::array<std::uint8_t, 2> won;
};

// For each colour: the playouts that ended with a point in its area.
struct OwnerCount {
  std::array<std::uint16_t, 2> owned;
};

// The spans follow Point::index, are empty unless the job asked for them, and last until the next submit.
struct LeafResult {
  LeafTotals totals;
  std::span<const AmafCount> amaf;
  std::span<const OwnerCount> ownership;
};

// A device that is missing, full or broken. The message is one line for the user.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What every backend checks before it submits.
inline void check_job(const PlayoutJob& job, int leaf_count, std::size_t max_leaves) {
  if (job.root.size < kMinBoardSize || job.root.size > kMaxBoardSize || job.leaf_playouts < 1 ||
      job.leaf_playouts > kMaxLeafPlayouts || leaf_count < 1 || leaf_count > kMaxBatchLeaves ||
      static_cast<std::size_t>(leaf_count) > max_leaves) {
    throw std::invalid_argument("a batch's board size, playouts a leaf or leaf count is out of range");
  }
}

// One thread uses a batch at a time. Any call may throw BackendError.
class Batch {
 public:
  virtual ~Batch() = default;

  // Room for the leaves, to be filled before `submit` and left alone until `wait` returns.
  virtual std::span<Leaf> leaves() = 0;
  virtual void submit(const PlayoutJob& job, int leaf_count) = 0;
  virtual void wait() = 0;
  virtual LeafResult result(int leaf) const = 0;
};

struct BackendInfo {
  std::string name;    // "cpu" or "cuda".
  std::string device;  // The processor's or the card's model.
  // Playouts that the device runs at once. 0 means that they run on the thread that waits for them.
  int resident_playouts = 0;
  std::string pci_address;     // Of a card.
  std::size_t driver_mib = 0;  // The host memory that opening a card takes.

  bool runs_on_caller() const { return resident_playouts == 0; }
};

// Thread-safe: searches that share a device share one backend. It must outlive its batches.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual const BackendInfo& info() const = 0;
  virtual std::unique_ptr<Batch> make_batch(int max_leaves) = 0;
  // Throws std::invalid_argument if the backend was given no network.
  virtual std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) = 0;
};

}  // namespace hayago
