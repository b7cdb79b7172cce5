// Sets of points, spread over a warp: lane r holds row r as a word of bits, as in PointSet.
//
// Everything in this folder is written once against a type `Rows`, which is a register on the device
// (cuda/rows.cuh) and a few vectors on the host (cpu/rows.hpp). It has the bitwise operators, shifts along
// the row, `+` and `-`, which are cheaper on the device for sets that are disjoint or nested, and:
//
//   Rows::load(set), Rows::board(size), Rows::single(cell), Rows::around(cell)
//   from_above(x), from_below(x)   each row takes the word of its neighbour
//   any(x), count(x)
//   first_cell(x), first_only(x)   the first point in row order, as a cell or as a set
//   as_computed(x)                 x, with the device's compiler kept from rearranging what leads to it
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

// Makes a random word a number below `bound`.
HAYAGO_INLINE std::uint32_t draw_below(std::uint32_t word, std::uint32_t bound) {
#ifdef __CUDA_ARCH__
  return __umulhi(word, bound);
#else
  return static_cast<std::uint32_t>(std::uint64_t{word} * bound >> 32);
#endif
}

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

// A step of a flood fill, in the three directions that an addition does not take.
template <class Rows>
HAYAGO_WARP Rows grow(Rows seeds, Rows within) {
  return (seeds | seeds >> 1 | from_above(seeds) | from_below(seeds)) & within;
}

// A flood fill through `within`, part or all of the way.
template <class Rows>
struct Fill {
  Rows reached;
  // Outside `within`, these are the points next to `reached`. Inside, they mean nothing.
  Rows rim;
  Rows next_seeds;
};

// One addition carries the seeds to the end of each run in `within`, and its carries land on the rim.
template <class Rows>
HAYAGO_WARP Fill<Rows> fill_step(Rows seeds, Rows within) {
  const Rows sum = within + seeds;
  const Rows reached = seeds | (within & ~sum);
  const Rows beyond = as_computed(reached >> 1 | from_above(reached) | from_below(reached));
  return {reached, beyond | sum, (reached | beyond) & within};
}

// `within` must contain the seeds.
template <class Rows>
HAYAGO_WARP Fill<Rows> fill(Rows seeds, Rows within) {
  for (;;) {
    const Fill<Rows> step = fill_step(seeds, within);
    if (!any(step.next_seeds ^ step.reached)) return step;
    seeds = step.next_seeds;
  }
}

// What is connected to `seeds` through `within`, which must contain them.
template <class Rows>
HAYAGO_WARP Rows flood(Rows seeds, Rows within) {
  return fill(seeds, within).reached;
}

}  // namespace hayago
