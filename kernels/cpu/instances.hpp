// Fills in Routines. Each instruction set includes this with a lane count of its own.
#pragma once

#include "kernels/cpu/move_list.hpp"
#include "kernels/cpu/play_leaf.hpp"

namespace hayago::cpu {

// Picks the fewest vectors that hold the board.
template <int kLanes, int kVectors, int... kMoreVectors>
const Routines& smallest_instance(BoardSize size) {
  using Fitted = Rows<kLanes, kVectors>;
  if constexpr (sizeof...(kMoreVectors) > 0) {
    if (size.longer() > Fitted::kMaxSize) return smallest_instance<kLanes, kMoreVectors...>(size);
  } else {
    static_assert(Fitted::kMaxSize >= kMaxBoardSize);
  }
  static constexpr Routines kRoutines{prepare<Fitted>, start_after<Fitted>, list_moves<Fitted>,
                                      play_leaf<Fitted>};
  return kRoutines;
}

}  // namespace hayago::cpu
