// Philox4x32-10 (Salmon et al., 2011) as cuRAND lays it out, for machines without the toolkit.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "kernels/playout/rows.hpp"

namespace hayago::cpu {

using PhiloxBlock = std::array<std::uint32_t, 4>;

HAYAGO_INLINE constexpr PhiloxBlock philox(std::uint64_t seed, std::uint64_t subsequence,
                                           std::uint64_t counter) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  PhiloxBlock x{low(counter), low(counter >> 32), low(subsequence), low(subsequence >> 32)};
  std::uint32_t key0 = low(seed);
  std::uint32_t key1 = low(seed >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * x[0];
    const std::uint64_t second = std::uint64_t{0xcd9e8d57} * x[2];
    x = {low(second >> 32) ^ x[1] ^ key0, low(second), low(first >> 32) ^ x[3] ^ key1, low(first)};
    key0 += 0x9e3779b9;
    key1 += 0xbb67ae85;
  }
  return x;
}

// The stream of one playout.
class Random {
 public:
  // Eight words, of which only those that are asked for are computed. See light/playout.hpp.
  class Dice {
   public:
    static constexpr int kCount = 8;

    HAYAGO_INLINE Dice(Random& random, std::uint32_t first) : random_(&random), first_(first) {}

    // Offers each die's draw in turn, until one is taken. All are spent either way.
    template <class Takes>
    HAYAGO_INLINE bool offer_below(std::uint32_t bound, Takes takes) {
      const std::uint32_t spent = std::exchange(spent_, spent_ * bound);
      for (int die = 0; die < kCount; ++die) {
        if (takes(draw_below(random_->word(first_ + die) * spent, bound))) return true;
      }
      return false;
    }

   private:
    Random* random_;
    std::uint32_t first_;
    std::uint32_t spent_ = 1;  // The product of the earlier bounds.
  };

  HAYAGO_INLINE Random(std::uint64_t seed, std::uint64_t playout) : seed_(seed), playout_(playout) {}

  HAYAGO_INLINE std::uint32_t peek() { return word(used_); }
  HAYAGO_INLINE void skip() { ++used_; }
  HAYAGO_INLINE std::uint32_t next() { return word(used_++); }
  HAYAGO_INLINE Dice roll() { return {*this, std::exchange(used_, used_ + Dice::kCount)}; }

 private:
  HAYAGO_INLINE std::uint32_t word(std::uint32_t place) {
    if (place / 4 != counter_) {
      counter_ = place / 4;
      block_ = philox(seed_, playout_, counter_);
    }
    return block_[place % 4];
  }

  std::uint64_t seed_;
  std::uint64_t playout_;
  std::uint32_t used_ = 0;
  std::uint32_t counter_ = ~0U;  // Of the block at hand.
  PhiloxBlock block_{};
};

}  // namespace hayago::cpu
