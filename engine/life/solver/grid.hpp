// A rectangle of up to 128 points, and sets of them as bits.
#pragma once

#include <bit>
#include <cstdint>

namespace hayago::solve {

using Bits = __uint128_t;
using Cell = std::uint8_t;  // The number of a bit.

inline constexpr int kMaxCells = 128;
inline constexpr Cell kPass = kMaxCells;  // Also stands for no cell.

inline Bits bit(int cell) { return cell < kMaxCells ? Bits{1} << cell : 0; }
inline Bits lowest(Bits bits) { return bits & -bits; }
inline bool several(Bits bits) { return (bits & (bits - 1)) != 0; }
inline std::uint64_t low_word(Bits bits) { return static_cast<std::uint64_t>(bits); }
inline std::uint64_t high_word(Bits bits) { return static_cast<std::uint64_t>(bits >> 64); }
inline int count(Bits bits) { return std::popcount(low_word(bits)) + std::popcount(high_word(bits)); }

// kPass if there is none.
inline Cell first_cell(Bits bits) {
  return low_word(bits) != 0 ? std::countr_zero(low_word(bits)) : 64 + std::countr_zero(high_word(bits));
}

template <typename Visit>
void for_each_cell(Bits bits, Visit visit) {
  for (std::uint64_t word = low_word(bits); word != 0; word &= word - 1) visit(std::countr_zero(word));
  for (std::uint64_t word = high_word(bits); word != 0; word &= word - 1) visit(64 + std::countr_zero(word));
}

inline std::uint64_t mix(std::uint64_t hash, Bits bits) {
  const auto fold = [](Bits product) { return low_word(product) ^ high_word(product); };
  hash *= 0x94d049bb133111eb;  // Or a small seed could cancel the first few cells.
  hash = fold(Bits{hash ^ low_word(bits)} * 0x9e3779b97f4a7c15);
  return fold(Bits{hash ^ high_word(bits)} * 0xbf58476d1ce4e5b9);
}

// The cells that are in at least so many of four sets.
struct Tally {
  Tally(Bits a, Bits b, Bits c, Bits d)
      : one(a | b | c | d),
        two((a & b) | (c & d) | ((a | b) & (c | d))),
        three((a & b & (c | d)) | (c & d & (a | b))) {}

  Bits one;
  Bits two;
  Bits three;
};

class Grid {
 public:
  Grid() = default;
  Grid(int width, int height) : width_(width) {
    for (int cell = 0; cell < width * height; ++cell) {
      all_ |= bit(cell);
      if (cell % width != 0) has_west_ |= bit(cell);
    }
  }

  int width() const { return width_; }
  Bits all() const { return all_; }

  // With the cells beside them.
  Bits grow(Bits bits) const { return bits | east(bits) | west(bits) | north(bits) | south(bits); }
  // Counts, for every cell, those of `bits` beside it or diagonal to it.
  Tally beside(Bits bits) const { return {east(bits), west(bits), north(bits), south(bits)}; }
  Tally diagonal(Bits bits) const {
    return {north(east(bits)), north(west(bits)), south(east(bits)), south(west(bits))};
  }
  // With all of `ground` that they are joined to.
  Bits flood(Bits bits, Bits ground) const {
    for (Bits before = 0; bits != before;) {
      before = bits;
      bits |= grow(bits) & ground;
    }
    return bits;
  }

 private:
  Bits east(Bits bits) const { return bits << 1 & has_west_; }
  Bits west(Bits bits) const { return (bits & has_west_) >> 1; }
  // The mask tells the compiler that the shift is less than a word.
  Bits north(Bits bits) const { return bits << (width_ & 63) & all_; }
  Bits south(Bits bits) const { return bits >> (width_ & 63); }

  int width_ = 0;
  Bits all_ = 0;
  Bits has_west_ = 0;
};

}  // namespace hayago::solve
