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
  static constexpr int kCells = (kMaxBoardSize + 2 + 2 * kWindowRadius) * kStride;

  // A tactical point, as the lowest bit of a row.
  struct alignas(8) Note {
    std::uint32_t word;
    std::uint32_t motive_and_row;
  };

  // This lane's point of a window, and its new weights if it was stale.
  struct Lookup {
    Cell cell;
    bool stale;
    std::uint32_t both;
  };

 public:
  struct Shared {
    // The last takes those for which there is no room.
    std::array<Note, kMaxTacticalPoints + 1> notes;
    // A half of each word for each side, the first mover's lowest.
    std::array<std::uint32_t, kWarpSize> row_sums;
    std::array<std::uint32_t, kCells> weights;
  };

  struct Odds {
    // This lane's weights: on the shortlist, and in its row of the board.
    std::uint32_t extra;
    std::uint32_t in_row;
    std::uint32_t boosted;
    std::uint32_t total;
  };

  HAYAGO_WARP WeightMap(Shared& shared, const PatternTables& tables)
      : shared_(shared),
        tables_(tables),
        // The other lanes get the centre, which has no boost.
        offset_{lane() < kWindowPoints ? lane() / kWindowWidth - kWindowRadius : 0,
                lane() < kWindowPoints ? lane() % kWindowWidth - kWindowRadius : 0},
        step_boost_(pinned(tables.boost[step_motive(offset_.row, offset_.column)])) {
    for (int i = lane(); i < kCells; i += kWarpSize) shared_.weights[i] = 0;
    shared_.row_sums[lane()] = 0;
  }

  HAYAGO_WARP void change_sides() {
    shift_ ^= kHalfBits;
    half_places_ ^= kLowHalfPlaces ^ kHighHalfPlaces;
  }

  // The table is too large for the first cache, so `meanwhile` runs while the last weights are on their way.
  template <class Meanwhile>
  HAYAGO_WARP void refresh(const PatternPlanes<Rows>& planes, Rows stale, Cell near, Meanwhile meanwhile) {
    planes_ = planes;
    __syncwarp();
    Lookup lookup = look_up_window(near, stale);
    while (any(stale)) {
      const Cell first = first_cell(stale);
      store(lookup);
      lookup = look_up_window({first.row + kWindowRadius, first.column + 1}, stale);
    }
    meanwhile();
    store(lookup);
  }

  HAYAGO_WARP std::uint32_t pattern(Cell cell) const {
    const std::uint32_t strips = strips_around(cell.column);
    const auto row = [&](int step) { return read_lane(strips, cell.row + step) >> kWindowRadius; };
    return code_of(row(-1), row(0), row(1));
  }

  HAYAGO_WARP void forbid(Cell cell) {
    __syncwarp();
    if (lane() == 0) {
      const std::uint32_t share = shared_.weights[index(cell)] & kHalf << shift_;
      shared_.weights[index(cell)] -= share;
      shared_.row_sums[cell.row] -= share;
    }
    __syncwarp();
  }

  template <class FindPoints>
  HAYAGO_WARP void shortlist(Cell centre, FindPoints find_points) {
    int noted = 0;
    find_points([&](Rows points, int motive) {
      Note note{points.word(), static_cast<std::uint32_t>(motive * kWarpSize + lane())};
      std::uint32_t rows = __ballot_sync(kAllLanes, note.word != 0);
      do {
        if (is_first_of(rows)) {
          shared_.notes[noted] = note;
          note.word &= note.word - 1;
        }
        noted = min(noted + 1, kMaxTacticalPoints);
        rows = __ballot_sync(kAllLanes, note.word != 0);
      } while (rows != 0);
    });

    listed_ = {{centre.row + offset_.row, centre.column + offset_.column},
               step_motive(offset_.row, offset_.column)};
    boost_ = centre.exists() ? step_boost_ : 0;
    if (noted == 0) return;
    __syncwarp();
    if (const unsigned place = lane() - kWindowPoints; place < static_cast<unsigned>(noted)) {
      const Note note = shared_.notes[place];
      listed_ = {{static_cast<int>(note.motive_and_row % kWarpSize), lowest_bit(note.word)},
                 static_cast<int>(note.motive_and_row / kWarpSize)};
      boost_ = tables_.boost[listed_.motive];
    }
  }

  HAYAGO_WARP Odds odds() const {
    const std::uint32_t extra = half(shared_.weights[index(listed_.cell)]) * boost_ >> kBoostShift;
    const std::uint32_t in_row = half(shared_.row_sums[lane()]);
    return {extra, in_row, warp_sum(extra), warp_sum(extra + in_row)};
  }

  template <class Random>
  HAYAGO_WARP Draw draw(const Odds& odds, Random& random) const {
    const auto [extra, in_row, boosted, total] = odds;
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
    const std::uint32_t running_in_row = prefix_sum(half(shared_.weights[index({row, lane()})]));
    return {{row, lane_holding(running_in_row, read_lane(pick - boosted - (running - in_row), row))},
            kNoMotive};
  }

 private:
  static constexpr int kHalfBits = 16;
  static constexpr std::uint32_t kHalf = 0xffff;
  static constexpr std::uint32_t kLowHalfPlaces = 0x4410;
  static constexpr std::uint32_t kHighHalfPlaces = 0x4432;
  // Where a strip has its centre column.
  static constexpr int kCentreBit = 24 + kWindowRadius + 1;

  HAYAGO_WARP std::uint32_t half(std::uint32_t both) const { return pick_bytes(both, 0, half_places_); }
  HAYAGO_WARP static int index(Cell cell) {
    return (cell.row + kWindowRadius) * kStride + cell.column + kWindowRadius;
  }

  // A strip is a window's columns of one row, and one more on each side. This factor moves them to the low
  // seven bits of the top byte: multiplying, unlike shifting, takes no turn on the busy logic unit.
  HAYAGO_WARP static std::uint32_t strip_factor(int centre_column) {
    return shift_left(1, kCentreBit - centre_column);
  }

  // The strips of this lane's row, a byte for each plane.
  HAYAGO_WARP std::uint32_t strips_around(int column) const {
    const auto top_bytes = [factor = strip_factor(column)](Rows low, Rows high) {
      return pick_bytes(low.word() * factor, high.word() * factor, 0x73);
    };
    return pick_bytes(top_bytes(planes_.own, planes_.foe), top_bytes(planes_.own_xor_atari, planes_.weak),
                      0x5410);
  }

  // pattern_code, for strips that start to the left of the point.
  HAYAGO_WARP static std::uint32_t code_of(std::uint32_t below, std::uint32_t middle, std::uint32_t above) {
    constexpr std::uint32_t kBelowToAbove = kBelowField.scale / kAboveField.scale;
    std::uint32_t code = __dp4a(below & kBelowField.masks, kBelowField.factors, 0U);
    code = __dp4a(above & kAboveField.masks, kAboveField.factors, code * kBelowToAbove);
    return __dp4a(middle & kMiddleField.masks, kMiddleField.factors, code * kAboveField.scale);
  }

  // Takes the window's points out of `stale`.
  HAYAGO_WARP Lookup look_up_window(Cell centre, Rows& stale) const {
    const Cell cell{centre.row + offset_.row, centre.column + offset_.column};
    const std::uint32_t strips = strips_around(centre.column);
    const auto row = [&](int step) {
      return read_lane(strips, cell.row + step) >> (offset_.column + kWindowRadius);
    };
    const std::uint32_t middle = row(0);
    const std::uint32_t code = code_of(row(-1), middle, row(1));
    const bool is_stale = (read_lane(stale.word() * strip_factor(centre.column), cell.row) & own_bit_) != 0;
    constexpr std::uint32_t kStone = 0x0202;  // The point itself, in `own` or in `foe`.
    const std::uint32_t both = is_stale && (middle & kStone) == 0 ? __ldg(tables_.patterns + code) : 0;

    const bool in_rows = static_cast<unsigned>(lane() - centre.row + kWindowRadius) < kWindowWidth;
    const Rows in_columns(shift_left((1U << kWindowWidth) - 1, centre.column) >> kWindowRadius);
    stale = in_rows ? stale & ~in_columns : stale;
    return {cell, is_stale, both};
  }

  HAYAGO_WARP void store(const Lookup& lookup) {
    if (lookup.stale) {
      const std::uint32_t both = __funnelshift_l(lookup.both, lookup.both, shift_);
      atomicAdd(&shared_.row_sums[lookup.cell.row], both - shared_.weights[index(lookup.cell)]);
      shared_.weights[index(lookup.cell)] = both;
    }
    __syncwarp();
  }

  Shared& shared_;
  const PatternTables& tables_;
  // The mover's half of a word, in bits and for pick_bytes.
  int shift_ = 0;
  std::uint32_t half_places_ = kLowHalfPlaces;
  PatternPlanes<Rows> planes_;
  // These differ from lane to lane.
  Cell offset_;
  // This lane's point in a strip.
  std::uint32_t own_bit_ = pinned(lane() < kWindowPoints ? 1U << (kCentreBit + offset_.column) : 0);
  std::uint32_t step_boost_;
  Draw listed_;
  std::uint32_t boost_ = 0;
};

}  // namespace hayago::gpu
