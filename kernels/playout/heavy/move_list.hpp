// The features of every legal move in a position, found by the code that the playouts run, but for ladders.
#pragma once

#include <array>
#include <span>

#include "kernels/board/position.hpp"
#include "kernels/playout/heavy/features.hpp"

namespace hayago {

struct MoveFeatures {
  std::uint32_t pattern;
  std::uint32_t tactics;  // A bit for each tactical motive.
  Move move;
  Risk risk;
  // Stones, counted up to 255. Playouts see only whether there are any, in the pattern.
  std::uint8_t captured;
  std::uint8_t rescued;
  std::uint8_t trapped;   // Put in an atari from which there is no way out.
  std::uint8_t laddered;  // The mover's own, if the move runs with them into a ladder.
};

struct MoveList {
  Position position;
  int move_count = 0;
  std::array<MoveFeatures, kMaxPoints> storage;

  std::span<const MoveFeatures> moves() const {
    return {storage.data(), static_cast<std::size_t>(move_count)};
  }
};

// The position after `path`, which must be legal.
Start start_after(const Start& start, std::span<const Move> path);
inline Position position_after(const Start& start, std::span<const Move> path) {
  return start_after(start, path).position;
}

// Whether a search should try the move. It leaves out one that fills an own eye, and one that runs on in a
// lost ladder when there is no ko to make a threat for. Playouts let most such ladders escape, and the
// network has seen too few of them to stop the run.
bool is_worth_searching(const MoveFeatures& move, const Position& position);

// Describes the legal moves there, in row order.
void list_moves(const Start& start, std::span<const Move> path, MoveList& move_list);

}  // namespace hayago
