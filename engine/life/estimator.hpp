// Judges boards by playouts, on whichever device works: which stones live, and what is left to play for.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/go/scoring.hpp"
#include "engine/life/final_status.hpp"

namespace hayago {

struct Settlement {
  FinalStatus status;
  // Every border is closed and every chain clearly lives or dies, so that a person would count.
  bool is_settled = false;
  // Some of the board is still empty and anyone's, so that a pass would be absurd.
  bool is_open = false;
  // Empty points that are nobody's territory and not part of a seki.
  std::vector<Point> open_points;
};

Settlement read_settlement(const Board& board, const Ownership& ownership);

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
