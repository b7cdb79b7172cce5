// The device's warp: each lane keeps its row in a register. See playout/rows.hpp for the contract.
#pragma once

#include <cstdint>

#include "kernels/board/position.hpp"
#include "kernels/cuda/warp.cuh"
#include "kernels/playout/rows.hpp"

namespace hayago::gpu {

class Rows {
 public:
  Rows() = default;
  HAYAGO_WARP explicit Rows(std::uint32_t word) : word_(word) {}

  HAYAGO_WARP static Rows load(const PointSet& set) { return Rows(set.words[lane()]); }
  HAYAGO_WARP static Rows board(BoardSize size) {
    return Rows(lane() >= 1 && lane() <= size.height ? (2U << size.width) - 2 : 0);
  }
  HAYAGO_WARP static Rows single(Cell cell) {
    return Rows(shift_left(lane() == cell.row ? 1 : 0, cell.column));
  }
  HAYAGO_WARP static Rows around(Cell cell) {
    // At the top of a word: binary 101 in the cell's row, 010 in the next ones, and nothing further off.
    const int rows = lane() - cell.row;
    return Rows(__funnelshift_lc(0, 0b101U << 29, rows * rows) >> (30 - cell.column));
  }

  // This lane's row.
  HAYAGO_WARP std::uint32_t word() const { return word_; }

  HAYAGO_WARP friend Rows operator&(Rows a, Rows b) { return Rows(a.word_ & b.word_); }
  HAYAGO_WARP friend Rows operator|(Rows a, Rows b) { return Rows(a.word_ | b.word_); }
  HAYAGO_WARP friend Rows operator^(Rows a, Rows b) { return Rows(a.word_ ^ b.word_); }
  HAYAGO_WARP friend Rows operator+(Rows a, Rows b) { return Rows(a.word_ + b.word_); }
  HAYAGO_WARP friend Rows operator-(Rows a, Rows b) { return Rows(a.word_ - b.word_); }
  HAYAGO_WARP friend Rows operator~(Rows a) { return Rows(~a.word_); }
  HAYAGO_WARP friend Rows operator<<(Rows a, int bits) { return Rows(a.word_ << bits); }
  HAYAGO_WARP friend Rows operator>>(Rows a, int bits) { return Rows(a.word_ >> bits); }
  HAYAGO_WARP Rows& operator&=(Rows other) { return *this = *this & other; }
  HAYAGO_WARP Rows& operator|=(Rows other) { return *this = *this | other; }

  HAYAGO_WARP friend Rows from_above(Rows x) { return Rows(__shfl_down_sync(kAllLanes, x.word_, 1)); }
  HAYAGO_WARP friend Rows from_below(Rows x) { return Rows(__shfl_up_sync(kAllLanes, x.word_, 1)); }
  HAYAGO_WARP friend Rows as_computed(Rows x) {
    asm("" : "+r"(x.word_));
    return x;
  }
  HAYAGO_WARP friend bool any(Rows x) { return __any_sync(kAllLanes, x.word_ != 0) != 0; }
  HAYAGO_WARP friend int count(Rows x) { return static_cast<int>(warp_sum(__popc(x.word_))); }

  HAYAGO_WARP friend Cell first_cell(Rows x) {
    const int row = lowest_bit(__ballot_sync(kAllLanes, x.word_ != 0));
    return {row, lowest_bit(read_lane(x.word_, row))};
  }

  HAYAGO_WARP friend Rows first_only(Rows x) {
    return Rows(is_first_of(__ballot_sync(kAllLanes, x.word_ != 0)) ? x.word_ & -x.word_ : 0);
  }

 private:
  std::uint32_t word_ = 0;
};

}  // namespace hayago::gpu
