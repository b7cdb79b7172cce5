// Judges boards by playouts, on whichever device works.
#pragma once

#include <memory>
#include <optional>

#include "engine/life/settlement.hpp"
#include "engine/search/evaluator.hpp"

namespace hayago {

// One thread uses it at a time.
class StatusEstimator {
 public:
  explicit StatusEstimator(std::shared_ptr<Evaluator> evaluator) : evaluator_(std::move(evaluator)) {}

  // From so few playouts that most moves can afford it.
  Settlement glance(const Board& board, int playouts = kFewestOwnershipPlayouts);
  // The same judgement as `judge_stones`. The last one is remembered.
  const Settlement& study(const Board& board);
  // What the game's rules make of the study.
  FinalStatus final_status(const Game& game);
  // False if the device failed and the CPU took over, on which a study takes far longer.
  bool try_study(const Board& board);

 private:
  std::optional<Settlement> try_look(const Board& board, int playouts);

  std::shared_ptr<Evaluator> evaluator_;

  std::optional<Board> studied_board_;
  Settlement settlement_;
};

}  // namespace hayago
