// Small liberty counts for a whole board at once, which the playouts' floods would take far longer to find.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/board/position.hpp"

namespace hayago {

// A search makes one for every leaf. Stones are too irregular for a branch predictor, so most passes treat
// all cells alike.
class LibertyMap {
 public:
  static constexpr int kMany = 5;

  explicit LibertyMap(const Position& position);

  // Up to kMany, and 0 without a stone of that colour.
  int of_stone(Point point, Color color) const { return of_stones_[index(color)][cell_of(point)]; }
  // Up to kMany - 1, for the chain that a move would make: 0 for suicide or on a stone. Ko is ignored.
  int after_move(Point point, Color color) const { return after_moves_[index(color)][cell_of(point)]; }

 private:
  // Points are cells of one line, with a border between the rows.
  static constexpr int kCells = (kMaxBoardSize + 2) * (kMaxBoardSize + 1) + 1;
  using Cell = std::uint16_t;
  template <class T>
  using PerCell = std::array<T, kCells>;

  enum Content : std::uint8_t { kBorder = 0, kBlack = 1, kWhite = 2, kEmpty = 4 };

  struct Chain {
    std::array<Cell, kMany> liberties;  // The first few. A spare place holds one again, or a border.
    Cell last_liberty;
    Cell liberty_count;
    Cell last_stone;
  };

  static int index(Color color) { return static_cast<int>(color); }
  static Content content(Color color) { return color == Color::kBlack ? kBlack : kWhite; }
  int cell_of(Point point) const { return (point.row + 1) * pitch_ + point.column + 1; }
  std::array<int, 4> around(int cell) const { return {cell - pitch_, cell - 1, cell + 1, cell + pitch_}; }
  std::span<const Cell> stones() const { return std::span(stones_).first(stone_count_); }

  void find_chains(const Position& position);
  void unite(int one, int other);
  void count_liberties();
  void foresee_moves(Color color);
  int count_after(int move, Color color);
  bool touches_move(int cell, int move, Color color) const;

  int pitch_;
  int first_;  // Of the cells that hold all points.
  int end_;
  PerCell<Cell> stones_;  // Black's in order, and then White's.
  int stone_count_ = 0;
  PerCell<std::uint8_t> contents_{};
  PerCell<Cell> chain_at_{};  // A chain goes by its first cell. Any other cell is a chain of its own.
  PerCell<Chain> chains_;
  std::array<PerCell<std::uint8_t>, 2> of_stones_{};
  std::array<PerCell<std::uint8_t>, 2> after_moves_;
  PerCell<Cell> counted_for_{};  // The last move that counted the cell as a liberty.
  Cell moves_counted_ = 0;
};

}  // namespace hayago
