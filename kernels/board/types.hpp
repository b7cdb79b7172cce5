// Colours, board sizes, points, symmetries and moves.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "kernels/board/portability.hpp"

namespace hayago {

inline constexpr int kMinBoardSize = 2;
inline constexpr int kMaxBoardSize = 25;
inline constexpr int kMaxPoints = kMaxBoardSize * kMaxBoardSize;

enum class Color : std::uint8_t { kBlack, kWhite };

HAYAGO_INLINE constexpr Color opponent(Color color) {
  return color == Color::kBlack ? Color::kWhite : Color::kBlack;
}

struct BoardSize {
  int width = 0;
  int height = 0;

  constexpr BoardSize() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): one number is the usual name of a square board.
  HAYAGO_INLINE constexpr BoardSize(int side) : width(side), height(side) {}
  HAYAGO_INLINE constexpr BoardSize(int columns, int rows) : width(columns), height(rows) {}

  HAYAGO_INLINE constexpr int points() const { return width * height; }
  constexpr bool is_square() const { return width == height; }
  constexpr int shorter() const { return width < height ? width : height; }
  constexpr int longer() const { return width < height ? height : width; }
  constexpr bool is_supported() const { return shorter() >= kMinBoardSize && longer() <= kMaxBoardSize; }
  // Of the square that is nearest in area, for formulas that scale with the board.
  constexpr int side() const {
    int side = shorter();
    while (side * (side + 1) < points()) ++side;
    return side;
  }

  friend constexpr bool operator==(const BoardSize&, const BoardSize&) = default;
  friend constexpr auto operator<=>(const BoardSize&, const BoardSize&) = default;
};

// Row 0 is the bottom row and column 0 the left one, so A1 is {0, 0}.
struct Point {
  int row = 0;
  int column = 0;

  // The place of this point in every array that holds one value a point.
  HAYAGO_INLINE constexpr int index(BoardSize size) const { return row * size.width + column; }
  HAYAGO_INLINE static constexpr Point from_index(int index, BoardSize size) {
    return {index / size.width, index % size.width};
  }
  constexpr bool is_on(BoardSize size) const {
    return row >= 0 && row < size.height && column >= 0 && column < size.width;
  }
  // Counted from the nearest edge, which is line 1.
  constexpr int line(BoardSize size) const {
    return std::min({row + 1, column + 1, size.height - row, size.width - column});
  }

  friend constexpr bool operator==(Point, Point) = default;
};

// One of the eight ways to turn and mirror a board. The default changes nothing.
struct Symmetry {
  static constexpr int kCount = 8;
  int code = 0;

  // The codes below it apply to the board. The last four transpose, which only a square allows.
  static constexpr int count(BoardSize size) { return size.is_square() ? kCount : kCount / 2; }

  constexpr Point operator()(Point point, BoardSize size) const {
    if ((code & 1) != 0) point.row = size.height - 1 - point.row;
    if ((code & 2) != 0) point.column = size.width - 1 - point.column;
    return (code & 4) != 0 ? Point{point.column, point.row} : point;
  }

  // The index of a point's image, for loops over a board.
  struct Strides {
    int origin;
    int row;
    int column;

    constexpr int index(Point point) const { return origin + point.row * row + point.column * column; }
  };
  constexpr Strides strides(BoardSize size) const {
    const auto index = [&](Point point) { return (*this)(point, size).index(size); };
    return {index({0, 0}), index({1, 0}) - index({0, 0}), index({0, 1}) - index({0, 0})};
  }
};

// A stone on a point, or a pass. It has no colour.
class Move {
 public:
  constexpr Move() = default;
  HAYAGO_INLINE constexpr explicit Move(Point point)
      : code_(static_cast<std::uint16_t>((point.row + 1) * kRowStride + point.column + 1)) {}

  HAYAGO_INLINE static constexpr Move pass() { return {}; }
  // From a Move's own two bytes, for code that reads them as part of a word.
  HAYAGO_INLINE static constexpr Move from_code(std::uint16_t code) {
    Move move;
    move.code_ = code;
    return move;
  }
  HAYAGO_INLINE constexpr bool is_pass() const { return code_ == 0; }
  HAYAGO_INLINE constexpr Point point() const { return {code_ / kRowStride - 1, code_ % kRowStride - 1}; }

  friend constexpr bool operator==(Move, Move) = default;

 private:
  static constexpr int kRowStride = 32;
  std::uint16_t code_ = 0;
};

}  // namespace hayago
