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
  // Stands in for a division by the stride, exactly, on every size.
  int reciprocal = 0x10000 / (size.width + 1) + 1;

  HAYAGO_INLINE constexpr int stride() const { return size.width + 1; }
  HAYAGO_INLINE constexpr int length() const { return (size.height + 2) * stride() + 1; }
  HAYAGO_INLINE constexpr int point(Cell cell) const { return cell.row * stride() + cell.column; }
  HAYAGO_INLINE constexpr Cell cell(int point) const {
    const int row = point * reciprocal >> 16;
    return {row, point - row * stride()};
  }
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

enum Content : std::uint8_t { kEmpty, kBlack, kWhite, kBorder };

HAYAGO_INLINE constexpr Content content_of(Color color) { return color == Color::kBlack ? kBlack : kWhite; }

// A label says what is on a point and which point holds its chain's sum. An empty point holds its own key.
// The low four bits are 4 + content, which lets the device pick a byte of a constant by the whole label.
HAYAGO_INLINE constexpr std::uint32_t make_label(int holder, Content content) {
  return holder << 4 | 4 | content;
}
HAYAGO_INLINE constexpr Content content(std::uint32_t label) { return static_cast<Content>(label & 3); }
HAYAGO_INLINE constexpr int holder(std::uint32_t label) { return static_cast<int>(label >> 4); }

// A chain's sum is minus a liberty's key for each stone next to it. A key's fields are a count (10 bits), the
// coordinates (13 bits) and half their squares (9 bits): just wide enough that up to four keys, one of them
// k, add up to a multiple of k only if all are k.
HAYAGO_INLINE constexpr std::uint32_t liberty_key(Cell cell) {
  const auto row = static_cast<std::uint32_t>(cell.row);
  const auto column = static_cast<std::uint32_t>(cell.column);
  constexpr std::uint32_t kColumnStep = 3 * (kMaxBoardSize - 1) + 1;  // More than three rows can differ by.
  return 1 + ((row + kColumnStep * column) << 10) + ((row * (row + 1) + column * (column + 1)) << 22);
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

constexpr std::uint32_t side_vote(Content mover, Content side, bool last_liberty) {
  if (side == kBorder) return 0;
  if (side == mover) return last_liberty ? 0 : kBreathes;
  return side == kEmpty || last_liberty ? kBreathes + 4 : 4;
}

constexpr std::uint32_t diagonal_vote(Content mover, Content diagonal) {
  const std::uint32_t against_eye = diagonal == kBorder ? 1 : diagonal == kEmpty || diagonal == mover ? 0 : 2;
  return kHeadStart / kDirections + against_eye;
}

HAYAGO_INLINE constexpr bool votes_allow(std::uint32_t total, std::uint32_t enough = kEnoughVotes) {
  return (~total & enough) == 0;
}

// Points are tried this many at a time: a warp has four lanes for each.
inline constexpr int kCandidates = 8;

}  // namespace hayago::light
