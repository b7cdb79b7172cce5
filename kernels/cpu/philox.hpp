// Philox4x32-10 (Salmon et al., 2011) as cuRAND lays it out, for machines without the toolkit.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/portability.hpp"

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
  HAYAGO_INLINE Random(std::uint64_t seed, std::uint64_t playout) : seed_(seed), playout_(playout) {}

  HAYAGO_INLINE std::uint32_t below(std::uint32_t bound) {
    if (used_ >= block_end_) {
      block_ = philox(seed_, playout_, used_ / 4);
      block_end_ = used_ / 4 * 4 + 4;
    }
    return static_cast<std::uint32_t>(std::uint64_t{block_[used_++ % 4]} * bound >> 32);
  }

  HAYAGO_INLINE void skip(std::uint32_t words) { used_ += words; }

 private:
  std::uint64_t seed_;
  std::uint64_t playout_;
  std::uint32_t used_ = 0;
  std::uint32_t block_end_ = 0;
  PhiloxBlock block_{};
};

}  // namespace hayago::cpu
