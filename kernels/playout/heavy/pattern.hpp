// A point's 3x3 pattern as a 20-bit code: its eight neighbours, with liberties for the four adjacent ones.
#pragma once

#include <cstdint>

#include "kernels/board/portability.hpp"

namespace hayago {

inline constexpr int kPatternCodes = 1 << 20;

// One row of the board in four bit planes. A diagonal neighbour is told by `own` and `foe`. An adjacent one
// has eight states, which `foe`, `own_xor_atari` and `weak` tell apart with no bit to spare.
struct PatternRow {
  std::uint32_t own;  // The border counts as own and as foe.
  std::uint32_t foe;
  std::uint32_t own_xor_atari;
  std::uint32_t weak;
};

// What a row of three points adds to a code: the bits of each plane that count, and the factor that moves
// them into place. Both have a byte for each plane, `own` lowest, so that the device needs one dot product a
// row.
struct RowField {
  std::uint32_t masks;
  std::uint32_t factors;
  std::uint32_t scale;

  HAYAGO_INLINE constexpr std::uint32_t of(const PatternRow& row, int left) const {
    const auto part = [&](std::uint32_t plane, int byte) {
      return (plane >> left & (masks >> 8 * byte & 0xff)) * (factors >> 8 * byte & 0xff);
    };
    return (part(row.own, 0) + part(row.foe, 1) + part(row.own_xor_atari, 2) + part(row.weak, 3)) * scale;
  }
};

// The fields interlock: they take bits 0 to 4 and 6, then 5 and 7 to 12, then 13 to 19.
inline constexpr RowField kMiddleField{0x05'05'05'00, 0x10'02'01'00, 1};
inline constexpr RowField kAboveField{0x02'02'07'05, 0x01'40'08'40, 1 << 4};
inline constexpr RowField kBelowField{0x02'02'07'05, 0x20'08'01'08, 1 << 13};

HAYAGO_INLINE constexpr std::uint32_t pattern_code(const PatternRow& below, const PatternRow& middle,
                                                   const PatternRow& above, int column) {
  return kBelowField.of(below, column - 1) + kMiddleField.of(middle, column - 1) +
         kAboveField.of(above, column - 1);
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
  const auto own = board.own() + board.border();
  return PatternPlanes<decltype(board.own())>{own, board.foe() + board.border(), own ^ board.atari(),
                                              board.weak()};
}

}  // namespace hayago
