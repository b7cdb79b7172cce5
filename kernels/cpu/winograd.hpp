// Winograd's transforms (Lavin and Gray, 2016), which make a tile of a 3x3 convolution's outputs from one
// product for each cell of its window. They evaluate a polynomial at a few points. `in(i)` gives a line's
// i-th value.
#pragma once

#include "kernels/cpu/vectors.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {

template <int kSide>
struct TileShape {
  static constexpr int kTileSide = kSide;
  static constexpr int kWindowSide = kSide + 2;
  static constexpr int kCells = window_cells(kSide);
  using Window = std::array<Lanes, kWindowSide>;
  using Tile = std::array<Lanes, kTileSide>;
};

struct LargeTiles : TileShape<kLargeTile> {
  // The points are 0, plus and minus these, and infinity. They magnify rounding errors less than half as much
  // as 1 and 2 do.
  static constexpr float kNear = 2.0F / 3;
  static constexpr float kFar = 1.5F;
  static constexpr float kNearSquare = kNear * kNear;
  static constexpr float kFarSquare = kFar * kFar;
  static constexpr float kProduct = kNearSquare * kFarSquare;
  static constexpr float kSum = kNearSquare + kFarSquare;

  template <class Line>
  static Window taps(Line in) {
    constexpr float kNearWeight = 0.5F / (kNearSquare * kNearSquare - kProduct);
    constexpr float kFarWeight = 0.5F / (kFarSquare * kFarSquare - kProduct);
    const Vector near = in(0) + kNearSquare * in(2);
    const Vector far = in(0) + kFarSquare * in(2);
    return {{{in(0) / kProduct},
             {(near + kNear * in(1)) * kNearWeight},
             {(near - kNear * in(1)) * kNearWeight},
             {(far + kFar * in(1)) * kFarWeight},
             {(far - kFar * in(1)) * kFarWeight},
             {in(2)}}};
  }

  template <class Line>
  static Window input(Line in) {
    const Vector even = in(4) - kFarSquare * in(2);
    const Vector odd = kNear * (in(3) - kFarSquare * in(1));
    const Vector near = in(4) - kNearSquare * in(2);
    const Vector far = kFar * (in(3) - kNearSquare * in(1));
    return {{{kProduct * in(0) - kSum * in(2) + in(4)},
             {even + odd},
             {even - odd},
             {near + far},
             {near - far},
             {kProduct * in(1) - kSum * in(3) + in(5)}}};
  }

  template <class Line>
  static Tile output(Line in) {
    const Vector sum = in(1) + in(2);
    const Vector difference = in(1) - in(2);
    const Vector outer_sum = in(3) + in(4);
    const Vector outer_difference = in(3) - in(4);
    return {{{in(0) + sum + outer_sum},
             {kNear * difference + kFar * outer_difference},
             {kNearSquare * sum + kFarSquare * outer_sum},
             {kNear * kNearSquare * difference + kFar * kFarSquare * outer_difference + in(5)}}};
  }
};

// The points are 0, 1, -1, 2 and infinity.
struct SmallTiles : TileShape<kSmallTile> {
  template <class Line>
  static Window taps(Line in) {
    const Vector outer = in(0) + in(2);
    return {{{in(0) / 2},
             {(outer + in(1)) / 2},
             {(outer - in(1)) / 6},
             {(in(0) + 2 * in(1) + 4 * in(2)) / 6},
             {in(2)}}};
  }

  template <class Line>
  static Window input(Line in) {
    const Vector odd = in(3) - in(1);
    return {{{2 * (in(0) - in(2)) + odd},
             {in(1) + in(2) - odd},
             {3 * (in(2) - in(1)) - odd},
             {odd},
             {in(4) - in(2) - 2 * odd}}};
  }

  template <class Line>
  static Tile output(Line in) {
    const Vector sum = in(1) + in(2);
    return {{{in(0) + sum + in(3)}, {in(1) - in(2) + 2 * in(3)}, {sum + 4 * in(3) + in(4)}}};
  }
};

// Applies a transform to the rows and then to the columns of a square. `in(row, column)` gives its values,
// and `out(row, column, value)` takes the results.
template <int kSide, class Apply, class In, class Out>
[[gnu::always_inline]] inline void transform_square(Apply apply, In in, Out out) {
  const auto transform_row = [&](int row) { return apply([&](int i) { return in(row, i); }); };
  using Line = decltype(transform_row(0));
  constexpr int kResults = std::tuple_size_v<Line>;
  std::array<Line, kSide> rows;
#pragma GCC unroll 6
  for (int row = 0; row < kSide; ++row) rows[row] = transform_row(row);
#pragma GCC unroll 6
  for (int column = 0; column < kResults; ++column) {
    const Line line = apply([&](int i) { return rows[i][column].values; });
#pragma GCC unroll 6
    for (int row = 0; row < kResults; ++row) out(row, column, line[row].values);
  }
}

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
