// The host's Philox against cuRAND's host generator, which needs no GPU.
#include "kernels/cpu/philox.hpp"

#include <curand.h>
#include <doctest/doctest.h>

#include <vector>

TEST_CASE("the host's Philox gives cuRAND's words") {
  constexpr std::uint64_t kSeed = 0x0123456789abcdef;
  constexpr std::size_t kSubsequences = 65536;  // What the generator deals its output over.
  constexpr std::size_t kCounters = 3;
  std::vector<unsigned> words(4 * kSubsequences * kCounters);
  curandGenerator_t generator = nullptr;
  REQUIRE(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) == CURAND_STATUS_SUCCESS);
  REQUIRE(curandSetPseudoRandomGeneratorSeed(generator, kSeed) == CURAND_STATUS_SUCCESS);
  REQUIRE(curandGenerate(generator, words.data(), words.size()) == CURAND_STATUS_SUCCESS);
  curandDestroyGenerator(generator);

  for (const std::size_t subsequence : {0, 1, 31, 4097, 65535}) {
    for (std::size_t counter = 0; counter < kCounters; ++counter) {
      const auto block = hayago::cpu::philox(kSeed, subsequence, counter);
      for (std::size_t i = 0; i < block.size(); ++i) {
        CHECK(block[i] == words[4 * (kSubsequences * counter + subsequence) + i]);
      }
    }
  }
}
