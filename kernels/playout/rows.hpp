// Sets of points, spread over a warp: lane r holds row r as a word of bits, as in PointSet.
//
// Everything in this folder is written once against a type `Rows`, which is a register on the device
// (cuda/rows.cuh) and a few vectors on the host (cpu/rows.hpp). It has the bitwise operators, `+`, shifts
// along the row, and:
//
//   Rows::load(set), Rows::board(size), Rows::single(cell), Rows::around(cell)
//   from_above(x), from_below(x)   each row takes the word of its neighbour
//   any(x), count(x)
//   first_cell(x), first_only(x)   the first point in row order, as a cell or as a set
//
// All lanes take part in every call, and every value that is not a `Rows` is the same in all of them.
#pragma once

#include "kernels/board/types.hpp"

namespace hayago {

// A point as a lane and a bit, both from 1. Row 0 stands for no point.
struct Cell {
  int row = 0;
  int column = 0;

  HAYAGO_INLINE static constexpr Cell of(Move move) {
    return {move.point().row + 1, move.point().column + 1};
  }
  HAYAGO_INLINE constexpr Move move() const { return Move(Point{row - 1, column - 1}); }
  HAYAGO_INLINE constexpr bool exists() const { return row != 0; }
};

template <class Rows>
HAYAGO_WARP Rows sideways(Rows x) {
  return x << 1 | x >> 1;
}

template <class Rows>
HAYAGO_WARP Rows adjacent(Rows x) {
  return sideways(x) | from_above(x) | from_below(x);
}

template <class Rows>
HAYAGO_WARP Rows majority(Rows a, Rows b, Rows c) {
  return (a & b) | (c & (a | b));
}

template <class Rows>
HAYAGO_WARP Rows two_or_more(Rows a, Rows b, Rows c, Rows d) {
  return majority(a, b, c) | ((a ^ b ^ c) & d);
}

template <class Rows>
HAYAGO_WARP Rows three_or_more(Rows a, Rows b, Rows c, Rows d) {
  return majority(a, b, c) & ((a ^ b ^ c) | d);
}

// The points of `x` that lie in a full 2x2 square of it, given its two vertical shifts.
template <class Rows>
HAYAGO_WARP Rows in_squares(Rows x, Rows above, Rows below) {
  return (x & above & sideways(x & above)) | (x & below & sideways(x & below));
}

// The seeds, carried by one addition to the end of each run in `within`, which must contain them.
template <class Rows>
HAYAGO_WARP Rows along_runs(Rows seeds, Rows within) {
  return seeds | (within & ~(within + seeds));
}

// A step of a flood fill, in the three directions that along_runs does not take.
template <class Rows>
HAYAGO_WARP Rows grow(Rows seeds, Rows within) {
  return (seeds | seeds >> 1 | from_above(seeds) | from_below(seeds)) & within;
}

// What is connected to `seeds` through `within`, which must contain them.
template <class Rows>
HAYAGO_WARP Rows flood(Rows seeds, Rows within) {
  for (;;) {
    const Rows seen = along_runs(seeds, within);
    seeds = grow(seen, within);
    if (!any(seeds ^ seen)) return seeds;
  }
}

}  // namespace hayago
