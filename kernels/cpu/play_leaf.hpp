// Runs a leaf's playouts on the host and adds up their results.
#pragma once

#include "kernels/cpu/philox.hpp"
#include "kernels/cpu/routines.hpp"
#include "kernels/cpu/weight_map.hpp"
#include "kernels/playout/light.hpp"
#include "kernels/playout/playout.hpp"

namespace hayago::cpu {

template <class Rows>
void add_outcome(const Outcome<Rows>& outcome, const PlayoutJob& job, std::uint64_t playout,
                 const LeafSums& sums) {
  const std::uint32_t half_wins = black_half_wins(outcome.score, job.komi);
  sums.totals->black_half_wins += half_wins;
  sums.totals->score += outcome.score;
  sums.totals->score_squared += outcome.score * outcome.score;
  sums.totals->moves += outcome.moves;

  const auto index = [&](Cell cell) { return cell.move().point().index(job.root.size); };
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    const bool black = color == Color::kBlack;
    const int side = static_cast<int>(color);
    const int won = amaf_winner(half_wins, playout) == color ? 1 : 0;
    if (!sums.amaf.empty()) {
      for_each_cell(black ? outcome.black_first : outcome.played & ~outcome.black_first, [&](Cell cell) {
        sums.amaf[index(cell)].played[side] += 1;
        sums.amaf[index(cell)].won[side] += won;
      });
    }
    if (!sums.ownership.empty()) {
      for_each_cell(black ? outcome.black_area : outcome.white_area,
                    [&](Cell cell) { ++sums.ownership[index(cell)].owned[side]; });
    }
  }
}

// `with_policy(board, play)` makes a policy and hands it to `play`.
template <class Rows, int kTracked, class WithPolicy>
[[gnu::flatten]] void play_leaf_with(const LeafTask& task, const LeafSums& sums, WithPolicy with_policy) {
  FastBoard<Rows, kTracked> leaf(task.start);
  for (const Move move : task.path) leaf.play(move);
  if (!task.job.passes_are_final) leaf.forget_passes();

  for (int i = 0; i < task.job.leaf_playouts; ++i) {
    const std::uint64_t playout = task.first_playout + i;
    FastBoard<Rows, kTracked> board = leaf;
    Random random(task.job.seed, playout);
    std::size_t recorded = 0;
    const auto record = [&](Rows stone) {
      if (!sums.moves.empty()) sums.moves[recorded++] = any(stone) ? first_cell(stone).move() : Move::pass();
    };
    with_policy(board, [&](auto& policy) {
      add_outcome(play_out(board, task.job.root.size, policy, random, record), task.job, playout, sums);
    });
  }
}

template <class Rows>
void play_leaf(const LeafTask& task, const LeafSums& sums) {
  if (task.job.policy == Policy::kLight) {
    play_leaf_with<Rows, 1>(task, sums, [](const auto& board, auto play) {
      LightPolicy<Rows> policy(board);
      play(policy);
    });
  } else {
    play_leaf_with<Rows, 2>(task, sums, [&](const auto& board, auto play) {
      WeightMap<Rows> weights(task.tables);
      HeavyPolicy<Rows, WeightMap<Rows>> policy(board, weights, task.tables);
      play(policy);
    });
  }
}

}  // namespace hayago::cpu
