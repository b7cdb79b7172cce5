#include "tools/match/judge.hpp"

#include "engine/life/final_status.hpp"
#include "engine/play/request.hpp"

namespace hayago::match {
namespace {

constexpr int kCurvePlayouts = 64;  // A position. A rough curve, at a small part of what a game costs.

std::vector<std::optional<double>> playout_win_rates(Game game, Backend& backend) {
  const std::unique_ptr<Batch> batch = backend.make_batch(1);
  std::vector<std::optional<double>> rates(game.moves().size());
  for (auto rate = rates.rbegin(); rate != rates.rend(); ++rate, game.undo()) {
    const auto komi = static_cast<float>(area_komi(game, game.to_move()));
    batch->submit({.roots = {{prepare_start(game.position()), komi}}, .leaf_playouts = kCurvePlayouts}, 1);
    batch->wait();
    *rate = batch->result(0).totals.black_half_wins / (2.0 * kCurvePlayouts);
  }
  return rates;
}

}  // namespace

FinalStatus Judge::final_status(const Game& game) {
  if (!game.rules().removes_dead_stones) return {};
  return under_rules(estimator_.study(game.board()).status, game.rules());
}

std::vector<std::optional<double>> Judge::win_rates(const Game& game) {
  std::vector<std::optional<double>> rates;
  while (!evaluator_->attempt([&](Backend& backend) { rates = playout_win_rates(game, backend); })) continue;
  return rates;
}

}  // namespace hayago::match
