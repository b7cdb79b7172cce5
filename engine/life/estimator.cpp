#include "engine/life/estimator.hpp"

#include <utility>

#include "engine/life/final_status.hpp"

namespace hayago {

Settlement StatusEstimator::glance(const Board& board, int playouts) {
  for (;;) {
    if (auto settlement = try_look(board, playouts)) return *std::move(settlement);
  }
}

const Settlement& StatusEstimator::study(const Board& board) {
  while (!try_study(board)) continue;
  return settlement_;
}

FinalStatus StatusEstimator::final_status(const Game& game) {
  return under_rules(study(game.board()).status, game.rules());
}

bool StatusEstimator::try_study(const Board& board) {
  if (studied_board_ == board) return true;
  std::optional<Settlement> settlement = try_look(board, kJudgingPlayouts);
  if (!settlement) return false;
  settlement_ = *std::move(settlement);
  studied_board_ = board;
  return true;
}

std::optional<Settlement> StatusEstimator::try_look(const Board& board, int playouts) {
  const std::optional<Ownership> ownership = sample_ownership(*evaluator_, board, playouts);
  return ownership ? std::optional(read_settlement(board, *ownership)) : std::nullopt;
}

}  // namespace hayago
