// Stones on a board, with captures and simple ko. It shares no logic with the playouts, which it checks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/board/position.hpp"

namespace hayago {

enum class Legality : std::uint8_t { kLegal, kOffBoard, kOccupied, kSuicide, kKo };

// "the point is occupied", for messages.
std::string_view describe(Legality legality);

// The two to four points next to a point.
class Neighbors {
 public:
  Neighbors(Point point, BoardSize size) {
    if (point.row > 0) points_[count_++] = {point.row - 1, point.column};
    if (point.column > 0) points_[count_++] = {point.row, point.column - 1};
    if (point.column + 1 < size.width) points_[count_++] = {point.row, point.column + 1};
    if (point.row + 1 < size.height) points_[count_++] = {point.row + 1, point.column};
  }

  const Point* begin() const { return points_.data(); }
  const Point* end() const { return points_.data() + count_; }

 private:
  std::array<Point, 4> points_;
  int count_ = 0;
};

// Stones that a move took off the board.
struct Captures {
  int enemy = 0;
  int own = 0;  // By suicide.
};

class Board {
 public:
  // Throws std::invalid_argument for a size outside kMinBoardSize to kMaxBoardSize.
  explicit Board(BoardSize size);

  BoardSize size() const { return size_; }
  int point_count() const { return size_.points(); }
  bool contains(Point point) const { return point.is_on(size_); }
  std::vector<Point> points() const;  // In the order of Point::index.
  Neighbors neighbors(Point point) const { return {point, size_}; }

  std::optional<Color> at(Point point) const {
    if (black_.contains(point)) return Color::kBlack;
    if (white_.contains(point)) return Color::kWhite;
    return std::nullopt;
  }
  int stone_count(Color color) const { return (color == Color::kBlack ? black_ : white_).size(); }
  int stone_count() const { return black_.size() + white_.size(); }
  bool empty() const { return stone_count() == 0; }

  // The points joined to `point` that hold the same thing: a chain of stones, or an empty region.
  std::vector<Point> block(Point point) const;
  std::vector<std::vector<Point>> blocks() const;
  std::vector<Point> liberties(Point stone) const;
  bool has_liberty(Point stone) const;

  // What simple ko forbids `color`; a pass if nothing.
  Move ko(Color color) const { return color == ko_color_ ? ko_ : Move::pass(); }
  Legality check(Color color, Move move) const;
  // The move must be a pass or on an empty point. Ko and suicide are left to `check`.
  Captures play(Color color, Move move);
  // Adds, replaces or removes a setup stone. Nothing is captured.
  void set(Point point, std::optional<Color> stone);

  std::uint64_t hash() const { return hash_stones(position(Color::kBlack)); }
  // With no last moves and no passes; Game::position adds those.
  Position position(Color to_move) const;

  friend bool operator==(const Board&, const Board&) = default;

 private:
  bool reaches_liberty(Point stone, PointSet& seen) const;
  int remove_chain(Point stone);
  bool is_lone_stone_in_atari(Point stone) const;

  BoardSize size_;
  PointSet black_;
  PointSet white_;
  Move ko_;
  Color ko_color_ = Color::kBlack;
};

}  // namespace hayago
