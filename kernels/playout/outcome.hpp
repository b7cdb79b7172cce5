// How a playout ends, and how it is counted.
#pragma once

#include "kernels/playout/rows.hpp"

namespace hayago {

// Ends the rare game that cycles, as those on tiny boards do.
HAYAGO_INLINE constexpr int max_playout_moves(BoardSize size) { return 3 * size.points(); }

template <class Rows>
struct Outcome {
  // The points on which each colour played before the other did.
  Rows black_first;
  Rows white_first;
  Rows black_area;
  Rows white_area;
  int moves;
  int score;
};

template <class Rows>
HAYAGO_WARP Outcome<Rows> count_board(BoardSize size, Rows black, Rows white, Rows black_first,
                                      Rows white_first, int moves) {
  const Rows black_reach = flood(black, Rows::board(size) & ~white);
  const Rows white_reach = flood(white, Rows::board(size) & ~black);
  const Rows black_area = black_reach & ~white_reach;
  const Rows white_area = white_reach & ~black_reach;
  return {black_first, white_first, black_area, white_area, moves, count(black_area) - count(white_area)};
}

HAYAGO_INLINE constexpr std::uint32_t black_half_wins(int score, float komi) {
  const auto lead = static_cast<float>(score);
  return (lead > komi ? 1 : 0) + (lead >= komi ? 1 : 0);
}

// AMAF counts whole wins, so draws go to each colour in turn.
HAYAGO_INLINE constexpr Color amaf_winner(std::uint32_t half_wins, std::uint64_t playout) {
  return half_wins + (playout & 1) >= 2 ? Color::kBlack : Color::kWhite;
}

}  // namespace hayago
