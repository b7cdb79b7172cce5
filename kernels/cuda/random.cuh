// A playout's cuRAND stream.
#pragma once

#include <curand_kernel.h>

#include "kernels/cuda/rows.cuh"

namespace hayago::gpu {

// Each lane computes one Philox block of the stream, and the warp then reads the words in order.
class Random {
 public:
  static constexpr std::uint32_t kWords = 4 * kWarpSize;

  struct alignas(16) Shared {
    std::array<std::uint32_t, kWords> words;
  };

  HAYAGO_WARP Random(Shared& shared, std::uint64_t seed, std::uint64_t playout)
      : shared_(shared),
        own_words_(pinned(shared.words.data() + lane() / 4)),
        seed_(seed),
        playout_(playout) {}

  HAYAGO_WARP std::uint32_t below(std::uint32_t bound) {
    if (used_ % kWords == 0) refill();
    return __umulhi(shared_.words[used_++ % kWords], bound);
  }

  // One for each four lanes. See light/playout.hpp.
  class Dice {
   public:
    HAYAGO_WARP explicit Dice(std::uint32_t word) : word_(word) {}

    HAYAGO_WARP std::uint32_t below(std::uint32_t bound) {
      const std::uint32_t drawn = __umulhi(word_, bound);
      word_ *= bound;
      return drawn;
    }

   private:
    std::uint32_t word_;
  };

  // Uses up the next eight words. A stream is read this way or the other.
  HAYAGO_WARP Dice roll() {
    if (used_ % kWords == 0) refill();
    const Dice dice(own_words_[used_ % kWords]);
    used_ += kWarpSize / 4;
    return dice;
  }

 private:
  HAYAGO_WARP void refill() {
    curandStatePhilox4_32_10_t state;
    curand_init(seed_, playout_, 4ULL * (used_ / 4 + lane()), &state);
    __syncwarp();
    reinterpret_cast<uint4*>(shared_.words.data())[lane()] = curand4(&state);
    __syncwarp();
  }

  Shared& shared_;
  const std::uint32_t* own_words_;
  std::uint64_t seed_;
  std::uint64_t playout_;
  std::uint32_t used_ = 0;
};

// A block's shared memory. As one object it needs only one base address.
template <class BoardType>
struct Storage {
  Random::Shared random;
  typename BoardType::Shared board;
};

}  // namespace hayago::gpu
