// A position as the playouts need it: plain data that can be copied to a device.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "kernels/board/types.hpp"

namespace hayago {

// A set of points with a border all round: point {row, column} is bit `column + 1` of word `row + 1`.
struct PointSet {
  std::array<std::uint32_t, 32> words{};

  void insert(Point point) { words[point.row + 1] |= 2U << point.column; }
  void erase(Point point) { words[point.row + 1] &= ~(2U << point.column); }
  bool contains(Point point) const { return (words[point.row + 1] & 2U << point.column) != 0; }

  int size() const {
    int count = 0;
    for (const std::uint32_t word : words) count += std::popcount(word);
    return count;
  }

  // In the order of Point::index.
  template <class Visit>
  void for_each(Visit visit) const {
    for (int row = 0; row < kMaxBoardSize; ++row) {
      for (std::uint32_t bits = words[row + 1]; bits != 0; bits &= bits - 1)
        visit(Point{row, std::countr_zero(bits) - 1});
    }
  }

  friend bool operator==(const PointSet&, const PointSet&) = default;
};

// The moves that led to a position, the latest first. A pass stands for none.
class RecentMoves {
 public:
  static constexpr int kCount = 5;

  void push(Move move) {
    std::shift_right(moves_.begin(), moves_.end(), 1);
    moves_.front() = move;
  }
  Move operator[](int age) const { return moves_[age]; }

 private:
  std::array<Move, kCount> moves_;
};

// Every chain must have a liberty.
struct Position {
  PointSet black;
  PointSet white;
  BoardSize size;
  Color to_move = Color::kBlack;
  Move ko;             // What simple ko forbids `to_move`; a pass if nothing.
  Move last_move;      // The opponent's; a pass if there was none.
  Move previous_move;  // The one before it.
  int passes = 0;      // Consecutive passes that led here, at most 2.

  std::optional<Color> stone_at(Point point) const {
    if (black.contains(point)) return Color::kBlack;
    if (white.contains(point)) return Color::kWhite;
    return std::nullopt;
  }

  friend bool operator==(const Position&, const Position&) = default;
};

// A position with its chains' liberties worked out, once, for all the playouts that start from it.
struct Start {
  Position position;
  PointSet atari;  // Stones whose chain has one liberty.
  PointSet weak;   // Stones whose chain has one or two.

  friend bool operator==(const Start&, const Start&) = default;
};

Start prepare_start(const Position& position);

// Depends on the stones alone, as positional superko does.
inline std::uint64_t hash_stones(const Position& position) {
  std::uint64_t hash = 0;
  for (int row = 1; row <= position.size.height; ++row) {
    hash ^= std::uint64_t{position.black.words[row]} << 32 | position.white.words[row];
    hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
  }
  return hash;
}

}  // namespace hayago
