// Reads out a capturing race in a small enclosed space.
//
// Playouts keep the common sekis, but in rarer ones they try sacrifices that a player would see through.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/go/board.hpp"

namespace hayago {

class ClosedFight {
 public:
  // The fight around a stone that `dead` holds. There is none if the stone has room, or if any chain around
  // it has a liberty elsewhere.
  static std::optional<ClosedFight> around(const Board& board, const PointSet& dead, Point stone);

  // A fight in which moves are tried on the points of `zone` alone.
  ClosedFight(const Board& board, Point stone, std::vector<Point> zone = {})
      : start_(board), stone_(stone), defender_(*board.at(stone)), zone_(std::move(zone)) {}

  // Whether the stone's owner, moving first, can keep it on the board. False if that is not proved within
  // `max_positions`.
  bool stone_survives(int max_positions);
  // The opposite, which likewise needs proof.
  bool stone_is_lost(int max_positions) { return !stone_survives(max_positions) && positions_left_ > 0; }

 private:
  void add_to_zone(const std::vector<Point>& points);
  bool is_captured(const Board& board, Color mover, int depth);
  std::vector<Board> successors(const Board& board, Color mover, const std::vector<Point>& liberties) const;

  Board start_;
  Point stone_;
  Color defender_;
  std::vector<Point> zone_;  // Where moves are tried.
  std::unordered_map<std::uint64_t, bool> known_;
  int positions_left_ = 0;
};

}  // namespace hayago
