// Positions, tables and move lists that the kernels' tests share.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"
#include "kernels/cpu/routines.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::test {

// The squares of these sides, and rectangles of both kinds.
inline std::vector<BoardSize> with_rectangles(std::vector<BoardSize> sizes) {
  sizes.insert(sizes.end(), {{13, 9}, {9, 13}, {2, 25}, {25, 2}, {19, 7}});
  return sizes;
}

inline const PatternTables& default_tables() {
  static const CompiledPatterns policy(*embedded_weights());
  return policy.tables();
}

// So many moves into a light playout, which is full of captures and kos.
inline Game game_after(BoardSize size, int moves, std::uint64_t seed) {
  Game game(size);
  const PlayoutJob job{
      .roots = {{prepare_start(game.position())}}, .kind = PlayoutKind::kLight, .seed = seed};
  for (const Move move : cpu::record_playout(job, default_tables()).moves) {
    if (std::ssize(game.moves()) < moves) game.play(game.to_move(), move);
  }
  return game;
}

inline MoveList list_for(const Position& position) {
  MoveList list;
  list_moves(prepare_start(position), {}, list);
  return list;
}

inline MoveFeatures features_in(const MoveList& list, Move move) {
  const auto found = std::ranges::find(list.moves(), move, &MoveFeatures::move);
  REQUIRE(found != list.moves().end());
  return *found;
}

}  // namespace hayago::test
