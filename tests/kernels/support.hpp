// Positions and tables that the kernels' tests share.
#pragma once

#include "engine/go/game.hpp"
#include "kernels/cpu/record.hpp"

namespace hayago::test {

inline const PatternTables& default_tables() {
  static const CompiledPatterns policy(*embedded_weights());
  return policy.tables();
}

// So many moves into a light playout, which is full of captures and kos.
inline Game game_after(int size, int moves, std::uint64_t seed) {
  Game game(size);
  const PlayoutJob job{
      .roots = {{prepare_start(game.position())}}, .kind = PlayoutKind::kLight, .seed = seed};
  for (const Move move : cpu::record_playout(job, default_tables()).moves) {
    if (std::ssize(game.moves()) < moves) game.play(game.to_move(), move);
  }
  return game;
}

}  // namespace hayago::test
