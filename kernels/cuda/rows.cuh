// The device's warp: each lane keeps its row in a register. See playout/rows.hpp for the contract.
#pragma once

#include <cstdint>

#include "kernels/board/portability.hpp"
#include "kernels/board/position.hpp"
#include "kernels/playout/rows.hpp"

namespace hayago::gpu {

inline constexpr unsigned kAllLanes = 0xffffffffU;

// What the hardware allows. As a launch bound, it keeps registers from being the tighter limit.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kBlocksPerMultiprocessor = 32;
#elif __CUDA_ARCH__ == 890 || __CUDA_ARCH__ > 1000
inline constexpr int kBlocksPerMultiprocessor = 24;
#else
inline constexpr int kBlocksPerMultiprocessor = 16;
#endif

// A block is one warp.
HAYAGO_WARP int lane() { return static_cast<int>(threadIdx.x); }

HAYAGO_WARP std::uint32_t read_lane(std::uint32_t value, int source) {
  return __shfl_sync(kAllLanes, value, source);
}

// The same value, but opaque. The compiler keeps it in a register, where it would otherwise work it out from
// the lane's number again on every move.
HAYAGO_WARP std::uint32_t pinned(std::uint32_t value) { return read_lane(value, lane()); }

template <class T>
HAYAGO_WARP T* pinned(T* shared) {
  return static_cast<T*>(
      __cvta_shared_to_generic(pinned(static_cast<std::uint32_t>(__cvta_generic_to_shared(shared)))));
}

// Likewise for a value that all lanes have. The compiler sees through a plain shuffle of that.
HAYAGO_WARP std::uint32_t pinned_constant(std::uint32_t value) { return read_lane(value + lane(), 0); }

template <class T>
HAYAGO_WARP T& pinned_for_all(T& shared) {
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(&shared));
  return *static_cast<T*>(__cvta_shared_to_generic(pinned_constant(address)));
}

// As `value << bits`, in one instruction that the compiler does not rearrange into several.
HAYAGO_WARP std::uint32_t shift_left(std::uint32_t value, int bits) {
  return __funnelshift_l(0, value, bits);
}

// Byte i of the result is the byte of `high:low` that hex digit i of `places` names, from 0 to 7. Unlike
// __byte_perm, it spends no instruction on masking the digits.
HAYAGO_WARP std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t places) {
  std::uint32_t picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(places));
  return picked;
}

HAYAGO_WARP std::uint32_t warp_sum(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
#endif
}

HAYAGO_WARP std::uint32_t warp_max(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value = max(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
#endif
}

// Adds up the low bytes of each four lanes, as a matrix product where there are sure to be tensor cores.
// `one` is a pinned 1, which that product takes only from a register.
HAYAGO_WARP std::uint32_t sum_bytes_by_fours(std::uint32_t value, [[maybe_unused]] std::uint32_t one) {
#if __CUDA_ARCH__ >= 800
  std::uint32_t sum;
  asm volatile("{ .reg .s32 t; mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, t}, {%1}, {%2}, {0, 0}; }"
               : "=r"(sum)
               : "r"(value), "r"(one));
  return sum;
#else
  value &= 0xff;
  value += __shfl_xor_sync(kAllLanes, value, 1);
  return value + __shfl_xor_sync(kAllLanes, value, 2);
#endif
}

// Inclusive. The shuffle's own predicate saves a comparison a step.
HAYAGO_WARP std::uint32_t prefix_sum(std::uint32_t value) {
#pragma unroll
  for (int step = 1; step < kWarpSize; step *= 2) {
    asm volatile(
        "{ .reg .u32 t; .reg .pred p; shfl.sync.up.b32 t|p, %0, %1, 0, 0xffffffff; @p add.u32 %0, %0, t; }"
        : "+r"(value)
        : "r"(step));
  }
  return value;
}

// The lane whose share of a prefix sum holds `pick`.
HAYAGO_WARP int lane_holding(std::uint32_t running, std::uint32_t pick) {
  return __popc(__ballot_sync(kAllLanes, running <= pick));
}

// Whether this lane is the first in a ballot.
HAYAGO_WARP bool is_first_of(std::uint32_t lanes) {
  return shift_left(lanes, kWarpSize - 1 - lane()) == 1U << (kWarpSize - 1);
}

// The bits must not all be 0.
HAYAGO_WARP int lowest_bit(std::uint32_t bits) {
  int place;
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(place) : "r"(__brev(bits)));
  return place;
}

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
    // Binary 101 in the cell's row, 010 in the next ones, and nothing further off.
    const int rows = lane() - cell.row;
    return Rows(max(5 - 3 * rows * rows, 0) << (cell.column - 1));
  }

  // This lane's row.
  HAYAGO_WARP std::uint32_t word() const { return word_; }

  HAYAGO_WARP friend Rows operator&(Rows a, Rows b) { return Rows(a.word_ & b.word_); }
  HAYAGO_WARP friend Rows operator|(Rows a, Rows b) { return Rows(a.word_ | b.word_); }
  HAYAGO_WARP friend Rows operator^(Rows a, Rows b) { return Rows(a.word_ ^ b.word_); }
  HAYAGO_WARP friend Rows operator+(Rows a, Rows b) { return Rows(a.word_ + b.word_); }
  HAYAGO_WARP friend Rows operator~(Rows a) { return Rows(~a.word_); }
  HAYAGO_WARP friend Rows operator<<(Rows a, int bits) { return Rows(a.word_ << bits); }
  HAYAGO_WARP friend Rows operator>>(Rows a, int bits) { return Rows(a.word_ >> bits); }
  HAYAGO_WARP Rows& operator&=(Rows other) { return *this = *this & other; }
  HAYAGO_WARP Rows& operator|=(Rows other) { return *this = *this | other; }

  HAYAGO_WARP friend Rows from_above(Rows x) { return Rows(__shfl_down_sync(kAllLanes, x.word_, 1)); }
  HAYAGO_WARP friend Rows from_below(Rows x) { return Rows(__shfl_up_sync(kAllLanes, x.word_, 1)); }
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
