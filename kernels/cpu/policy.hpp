// Implements network/policy.hpp. The loops over a block have no branches, and the compiler makes vectors of
// them. `kLanes` only keeps the copies for different instruction sets apart.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "kernels/network/policy.hpp"

namespace hayago::cpu {

template <int kLanes>
class Policy {
 public:
  static void find_odds(std::span<const float> logits, const PointSet& moves, BoardSize size,
                        float temperature, Odds& odds) {
    odds.pass = size.points();
    const int blocks = odds.pass / kBlock + 1;
    const Masks masks = masks_of(moves, size);
    odds.moves = 0;
    for (int block = 0; block < blocks; ++block) odds.moves += std::popcount(masks[block]);
    std::fill_n(&odds.by_place[(blocks - 1) * std::size_t{kBlock}], kBlock, 0);
    std::copy_n(logits.begin(), odds.pass + 1, odds.by_place.begin());

    Block<std::int32_t> highest;
    highest.fill(kLeastInt);
    for (int block = 0; block < blocks; ++block) {
      for (int i = 0; i < kBlock; ++i) {
        const std::int32_t logit = in_order(std::bit_cast<std::int32_t>(odds.by_place[block * kBlock + i]));
        const std::int32_t is_move = all_ones_if((masks[block] & kBits[i]) != 0);
        highest[i] = larger(highest[i], (logit & is_move) | (kLeastInt & ~is_move));
      }
    }
    std::int32_t top = in_order(std::bit_cast<std::int32_t>(logits.back()));
    for (const std::int32_t logit : highest) top = larger(top, logit);
    const float offset = odds.highest_logit = std::bit_cast<float>(in_order(top));

    const float scale = std::numbers::log2e_v<float> / temperature;
    Block<float> sums{};
    for (int block = 0; block < blocks; ++block) {
      for (int i = 0; i < kBlock; ++i) {
        float& value = odds.by_place[block * kBlock + i];
        const auto power = std::bit_cast<std::int32_t>(power_of_two((value - offset) * scale));
        sums[i] += value = std::bit_cast<float>(power & all_ones_if((masks[block] & kBits[i]) != 0));
      }
    }
    odds.by_place[odds.pass] = power_of_two((logits.back() - offset) * scale);
    constexpr int kQuarter = kBlock / 4;
    odds.sum = 0;
    for (int i = 0; i < kQuarter; ++i)
      odds.sum += (sums[i] + sums[i + kQuarter]) + (sums[i + 2 * kQuarter] + sums[i + 3 * kQuarter]);
  }

  static int find_likeliest(const Odds& odds, std::span<std::uint16_t> places) {
    const auto wanted = static_cast<int>(places.size());
    const int blocks = odds.pass / kBlock + 1;
    Keys keys;
    Block<std::int32_t> best{};
    for (int block = 0; block < blocks; ++block) {
      for (int i = 0; i < kBlock; ++i) {
        const int place = block * kBlock + i;
        keys[place] = (std::bit_cast<std::int32_t>(odds.by_place[place]) | kPlaceMask) - place;
        best[i] = larger(best[i], keys[place]);
      }
    }

    // The places are dealt into piles. A key that is below the best of `wanted` piles has no hope.
    const Block<std::int32_t> ranks = ranks_of(best, best);
    std::int32_t least = kPlaceMask + 1;
    for (int i = 0; i < kBlock; ++i) least = larger(least, best[i] & all_ones_if(ranks[i] + 1 == wanted));
    Keys hopeful;
    int count = 0;
    for (int block = 0; block < blocks; ++block) {
      std::uint32_t found = 0;
      for (int i = 0; i < kBlock; ++i) found |= kBits[i] & all_ones_if(keys[block * kBlock + i] >= least);
      for (; found != 0; found &= found - 1)
        hopeful[count++] = keys[block * kBlock + std::countr_zero(found)];
    }

    const std::span all = std::span(hopeful).first(count);
    for (int first = 0; first < count; first += kBlock) {
      Block<std::int32_t> some{};
      const int size = std::min(count - first, kBlock);
      std::copy_n(&hopeful[first], size, some.begin());
      const Block<std::int32_t> order = ranks_of(some, all);
      for (int i = 0; i < size; ++i) keys[order[i]] = some[i];
    }
    count = std::min(count, wanted);
    for (int i = 0; i < count; ++i) places[i] = ~keys[i] & kPlaceMask;
    return count;
  }

 private:
  static constexpr int kBlock = Odds::kBlock;
  static constexpr int kPlaces = std::tuple_size_v<decltype(Odds::by_place)>;
  static constexpr std::int32_t kLeastInt = std::numeric_limits<std::int32_t>::min();
  // A key is the bits of a move's odds, which have their order, and ends with its place, reversed.
  static constexpr std::int32_t kPlaceMask = std::bit_ceil(unsigned{kPlaces}) - 1;

  template <class T>
  using Block = std::array<T, kBlock>;
  using Keys = std::array<std::int32_t, kPlaces>;
  using Masks = std::array<std::uint32_t, kPlaces / kBlock>;

  static constexpr Block<std::uint32_t> kBits = [] {
    Block<std::uint32_t> bits{};
    for (int i = 0; i < kBlock; ++i) bits[i] = 1U << i;
    return bits;
  }();

  static std::int32_t all_ones_if(bool condition) { return -static_cast<std::int32_t>(condition); }
  static std::int32_t larger(std::int32_t a, std::int32_t b) { return a > b ? a : b; }
  // Gives a float's bits the order of the floats, or undoes that.
  static std::int32_t in_order(std::int32_t bits) { return bits ^ (bits >> 31 & ~kLeastInt); }

  // A bit for each place.
  static Masks masks_of(const PointSet& moves, BoardSize size) {
    Masks masks{};
    std::uint64_t bits = 0;
    for (int row = 0, place = 0; row < size.height; ++row, place += size.width) {
      bits |= std::uint64_t{moves.words[row + 1] >> 1} << place % kBlock;
      masks[place / kBlock] = static_cast<std::uint32_t>(bits);
      bits >>= (place % kBlock + size.width) & kBlock;
    }
    masks[size.points() / kBlock] = static_cast<std::uint32_t>(bits);
    return masks;
  }

  // For an exponent of at most 0. The least result is far from the denormal numbers, which are slow.
  static float power_of_two(float exponent) {
    constexpr auto kMostBits = std::bit_cast<std::int32_t>(43.0F);
    constexpr float kRounder = 3 << 22;  // Adding it leaves a whole number in the lowest bits.
    const std::int32_t size = std::bit_cast<std::int32_t>(exponent) & ~kLeastInt;
    const float x = -std::bit_cast<float>(size < kMostBits ? size : kMostBits);
    const float whole = x + kRounder;
    const float y = (x - (whole - kRounder)) * std::numbers::ln2_v<float>;
    const float series =
        1 + y * (1 + y * (1.0F / 2 + y * (1.0F / 6 + y * (1.0F / 24 + y * (1.0F / 120 + y * (1.0F / 720))))));
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(series) +
                                (std::bit_cast<std::uint32_t>(whole) << 23));
  }

  // For each key, how many of the others are higher.
  static Block<std::int32_t> ranks_of(const Block<std::int32_t>& keys, std::span<const std::int32_t> others) {
    Block<std::int32_t> ranks{};
    for (const std::int32_t other : others) {
      for (int i = 0; i < kBlock; ++i) ranks[i] += other > keys[i];
    }
    return ranks;
  }
};

}  // namespace hayago::cpu
