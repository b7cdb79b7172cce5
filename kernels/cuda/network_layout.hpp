// How the network's kernels share boards out among warps, and lay them out in memory.
#pragma once

#include <algorithm>

#include "kernels/board/portability.hpp"
#include "kernels/network/input.hpp"
#include "kernels/network/network.hpp"

namespace hayago::gpu::network {

// A chunk is 16 bytes of channels, a cell all chunks of a point, and a pair two cells side by side.
inline constexpr int kChunkHalves = 8;
inline constexpr int kChunkBytes = 16;
inline constexpr int kTileRows = 16;  // A pair each.

// The spare chunk puts a tile's rows in different banks.
HAYAGO_INLINE constexpr int pair_chunks(int channels) { return 2 * channels / kChunkHalves + 1; }

// What BoardFeatures keeps of a board in shared memory.
HAYAGO_INLINE constexpr int feature_bytes(int channels) {
  return ((1 + kPoolings) * channels + NetworkInput::kScalars) * static_cast<int>(sizeof(float));
}

// A team of warps takes some tiles, and each of its warps a share of their outputs.
struct BlockShape {
  int teams = 0;
  int team_warps = 0;
  int tiles = 0;

  HAYAGO_INLINE constexpr int threads() const { return teams * team_warps * kWarpSize; }
};

// Both have the registers for the sums of a 19x19 board, so that a layer can overwrite its input.
inline constexpr BlockShape kGeneralShape{.teams = 4, .team_warps = 2, .tiles = 3};
inline constexpr BlockShape kHopperShape{.teams = 12, .team_warps = 1, .tiles = 1};

// Each row of a board ends in one or two cells of zeros, so a neighbour is always a fixed distance away.
// Small boards share a block, and with it the reading of the weights.
struct Layout {
  Layout(BlockShape shape, BoardSize size, int channels, int most_shared_bytes)
      : row_pairs(size.width / 2 + 1), pairs(size.height * row_pairs), margin(row_pairs + 1) {
    const int team_pairs = shape.tiles * kTileRows;
    const auto bytes = [&](int teams, int count) {
      // The boards' margins overlap.
      const int all_pairs = margin + count * (teams * team_pairs + margin);
      return count * feature_bytes(channels) + all_pairs * pair_chunks(channels) * kChunkBytes;
    };
    int teams = 1;
    for (int more = 2; more <= shape.teams && teams * team_pairs < pairs; ++more) {
      if (shape.teams % more == 0 && bytes(more, 1) <= most_shared_bytes) teams = more;
    }
    slice_pairs = teams * team_pairs;
    board_threads = teams * shape.team_warps * kWarpSize;
    const int slices = (pairs + slice_pairs - 1) / slice_pairs;
    // A slice's margins are not zeros, so it cannot share them.
    boards = slices > 1 ? 1 : shape.teams / teams;
    while (bytes(teams, boards) > most_shared_bytes) --boards;
    shared_bytes = bytes(teams, boards);
    skip_chunks = slices * slice_pairs * 2 * channels / kChunkHalves;
    board_chunks = slices > 1 ? pairs * pair_chunks(channels) : 0;
  }

  int blocks(int positions) const { return (positions + boards - 1) / boards; }
  HAYAGO_INLINE int workspace_chunks() const { return skip_chunks + 2 * board_chunks; }

  int row_pairs;
  int pairs;
  int margin;  // In pairs, to the farthest neighbour.
  int slice_pairs = 0;
  int board_threads = 0;
  int boards = 0;  // In a block.
  int shared_bytes = 0;
  // A board's workspace holds a residual block's input, and if it goes in slices, two layers' outputs.
  int skip_chunks = 0;
  int board_chunks = 0;
};

// With as few warpgroups as hold so many boards, since they are done sooner. A board that has a block to
// itself keeps all its threads: with fewer, its poolings would be rounded in another order.
inline Layout hopper_layout(BoardSize size, int channels, int most_shared_bytes, int boards) {
  constexpr int kWarpgroupTeams = 4;
  const Layout full(kHopperShape, size, channels, most_shared_bytes);
  BlockShape shape = kHopperShape;
  for (shape.teams = kWarpgroupTeams; shape.teams < kHopperShape.teams && full.boards > boards;
       shape.teams += kWarpgroupTeams) {
    const Layout layout(shape, size, channels, most_shared_bytes);
    if (layout.pairs <= layout.slice_pairs && layout.boards >= boards) return layout;
  }
  return full;
}

}  // namespace hayago::gpu::network
