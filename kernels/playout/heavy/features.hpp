// What the heavy playouts know about a move besides its pattern.
#pragma once

#include <cstdint>

#include "kernels/board/portability.hpp"

namespace hayago {

// A reason to answer the last move.
enum class Tactic : std::uint8_t {
  kRescueByCapture,    // Captures a neighbour of a chain that the last move put in atari.
  kRescueByExtension,  // The liberty of that chain.
  kCaptureLast,        // Captures the last move.
  kNakade,             // The vital point of an eye space beside the last move.
  kAtariLast,          // A liberty of the last move's chain, which has two.
  kCounterattack,      // A liberty of a weak neighbour of a chain that the last move left with two.
  kExtendFromTwo,      // A liberty of that chain.
};
inline constexpr int kTactics = 7;
inline constexpr int kChainSizes = 3;  // Of the chain at stake: one stone, two, or more.

// The 5x5 window around the last move has these steps from its centre: 01, 11, 02, 12 and 22.
inline constexpr int kWindowRadius = 2;
inline constexpr int kWindowWidth = 2 * kWindowRadius + 1;
inline constexpr int kWindowPoints = kWindowWidth * kWindowWidth;
inline constexpr int kWindowSteps = 5;

// A motive is a number for why a point gets extra weight: a step from the last move, or a tactic and a size.
inline constexpr int kMotives = kWindowSteps + kTactics * kChainSizes;
inline constexpr int kNoMotive = kMotives;

HAYAGO_INLINE constexpr int step_motive(int rows, int columns) {
  const int a = rows < 0 ? -rows : rows;
  const int b = columns < 0 ? -columns : columns;
  const int longer = a > b ? a : b;
  if (longer == 0 || longer > kWindowRadius) return kNoMotive;
  return a + b + longer - 2;
}

HAYAGO_INLINE constexpr int tactic_motive(Tactic tactic, int stones) {
  return kWindowSteps + static_cast<int>(tactic) * kChainSizes +
         (stones < kChainSizes ? stones : kChainSizes) - 1;
}

// A window's worth of lanes hold the neighbourhood; the rest of the warp holds tactical points.
inline constexpr int kMaxTacticalPoints = 32 - kWindowPoints;

// What can be wrong with a move. It takes a flood fill to tell, so playouts ask only once they have drawn it.
enum class Risk : std::uint8_t {
  kNone,
  kLadder,       // Runs from atari into a ladder.
  kSnapback,     // Captures, but leaves several stones in atari.
  kTwoStones,    // Gives up two stones, as a throw-in does.
  kNakadeShape,  // Gives up three to six enclosed stones whose capture leaves one eye.
  kBlunder,      // Any other self-atari of several stones, or a move that spoils a seki. Never played.
};
inline constexpr int kRisks = 6;

}  // namespace hayago
