// What the playout kernel is given, and the records that it returns.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/board/position.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/job.hpp"
#include "kernels/playout/light/grid.hpp"

namespace hayago::gpu {

// A leaf's record, in 32-bit words: LeafTotals, a count of finished blocks, then an AmafCount and an
// OwnerCount for each point if the job wants them.
struct RecordLayout {
  static constexpr int kFinished = sizeof(LeafTotals) / sizeof(std::uint32_t);
  static constexpr int kAmaf = kFinished + 1;

  int amaf_points = 0;
  int owner_points = 0;

  HAYAGO_INLINE constexpr int ownership() const { return kAmaf + amaf_points; }
  HAYAGO_INLINE constexpr int used_words() const { return ownership() + owner_points; }
  // Whole cache lines, so that a record crosses the bus in full packets.
  HAYAGO_INLINE constexpr int stride() const { return (used_words() + 31) / 32 * 32; }
};

struct PlayoutLaunch {
  light::Grid grid;
  PatternTables tables;
  RecordLayout layout;

  std::uint64_t seed = 0;

  const PlayoutRoot* roots = nullptr;  // Device memory, since every playout reads its root.
  // Host memory that the device reads and writes directly, which makes a batch one driver call.
  const Leaf* leaves = nullptr;
  std::uint32_t* records = nullptr;
  // Device memory, all zero before and after. A leaf's last block moves its sums to `records`.
  std::uint32_t* sums = nullptr;
};

cudaError_t launch_playouts(const PlayoutLaunch& launch, PlayoutKind kind, int leaf_count,
                            int blocks_per_leaf, cudaStream_t stream);

// For the heavy kernel on the current device. It fails if the build has no code for that device.
cudaError_t resident_blocks_per_multiprocessor(int& blocks);

}  // namespace hayago::gpu
