// A point's 3x3 pattern as a 20-bit code: its eight neighbours, with liberties for the four adjacent ones.
#pragma once

#include <cstdint>

#include "kernels/portability.hpp"

namespace hayago {

inline constexpr int kPatternCodes = 1 << 20;

// One row of the board in four bit planes. A diagonal neighbour is told by `own` and `foe`. An adjacent one
// has eight states, which `foe`, `own_xor_atari` and `weak` tell apart with no bit to spare.
struct alignas(16) PatternRow {
  std::uint32_t own;  // The border counts as own and as foe.
  std::uint32_t foe;
  std::uint32_t own_xor_atari;
  std::uint32_t weak;
};

// The fields interlock so that each takes one shift and one mask.
HAYAGO_INLINE constexpr std::uint32_t pattern_code(const PatternRow& below, const PatternRow& middle,
                                                   const PatternRow& above, int column) {
  constexpr std::uint32_t kAll = 7;
  constexpr std::uint32_t kSides = 5;
  constexpr std::uint32_t kCentre = 2;
  const int left = column - 1;
  return (above.foe >> left & kAll) + ((below.foe >> left & kAll) << 3) +
         ((middle.foe >> left & kSides) << 6) + ((above.own_xor_atari >> left & kCentre) << 6) +
         ((middle.own_xor_atari >> left & kSides) << 9) + ((below.own_xor_atari >> left & kCentre) << 9) +
         ((middle.weak >> left & kSides) << 12) + ((above.weak >> left & kCentre) << 12) +
         ((above.own >> left & kSides) << 15) + ((below.own >> left & kSides) << 16) +
         ((below.weak >> left & kCentre) << 18);
}

// The same planes for a whole board.
template <class Rows>
struct PatternPlanes {
  Rows own;
  Rows foe;
  Rows own_xor_atari;
  Rows weak;
};

template <class FastBoard>
HAYAGO_WARP auto pattern_planes(const FastBoard& board) {
  const auto own = board.own() | ~board.on_board();
  return PatternPlanes<decltype(board.own())>{own, board.foe() | ~board.on_board(), own ^ board.atari(),
                                              board.weak()};
}

}  // namespace hayago
