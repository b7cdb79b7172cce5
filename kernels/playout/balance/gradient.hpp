// One sample's part of the balancing gradient.
//
// A backend brings a `Workspace` with `blank_weights()`, `random(which, stream)` for two independent
// generators, and `add(index, value)`, which adds to the sums once for the whole warp.
#pragma once

#include "kernels/playout/balance/balancer.hpp"
#include "kernels/playout/heavy/playout.hpp"

namespace hayago {

// The gradient of a draw's log-probability is its features less their expectation. A second draw from the
// same weights estimates that expectation without a pass over the board.
template <class Workspace, class WeightMap, class Random>
struct GradientWatcher : Unwatched {
  Workspace& workspace;
  const WeightMap& weights;
  Random& random;
  float coefficient;

  HAYAGO_WARP void drew(const Draw& draw) {
    const auto odds = weights.odds();
    const Draw other = weights.draw(odds, draw_below(random.next(), odds.total));
    add_difference(static_cast<int>(weights.pattern(draw.cell)),
                   static_cast<int>(weights.pattern(other.cell)));
    add_difference(balance_sums::kMotive + draw.motive, balance_sums::kMotive + other.motive);
  }

  HAYAGO_WARP void add_difference(int drawn, int other) {
    if (drawn == other) return;
    workspace.add(drawn, coefficient);
    workspace.add(other, -coefficient);
  }
};

template <class Rows, class Workspace>
HAYAGO_WARP void add_balance_gradient(const BalanceSample& sample, const PatternTables& tables,
                                      std::uint64_t number, Workspace& workspace) {
  static_assert(kBalancePlayouts <= 32);
  FastBoard<Rows> board(sample.start);
  board.forget_passes();
  const BoardSize size = sample.start.position.size;
  const std::uint64_t first_stream = number * (kBalancePlayouts + 1);

  std::uint32_t won = 0;
  float wins = 0;
  for (int i = 0; i < kBalancePlayouts; ++i) {
    auto weights = workspace.blank_weights();
    auto random = workspace.random(0, first_stream + i);
    const int score = play_heavy(board, size, weights, tables, random).score;
    if (amaf_winner(black_half_wins(score, sample.komi), i) == Color::kBlack) {
      won |= 1U << i;
      wins += 1;
    }
  }
  const float rate = wins / kBalancePlayouts;
  workspace.add(balance_sums::kSquaredError,
                (rate - sample.target) * (rate - sample.target) - rate * (1 - rate) / (kBalancePlayouts - 1));

  // Now that their results are known, the same playouts again. Each is weighed by the others' win rate, which
  // keeps the product of error and gradient unbiased.
  auto second_draws = workspace.random(1, first_stream + kBalancePlayouts);
  for (int i = 0; i < kBalancePlayouts; ++i) {
    const auto result = static_cast<float>(won >> i & 1);
    const float others = (wins - result) / (kBalancePlayouts - 1);
    const float coefficient = (sample.target - others) * (result - others) / kBalancePlayouts;
    if (coefficient == 0) continue;
    auto weights = workspace.blank_weights();
    auto random = workspace.random(0, first_stream + i);
    play_heavy(board, size, weights, tables, random,
               GradientWatcher<Workspace, decltype(weights), decltype(random)>{
                   {}, workspace, weights, second_draws, coefficient});
  }
}

}  // namespace hayago
