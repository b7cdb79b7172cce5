// The heavy playouts' weights on the device. See playout/heavy/playout.hpp for the contract.
//
// Here the first 25 lanes stand for the points of a 5x5 window, so that one pass refreshes nearly all that a
// move changes. The shortlist is that window around the last move, and a tactical point in each other lane.
#pragma once

#include "kernels/cuda/rows.cuh"
#include "kernels/playout/heavy/playout.hpp"

namespace hayago::gpu {

class WeightMap {
  // With this stride a window covers 25 different banks. What sticks out of a row lands on a border.
  static constexpr int kStride = kMaxBoardSize + 2;
  static constexpr int kCells = (kMaxBoardSize + 5) * kStride;

 public:
  struct Shared {
    std::array<PatternRow, kWarpSize> planes;
    // Black's weight in the low half and White's in the high half.
    std::array<std::uint32_t, kWarpSize> row_sums;
    std::array<std::uint32_t, kCells> weights;
  };

  HAYAGO_WARP WeightMap(Shared& shared, const PatternTables& tables)
      : shared_(shared),
        tables_(tables),
        // The other lanes get the centre, which has no boost.
        offset_{lane() < kWindowPoints ? lane() / kWindowWidth - kWindowRadius : 0,
                lane() < kWindowPoints ? lane() % kWindowWidth - kWindowRadius : 0},
        step_boost_(tables.boost[step_motive(offset_.row, offset_.column)]) {
    for (int i = lane(); i < kCells; i += kWarpSize) shared_.weights[i] = 0;
    shared_.row_sums[lane()] = 0;
  }

  HAYAGO_WARP void refresh(const PatternPlanes<Rows>& planes, Rows stale, Color mover, Cell near) {
    __syncwarp();
    shared_.planes[lane()] = {planes.own.word(), planes.foe.word(), planes.own_xor_atari.word(),
                              planes.weak.word()};
    __syncwarp();
    for (Cell centre = near;;) {
      const Cell cell{centre.row + offset_.row, centre.column + offset_.column};
      const bool is_stale = (__funnelshift_r(read_lane(stale.word(), cell.row), 0, cell.column) & 1) != 0;
      if (is_stale && lane() < kWindowPoints) look_up(cell, mover);
      __syncwarp();

      stale &= ~window(centre);
      if (!any(stale)) return;
      const Cell first = first_cell(stale);
      centre = {first.row + kWindowRadius, first.column + 1};
    }
  }

  HAYAGO_WARP std::uint32_t pattern(Cell cell) const {
    return pattern_code(shared_.planes[cell.row - 1], shared_.planes[cell.row], shared_.planes[cell.row + 1],
                        cell.column);
  }

  HAYAGO_WARP void forbid(Cell cell, Color mover) {
    __syncwarp();
    if (lane() == 0) {
      const std::uint32_t share = shared_.weights[index(cell)] & kHalf << shift(mover);
      shared_.weights[index(cell)] -= share;
      shared_.row_sums[cell.row] -= share;
    }
    __syncwarp();
  }

  HAYAGO_WARP void start_shortlist(Cell centre) {
    listed_ = {{centre.row + offset_.row, centre.column + offset_.column},
               step_motive(offset_.row, offset_.column)};
    boost_ = step_boost_;
    if (!centre.exists()) listed_.cell = {};
    free_lane_ = kWindowPoints;
  }

  HAYAGO_WARP void shortlist(Rows points, int motive) {
    while (any(points)) {
      const Cell cell = first_cell(points);
      if (lane() == free_lane_++) {
        listed_ = {cell, motive};
        boost_ = tables_.boost[motive];
      }
      points &= ~Rows::single(cell);
    }
  }

  template <class Random>
  HAYAGO_WARP Draw draw(Color mover, Random& random) const {
    const std::uint32_t extra = half(shared_.weights[index(listed_.cell)], mover) * boost_ >> kBoostShift;
    const std::uint32_t in_row = half(shared_.row_sums[lane()], mover);
    const std::uint32_t boosted = warp_sum(extra);
    const std::uint32_t total = boosted + warp_sum(in_row);
    if (total == 0) return {};

    const std::uint32_t pick = random.below(total);
    if (pick < boosted) {
      const int place = lane_holding(prefix_sum(extra), pick);
      return {{__shfl_sync(kAllLanes, listed_.cell.row, place),
               __shfl_sync(kAllLanes, listed_.cell.column, place)},
              __shfl_sync(kAllLanes, listed_.motive, place)};
    }
    const std::uint32_t running = prefix_sum(in_row);
    const int row = lane_holding(running, pick - boosted);
    // The last lanes read into the next row, but the pick never reaches them.
    const std::uint32_t running_in_row = prefix_sum(half(shared_.weights[index({row, lane()})], mover));
    return {{row, lane_holding(running_in_row, read_lane(pick - boosted - (running - in_row), row))},
            kNoMotive};
  }

 private:
  static constexpr std::uint32_t kHalf = 0xffff;

  HAYAGO_WARP static int shift(Color color) { return static_cast<int>(color) * 16; }
  HAYAGO_WARP static std::uint32_t half(std::uint32_t both, Color color) {
    return both >> shift(color) & kHalf;
  }
  HAYAGO_WARP static int index(Cell cell) { return (cell.row + 1) * kStride + cell.column + 1; }

  HAYAGO_WARP static Rows window(Cell centre) {
    const bool in_rows = static_cast<unsigned>(lane() - centre.row + kWindowRadius) < kWindowWidth;
    return Rows(in_rows ? ((1U << kWindowWidth) - 1) << centre.column >> kWindowRadius : 0);
  }

  // Only the lanes with a stale point come here.
  HAYAGO_WARP void look_up(Cell cell, Color mover) {
    const PatternRow middle = shared_.planes[cell.row];
    std::uint32_t both = __ldg(tables_.patterns + pattern_code(shared_.planes[cell.row - 1], middle,
                                                               shared_.planes[cell.row + 1], cell.column));
    if (((middle.own | middle.foe) >> cell.column & 1) != 0) both = 0;
    both = __funnelshift_l(both, both, shift(mover));
    atomicAdd(&shared_.row_sums[cell.row], both - shared_.weights[index(cell)]);
    shared_.weights[index(cell)] = both;
  }

  Shared& shared_;
  const PatternTables& tables_;
  // These differ from lane to lane.
  Cell offset_;
  std::uint32_t step_boost_;
  Draw listed_;
  std::uint32_t boost_ = 0;

  int free_lane_ = kWindowPoints;
};

}  // namespace hayago::gpu
