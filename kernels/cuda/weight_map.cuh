// The heavy playouts' weights on the device. See playout/heavy/playout.hpp for the contract.
//
// Here the first 25 lanes stand for the points of a 5x5 window, so that one pass refreshes nearly all that a
// move changes. The shortlist is that window around the last move, and a tactical point in each other lane.
#pragma once

#include <bit>

#include "kernels/cuda/rows.cuh"
#include "kernels/playout/heavy/playout.hpp"

namespace hayago::gpu {

class WeightMap {
  // With this stride a window covers 25 different banks. What sticks out of a row lands on a border.
  static constexpr int kStride = kMaxBoardSize + 2;
  // The weights run from the window around the first point to that of a pass.
  static constexpr int kOrigin = (kWindowRadius - 1) * (kStride + 1);
  static constexpr int kCells =
      kOrigin + kRowOfPass * kStride + kColumnOfPass + kWindowRadius * (kStride + 1) + 1;

  // A tactical point, as the lowest bit of a row.
  struct alignas(8) Note {
    std::uint32_t word;
    std::uint32_t row_and_motive;
  };

  // This lane's point of a window. If it was stale, also its row's sums and its new weights.
  struct Lookup {
    Cell cell;
    Address sums;
    std::uint32_t both;
  };

 public:
  struct Shared {
    // The last takes those for which there is no room.
    std::array<Note, kMaxTacticalPoints + 1> notes;
    // A half of each word for each side, the first mover's lowest.
    std::array<std::uint32_t, kWarpSize> row_sums;
    alignas(uint4) std::array<std::uint32_t, (kCells + 3) / 4 * 4> weights;
    // For the lanes with nothing to add, since a branch around an atomic costs more than they do.
    std::array<std::uint32_t, kWarpSize> spare;
  };

  struct Odds {
    // This lane's weight on the shortlist, and the sum of the shares up to its own.
    std::uint32_t extra;
    std::uint32_t running;
    std::uint32_t total;
  };

  HAYAGO_WARP WeightMap(Shared& shared, const PatternTables& tables) : shared_(shared), tables_(tables) {
#pragma unroll
    for (int base = 0; base < kCells; base += 4 * kWarpSize) {
      if (const int i = base + 4 * lane(); i < kCells) reinterpret_cast<uint4&>(shared_.weights[i]) = {};
    }
    shared_.row_sums[lane()] = 0;
  }

  HAYAGO_WARP void change_sides() { side_ ^= kLowSide ^ kHighSide; }

  HAYAGO_WARP void refresh(const PatternPlanes<Rows>& planes, Rows stale) {
    planes_ = planes;
    __syncwarp();
    while (any(stale)) {
      const Cell first = first_cell(stale);
      const Cell centre{first.row + kWindowRadius, first.column + 1};
      store(look_up_window(centre, stale, 0));
      stale &= outside_window(centre);
    }
  }

  // The table is too large for the first cache, so the tactics are found while the weights are on their way.
  template <class FindPoints>
  HAYAGO_WARP void weigh(const PatternPlanes<Rows>& planes, Rows stale, Cell last, FindPoints find_points) {
    planes_ = planes;
    const Lookup lookup = look_up_window(last, stale, kInnerBit);
    refresh(planes, stale & outside_window(last));
    listed_ = {lookup.cell, step_motive(offset_.row, offset_.column)};
    boost_ = step_boost_;
    const auto hint = [&] {
      return (__ballot_sync(kAllLanes, lookup.both >= kNakadeHint) & kSideLanes) != 0;
    };
    list_tactics([&](auto found) { find_points(found, hint); });
    store(lookup);
  }

  HAYAGO_WARP std::uint32_t pattern(Cell cell) const {
    return read_point(strips_around(cell.column), cell.row, Place(0)).code;
  }

  HAYAGO_WARP void forbid(Cell cell) {
    __syncwarp();
    if (lane() == 0) {
      const std::uint32_t share = weights_at(cell) & shift_left(kHalf, side_);
      weights_at(cell) -= share;
      shared_.row_sums[cell.row] -= share;
    }
    __syncwarp();
  }

  HAYAGO_WARP Odds odds() const {
    const std::uint32_t extra = half(weights_at(listed_.cell)) * boost_ >> kBoostShift;
    const std::uint32_t share = half(at<std::uint32_t>(spare_ - kSumsToSpare), extra);
    const std::uint32_t total = warp_sum(share);
    return {extra, prefix_sum(share), total};
  }

  HAYAGO_WARP Draw draw(const Odds& odds, std::uint32_t pick) const {
    const int place = lane_holding(odds.running, pick);
    // In every other lane this wraps around, or exceeds its share.
    const std::uint32_t rest = count_between(pick, odds.running);
    if (__any_sync(kAllLanes, rest < odds.extra)) {
      return {{__shfl_sync(kAllLanes, listed_.cell.row, place),
               __shfl_sync(kAllLanes, listed_.cell.column, place)},
              __shfl_sync(kAllLanes, listed_.motive, place)};
    }
    // The last lanes read into the next row, but the pick never reaches them.
    const Address own_column = spare_ - kSumsToSpare + kSumsToWeights;
    const std::uint32_t running = prefix_sum(half(at<std::uint32_t>(own_column + place * kRowBytes)));
    return {{place, lane_holding(running, read_lane(rest - odds.extra, place))}, kNoMotive};
  }

 private:
  static constexpr std::uint32_t kHalf = 0xffff;
  // The mover's half of a word. The top two bytes are a factor for each half, and the lowest is a shift.
  static constexpr std::uint32_t kLowSide = 0x00'01'00'00;
  static constexpr std::uint32_t kHighSide = 0x01'00'00'10;
  static constexpr Address kWordBytes = sizeof(std::uint32_t);
  static constexpr Address kRowBytes = kStride * kWordBytes;
  static constexpr Address kSumsToWeights = sizeof(Shared::row_sums) + kOrigin * kWordBytes;
  static constexpr Address kSumsToSpare = offsetof(Shared, spare) - offsetof(Shared, row_sums);
  static constexpr Address kNoRoom = kMaxTacticalPoints * sizeof(Note);
  // Where a strip has its centre column.
  static constexpr int kCentreBit = 24 + kWindowRadius + 1;
  // No column comes this low, so it is free to stand for the 3x3 points in the middle of a window.
  static constexpr std::uint32_t kInnerBit = 1;

  // The lanes of the four points next to a window's centre.
  static constexpr std::uint32_t kSideLanes = 0b00100'01010'00100U << kWindowWidth;

  // Where a column lies in a strip. The rows above and below are not shifted there: their masks are, and the
  // scale makes up for that.
  struct Place {
    HAYAGO_WARP explicit Place(int columns_from_centre)
        : shift(pinned(columns_from_centre + kWindowRadius)),
          outer_masks(pinned(kAboveField.masks << shift)),
          outer_scale(pinned(kAboveField.scale >> shift)) {
      static_assert(kAboveField.masks == kBelowField.masks && kAboveField.scale >> 2 * kWindowRadius != 0);
    }

    std::uint32_t shift;
    std::uint32_t outer_masks;
    std::uint32_t outer_scale;
  };

  struct Reading {
    std::uint32_t code;
    bool is_empty;
  };

  // The mover's half of a word, plus `more`.
  HAYAGO_WARP std::uint32_t half(std::uint32_t both, std::uint32_t more = 0) const {
    return __dp2a_hi(both, side_, more);
  }
  HAYAGO_WARP std::uint32_t& weights_at(Cell cell) const {
    const Address row = multiply_add(cell.row, kRowBytes, sums_);
    return at<std::uint32_t>(multiply_add(cell.column, kWordBytes, row) + kSumsToWeights);
  }

  HAYAGO_WARP static Rows outside_window(Cell centre) {
    constexpr std::uint32_t kOtherColumns = ~std::rotr((1U << kWindowWidth) - 1, kWindowRadius);
    const int rows = lane() - centre.row;
    const std::uint32_t outside = rows * rows <= kWindowRadius * kWindowRadius ? kOtherColumns : ~0U;
    return Rows(__funnelshift_l(outside, outside, centre.column));
  }

  // A strip is a window's columns of one row, and one more on each side. This factor moves them to the low
  // seven bits of the top byte.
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

  // The code is that of pattern_code.
  HAYAGO_WARP Reading read_point(std::uint32_t strips, int row, const Place& place) const {
    constexpr std::uint32_t kBelowToAbove = kBelowField.scale / kAboveField.scale;
    constexpr std::uint32_t kStone = 0x0202;  // The point itself, in `own` or in `foe`.
    const std::uint32_t middle = read_lane(strips, row) >> place.shift;
    std::uint32_t code = __dp4a(read_lane(strips, row - 1) & place.outer_masks, below_factors_, 0U);
    code = __dp4a(read_lane(strips, row + 1) & place.outer_masks, above_factors_, code * kBelowToAbove);
    code = __dp4a(middle & kMiddleField.masks, middle_factors_, code * place.outer_scale);
    return {code, (middle & kStone) == 0};
  }

  // `also` is kInnerBit or 0.
  HAYAGO_WARP Lookup look_up_window(Cell centre, Rows stale, std::uint32_t also) const {
    const Cell cell{centre.row + offset_.row, static_cast<int>(as_computed(centre.column + offset_.column))};
    const Reading point = read_point(strips_around(centre.column), cell.row, place_);
    const bool is_stale =
        (read_lane(stale.word() * strip_factor(centre.column) + also, cell.row) & own_bits_) != 0;
    const std::uint32_t both = is_stale && point.is_empty ? __ldg(tables_.patterns + point.code) : 0;
    return {cell, as_computed(is_stale ? sums_ + cell.row * kWordBytes : spare_), both};
  }

  HAYAGO_WARP void store(const Lookup& lookup) {
    const std::uint32_t plain = lookup.both & ~kNakadeHint;
    const std::uint32_t both = __funnelshift_l(plain, plain, side_);
    std::uint32_t& weights = weights_at(lookup.cell);
    atomicAdd(&at<std::uint32_t>(lookup.sums), both - weights);
    if (lookup.sums != spare_) weights = both;
    __syncwarp();
  }

  template <class FindPoints>
  HAYAGO_WARP void list_tactics(FindPoints find_points) {
    const Address notes = address_of(shared_.notes.data());
    Address next = 0;
    find_points([&](Rows points, int motive) {
      Note note{points.word(), static_cast<std::uint32_t>(lane() * kWarpSize + motive)};
      std::uint32_t rows = __ballot_sync(kAllLanes, note.word != 0);
      do {
        if (is_first_of(rows)) {
          at<Note>(notes + next) = note;
          note.word &= note.word - 1;
        }
        next = min(next + Address{sizeof(Note)}, kNoRoom);
        rows = __ballot_sync(kAllLanes, note.word != 0);
      } while (rows != 0);
    });
    if (next == 0) return;

    __syncwarp();
    const Note note = at<Note>(notes + own_note_);
    const Draw noted{{static_cast<int>(note.row_and_motive / kWarpSize), lowest_bit(note.word)},
                     static_cast<int>(note.row_and_motive % kWarpSize)};
    const std::uint32_t boost = read_lane(boosts_, static_cast<int>(note.row_and_motive));
    listed_ = own_note_ < next ? noted : listed_;
    boost_ = own_note_ < next ? boost : boost_;
  }

  HAYAGO_WARP std::uint32_t bits_in_strip() const {
    if (lane() >= kWindowPoints) return 0;
    const bool is_inner = abs(offset_.row) <= 1 && abs(offset_.column) <= 1;
    return 1U << (kCentreBit + offset_.column) | (is_inner ? kInnerBit : 0);
  }

  Shared& shared_;
  const PatternTables& tables_;
  std::uint32_t side_ = kLowSide;
  PatternPlanes<Rows> planes_;
  std::uint32_t below_factors_ = pinned_uniform(kBelowField.factors);
  std::uint32_t middle_factors_ = pinned_uniform(kMiddleField.factors);
  std::uint32_t above_factors_ = pinned_uniform(kAboveField.factors);
  Address sums_ = pinned_constant(address_of(shared_.row_sums.data()));

  // These differ from lane to lane. The lanes beyond the window get its centre, which has no boost.
  Cell offset_{lane() < kWindowPoints ? lane() / kWindowWidth - kWindowRadius : 0,
               lane() < kWindowPoints ? lane() % kWindowWidth - kWindowRadius : 0};
  Place place_{offset_.column};
  std::uint32_t own_bits_ = pinned(bits_in_strip());
  Address spare_ = pinned(address_of(&shared_.spare[lane()]));
  Address own_note_ =
      pinned(lane() < kWindowPoints ? kNoRoom : (lane() - kWindowPoints) * Address{sizeof(Note)});
  // Lane i has the boost of motive i.
  std::uint32_t boosts_ = pinned(tables_.boost[min(lane(), int{kNoMotive})]);
  std::uint32_t step_boost_ = read_lane(boosts_, step_motive(offset_.row, offset_.column));
  Draw listed_;
  std::uint32_t boost_ = 0;
};

}  // namespace hayago::gpu
