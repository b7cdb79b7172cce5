// The seam between the search and the playouts: fill a batch with leaves, submit it, wait, read the sums.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/network/batch.hpp"
#include "kernels/playout/start.hpp"

namespace hayago {

enum class PlayoutKind : std::uint8_t { kLight, kHeavy };

inline constexpr int kMaxLeafPlayouts = 255;  // What the one-byte counters of AmafCount hold.
inline constexpr int kMaxBatchLeaves = 8192;  // Well within a launch's grid, at some 40 MB of records.
inline constexpr int kMaxPathLength = 62;     // Makes a Leaf one 128-byte read.

// A position that some of a batch's leaves start from, and the terms of its game.
struct PlayoutRoot {
  Start start;
  float komi = 0;
  // If false, passes up to the leaf are forgotten, so that dead stones are captured before the count.
  bool passes_are_final = false;
  std::uint64_t playout_offset = 0;

  friend bool operator==(const PlayoutRoot&, const PlayoutRoot&) = default;
};

// What all leaves of a batch have in common.
struct PlayoutJob {
  std::vector<PlayoutRoot> roots;  // On boards of one size.
  PlayoutKind kind = PlayoutKind::kHeavy;
  int leaf_playouts = 1;
  // Playout j of leaf i draws from the random stream
  // {seed, first_playout + its root's playout_offset + i * leaf_playouts + j}.
  std::uint64_t seed = 0;
  std::uint64_t first_playout = 0;
  bool collect_amaf = false;
  bool collect_ownership = false;

  int board_size() const { return roots.front().start.position.size; }
};

// A position, given as legal moves of alternating colours from a root.
struct alignas(128) Leaf {
  std::uint16_t length = 0;
  std::uint16_t root = 0;  // Its place in the job's roots.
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
inline void check_job(const PlayoutJob& job, int leaf_count, std::span<const Leaf> leaves) {
  const auto has_other_size = [&](const PlayoutRoot& root) {
    return root.start.position.size != job.board_size();
  };
  const auto lacks_root = [&](const Leaf& leaf) { return leaf.root >= job.roots.size(); };
  if (job.roots.empty() || job.roots.size() > leaves.size() || job.board_size() < kMinBoardSize ||
      job.board_size() > kMaxBoardSize || std::ranges::any_of(job.roots, has_other_size) ||
      job.leaf_playouts < 1 || job.leaf_playouts > kMaxLeafPlayouts || leaf_count < 1 ||
      leaf_count > kMaxBatchLeaves || leaf_count > std::ssize(leaves) ||
      std::ranges::any_of(leaves.first(leaf_count), lacks_root)) {
    throw std::invalid_argument("a batch's roots, board size, playouts a leaf or leaf count are out of range");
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

// How a backend is best fed. The defaults are the CPU's.
struct BackendLimits {
  // What it works on at once, for all threads together.
  int resident_playouts = 1;
  int resident_positions = 1;
  // For each thread. With two, a thread fills one while the device runs the other.
  int batches_in_flight = 1;
  // Whether `wait` does the work, so that speed comes from threads and not from large batches.
  bool works_in_wait = true;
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
  // Throws std::invalid_argument if the backend was given no network.
  virtual std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) = 0;
};

}  // namespace hayago
