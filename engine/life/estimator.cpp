#include "engine/life/estimator.hpp"

#include <utility>

#include "engine/life/final_status.hpp"

namespace hayago {

Settlement StatusEstimator::glance(const Board& board, double patience) {
  for (;;) {
    if (auto settlement = try_look(board, OwnershipSampler::kFewestPlayouts, patience))
      return *std::move(settlement);
  }
}

const Settlement& StatusEstimator::study(const Board& board, double patience) {
  while (!try_study(board, patience)) continue;
  return settlement_;
}

bool StatusEstimator::try_study(const Board& board, double patience) {
  if (studied_board_ == board) return true;
  std::optional<Settlement> settlement = try_look(board, kJudgingPlayouts, patience);
  if (!settlement) return false;
  settlement_ = *std::move(settlement);
  studied_board_ = board;
  return true;
}

std::optional<Settlement> StatusEstimator::try_look(const Board& board, int playouts, double patience) {
  std::optional<Settlement> settlement;
  const auto look = [&](Backend& backend) {
    // A sampler that fails is not put back, since its batch may be in any state.
    std::unique_ptr<OwnershipSampler> sampler = std::move(sampler_);
    if (!sampler || sampled_backend_ != &backend) sampler = std::make_unique<OwnershipSampler>(backend);
    settlement = read_settlement(board, sampler->sample(board, playouts));
    sampler_ = std::move(sampler);
    sampled_backend_ = &backend;
  };
  evaluator_->attempt(look, patience);
  return settlement;
}

}  // namespace hayago
