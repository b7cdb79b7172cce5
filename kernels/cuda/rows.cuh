// The device's warp: each lane keeps its row in a register. See playout/rows.hpp for the contract.
#pragma once

#include <cstdint>

#include "kernels/playout/rows.hpp"
#include "kernels/portability.hpp"
#include "kernels/position.hpp"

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

HAYAGO_WARP std::uint32_t warp_sum(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
#endif
}

HAYAGO_WARP std::uint32_t warp_min(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value = min(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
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

class Rows {
 public:
  Rows() = default;
  HAYAGO_WARP explicit Rows(std::uint32_t word) : word_(word) {}

  HAYAGO_WARP static Rows load(const PointSet& set) { return Rows(set.words[lane()]); }
  HAYAGO_WARP static Rows square(int size) {
    return Rows(lane() >= 1 && lane() <= size ? (2U << size) - 2 : 0);
  }
  HAYAGO_WARP static Rows single(Cell cell) { return Rows(lane() == cell.row ? 1U << cell.column : 0); }
  HAYAGO_WARP static Rows around(Cell cell) {
    const std::uint32_t bit = 1U << cell.column;
    if (lane() == cell.row) return Rows(bit << 1 | bit >> 1);
    return Rows(static_cast<unsigned>(lane() - cell.row + 1) <= 2 ? bit : 0);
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
    const int row = lowest_bit(x.occupied_lanes());
    return {row, lowest_bit(read_lane(x.word_, row))};
  }

  HAYAGO_WARP friend Rows first_only(Rows x) {
    const bool first = (x.occupied_lanes() & ((1U << lane()) - 1)) == 0;
    return Rows(first ? x.word_ & -x.word_ : 0);
  }

 private:
  HAYAGO_WARP static int lowest_bit(std::uint32_t bits) { return __clz(static_cast<int>(__brev(bits))); }
  HAYAGO_WARP std::uint32_t occupied_lanes() const { return __ballot_sync(kAllLanes, word_ != 0); }

  std::uint32_t word_ = 0;
};

}  // namespace hayago::gpu
