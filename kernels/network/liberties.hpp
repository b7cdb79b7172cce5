// Counts liberties up to four, where the playouts' board stops at three. One pass over the board serves both
// players, which is several times faster than a flood fill for each move.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/position.hpp"

namespace hayago {

class LibertyMap {
 public:
  static constexpr int kMany = 5;

  explicit LibertyMap(const Position& position);

  // Of the chain at a stone, or kMany.
  int of_stone(Point point) const { return chains_[chain_at_[cell_of(point)]].liberties.count; }
  // Of the chain that a move on an empty point would make: 0 for suicide, and 4 or more if it has that many.
  int after_move(Point point, Color color) const;

 private:
  static constexpr int kPitch = kMaxBoardSize + 1;  // Neighbouring rows share the border between them.
  static constexpr int kCells = (kMaxBoardSize + 2) * kPitch + 1;
  static constexpr std::array kSides{-kPitch, -1, 1, kPitch};
  enum Content : std::uint8_t { kBlack, kWhite, kEmpty, kBorder };

  // The first kMany different ones.
  struct Liberties {
    std::array<std::int16_t, kMany> cells;
    std::int16_t count;

    void add(int cell);
  };
  struct Chain {
    Liberties liberties;
    std::int16_t first_stone;  // In `stones_`.
    std::int16_t end_stone;
  };

  static int cell_of(Point point) { return (point.row + 1) * kPitch + point.column + 1; }
  void follow_chain(int cell);
  void add_captured(const Chain& captured, int move, Content own, Liberties& liberties) const;

  std::array<Content, kCells> contents_;
  std::array<std::int16_t, kCells> chain_at_{};  // From 1.
  std::array<Chain, kMaxPoints + 1> chains_;
  std::array<std::int16_t, kMaxPoints> stones_;  // Chain by chain.
  std::int16_t chain_count_ = 0;
  std::int16_t stone_count_ = 0;
};

}  // namespace hayago
