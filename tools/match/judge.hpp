// The referee's own playouts. They come out the same on every backend.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/go/scoring.hpp"
#include "engine/life/estimator.hpp"

namespace hayago::match {

// One thread uses a judge at a time. If the backend fails, it goes on with the CPU or throws BackendError,
// as the evaluator allows.
class Judge {
 public:
  explicit Judge(const std::shared_ptr<Evaluator>& evaluator)
      : evaluator_(evaluator), estimator_(evaluator) {}

  FinalStatus final_status(const Game& game);
  // Black's share of plain playouts after each move.
  std::vector<std::optional<double>> win_rates(const Game& game);

 private:
  std::shared_ptr<Evaluator> evaluator_;
  StatusEstimator estimator_;
};

}  // namespace hayago::match
