// Judges boards by playouts, on whichever device works.
#pragma once

#include <memory>
#include <optional>

#include "engine/life/settlement.hpp"
#include "engine/search/evaluator.hpp"

namespace hayago {

// One thread uses it at a time. For `patience`, see Evaluator::devices.
class StatusEstimator {
 public:
  explicit StatusEstimator(std::shared_ptr<Evaluator> evaluator) : evaluator_(std::move(evaluator)) {}

  // From so few playouts that most moves can afford it.
  Settlement glance(const Board& board, double patience = kForever);
  // The same judgement as `judge_stones`. The last one is remembered.
  const Settlement& study(const Board& board, double patience = kForever);
  // False if the device failed and the CPU took over, on which a study takes far longer.
  bool try_study(const Board& board, double patience = kForever);

 private:
  std::optional<Settlement> try_look(const Board& board, int playouts, double patience);

  std::shared_ptr<Evaluator> evaluator_;
  const Backend* sampled_backend_ = nullptr;
  std::unique_ptr<OwnershipSampler> sampler_;
  std::optional<Board> studied_board_;
  Settlement settlement_;
};

}  // namespace hayago
