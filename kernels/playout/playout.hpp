// Plays a position out to two passes and counts it by area.
#pragma once

#include "kernels/batch.hpp"
#include "kernels/playout/fast_board.hpp"

namespace hayago {

// Ends the rare game that cycles, as those on tiny boards do.
HAYAGO_INLINE constexpr int max_playout_moves(int size) { return 3 * size * size; }

template <class Rows>
struct Outcome {
  Rows played;       // Points on which a stone was played,
  Rows black_first;  // and those of them where the first was Black's.
  Rows black_area;
  Rows white_area;
  int moves;
  int score;
};

// `watch(stone)` sees every move; a pass has no stone.
template <class Rows, int kTracked, class MovePolicy, class Random, class Watch>
HAYAGO_WARP Outcome<Rows> play_out(FastBoard<Rows, kTracked>& board, int size, MovePolicy& policy,
                                   Random& random, Watch&& watch) {
  Outcome<Rows> outcome{};
  for (; board.passes() < 2 && outcome.moves < max_playout_moves(size); ++outcome.moves) {
    const Color mover = board.to_move();
    const Rows stone = policy.play(board, random);
    watch(stone);
    if (mover == Color::kBlack) outcome.black_first |= stone & ~outcome.played;
    outcome.played |= stone;
  }

  const Rows black = board.stones(Color::kBlack);
  const Rows white = board.stones(Color::kWhite);
  const Rows black_reach = flood(black, board.on_board() & ~white);
  const Rows white_reach = flood(white, board.on_board() & ~black);
  outcome.black_area = black_reach & ~white_reach;
  outcome.white_area = white_reach & ~black_reach;
  outcome.score = count(outcome.black_area) - count(outcome.white_area);
  return outcome;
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
