// A playout's cuRAND stream.
#pragma once

#include <curand_kernel.h>

#include <array>

#include "kernels/cuda/warp.cuh"

namespace hayago::gpu {

// Each lane computes one Philox block of the stream, and the warp then reads the words in order.
class Random {
 public:
  struct alignas(uint4) Shared {
    std::array<uint4, kWarpSize> blocks;
  };

  HAYAGO_WARP Random(Shared& shared, std::uint64_t seed, std::uint64_t playout)
      : shared_(shared), seed_(seed), playout_(playout) {}

  HAYAGO_WARP std::uint32_t peek() { return read(end_); }
  HAYAGO_WARP void skip(int words = 1) { left_ += words * sizeof(std::uint32_t); }
  HAYAGO_WARP std::uint32_t next() {
    const std::uint32_t word = peek();
    skip();
    return word;
  }

  // One for each four lanes. See light/playout.hpp.
  class Dice {
   public:
    HAYAGO_WARP explicit Dice(std::uint32_t word) : word_(word) {}

    HAYAGO_WARP std::uint32_t below(std::uint32_t bound) {
      // One multiplication gives both halves.
      std::uint32_t drawn;
      asm("{ .reg .u64 t; mul.wide.u32 t, %1, %2; mov.b64 {%1, %0}, t; }"
          : "=r"(drawn), "+r"(word_)
          : "r"(bound));
      return drawn;
    }

   private:
    std::uint32_t word_;
  };

  // Uses up the next eight words. A stream is read this way or the other.
  HAYAGO_WARP Dice roll() {
    const Dice dice(read(own_end_));
    skip(kWarpSize / 4);
    return dice;
  }

 private:
  HAYAGO_WARP std::uint32_t read(Address end) {
    if (left_ == 0) refill();
    return as_computed(at<std::uint32_t>(end + left_));
  }

  HAYAGO_WARP void refill() {
    curandStatePhilox4_32_10_t state;
    curand_init(seed_, playout_, 4ULL * (blocks_used_ + lane()), &state);
    __syncwarp();
    shared_.blocks[lane()] = curand4(&state);
    __syncwarp();
    blocks_used_ += kWarpSize;
    left_ = -Address{sizeof(Shared)};
  }

  Shared& shared_;
  Address end_ = address_of(&shared_ + 1);
  // As many words further on as this lane's die is.
  Address own_end_ = pinned(end_ + lane() / 4 * Address{sizeof(std::uint32_t)});
  std::uint64_t seed_;
  std::uint64_t playout_;
  std::uint32_t blocks_used_ = 0;
  // Minus the bytes that are still to be read.
  std::uint32_t left_ = 0;
};

// A block's shared memory. As one object it needs only one base address.
template <class BoardType>
struct Storage {
  Random::Shared random;
  typename BoardType::Shared board;
};

}  // namespace hayago::gpu
