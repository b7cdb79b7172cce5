// The light playouts' board: every point names its chain, and every chain keeps a sum over its liberties.
//
// Uniform moves need no patterns, only whether a chain is in atari, and the sums tell that without a flood
// fill. Each backend has a `Chains` type that keeps these arrays (cuda/chains.cuh, cpu/chains.hpp); this file
// is what they share.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/playout/rows.hpp"

namespace hayago::light {

// Points are numbered row by row, with one border point between rows and a border row at each end.
struct Grid {
  BoardSize size;
  // These stand in for divisions by the stride and by the width, exactly, on every size.
  int reciprocal = 0x10000 / (size.width + 1) + 1;
  int width_reciprocal = 0x10000 / std::max(size.width, 1) + 1;

  HAYAGO_INLINE constexpr int stride() const { return size.width + 1; }
  HAYAGO_INLINE constexpr int length() const { return (size.height + 2) * stride() + 1; }
  HAYAGO_INLINE constexpr int point(Cell cell) const { return cell.row * stride() + cell.column; }
  HAYAGO_INLINE constexpr Cell cell(int point) const {
    const int row = point * reciprocal >> 16;
    return {row, point - row * stride()};
  }
  // Of a Point::index, from 0.
  HAYAGO_INLINE constexpr int row_of_index(int index) const { return index * width_reciprocal >> 16; }
  HAYAGO_INLINE constexpr bool contains(Cell cell) const {
    return cell.row >= 1 && cell.row <= size.height && cell.column >= 1;
  }

  // Directions run from 0 to 3.
  HAYAGO_INLINE constexpr int side(int direction) const {
    return ((direction & 1) != 0 ? 1 : stride()) * ((direction & 2) - 1);
  }
  HAYAGO_INLINE constexpr int diagonal(int direction) const {
    return side(direction) + side((direction + 1) & 3);
  }
};

inline constexpr int kDirections = 4;
inline constexpr int kNoPoint = 0;

// The colours are at the ends, so that the device can tell each by one comparison.
enum Content : std::uint8_t { kBlack, kEmpty, kBorder, kWhite };

HAYAGO_INLINE constexpr Content content_of(Color color) { return color == Color::kBlack ? kBlack : kWhite; }

HAYAGO_INLINE constexpr Content foe_of(Content mover) {
  return static_cast<Content>(kBlack + kWhite - mover);
}

// A chain's sum is minus a liberty's key for each stone next to it. A key's fields are a count (10 bits), the
// coordinates (13 bits) and half their squares (9 bits): just wide enough that up to four keys, one of them
// k, add up to a multiple of k only if all are k.
HAYAGO_INLINE constexpr std::uint32_t liberty_key(Cell cell) {
  const auto row = static_cast<std::uint32_t>(cell.row);
  const auto column = static_cast<std::uint32_t>(cell.column);
  constexpr std::uint32_t kColumnStep = 3 * (kMaxBoardSize - 1) + 1;  // More than three rows can differ by.
  constexpr std::uint32_t kCoordinate = 1 << 10;
  constexpr std::uint32_t kSquare = 1 << 22;
  return 1 + row * (row * kSquare + kSquare + kCoordinate) +
         column * (column * kSquare + kSquare + kColumnStep * kCoordinate);
}

HAYAGO_INLINE constexpr bool is_last_liberty(std::uint32_t sum, std::uint32_t key) {
  const std::uint32_t minus_count = sum | ~3U;  // Right for up to four keys, and more never match.
  return sum == minus_count * key;
}

// Each of a point's sides and diagonals casts a vote, and their total says whether the mover may play there.
// It takes one side that gives the stone a liberty, and 4 points against an eye: 4 for a side that is open or
// the enemy's, 2 for an enemy diagonal and 1 for a diagonal off the board.
inline constexpr std::uint32_t kBreathes = 64;
// With this head start, each of the two counts carries into a bit of its own just when it is enough.
inline constexpr std::uint32_t kEnoughVotes = 4 * kBreathes + 32;
inline constexpr std::uint32_t kHeadStart = kEnoughVotes - (kBreathes + 4);

// Each side comes with the diagonal that follows it. That matters only beside an own stone, or else it is
// off the board like its side, or the point is no eye anyway. So only those diagonals are looked at.
constexpr std::uint32_t diagonal_vote(Content mover, Content diagonal) {
  return diagonal == kBorder ? 1 : diagonal == kEmpty || diagonal == mover ? 0 : 2;
}

constexpr std::uint32_t side_vote(Content mover, Content side, bool last_liberty) {
  constexpr std::uint32_t kShare = kHeadStart / kDirections;
  if (side == kBorder) return kShare + diagonal_vote(mover, kBorder);
  if (side == mover) return kShare + (last_liberty ? 0 : kBreathes);
  return kShare + (side == kEmpty || last_liberty ? kBreathes + 4 : 4);
}

// None if the mover may play.
HAYAGO_INLINE constexpr std::uint32_t missing_votes(std::uint32_t total) { return ~total & kEnoughVotes; }

// Points are tried this many at a time: a warp has four lanes for each.
inline constexpr int kCandidates = 8;

}  // namespace hayago::light
