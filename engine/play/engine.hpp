// A player's means of looking ahead: its search, and what that runs on.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/life/estimator.hpp"
#include "engine/play/amateur.hpp"
#include "engine/play/options.hpp"
#include "engine/search/scheduler.hpp"

namespace hayago {

// What the players of one process can share.
struct SharedEngine {
  std::shared_ptr<Evaluator> evaluator;
  std::shared_ptr<Scheduler> scheduler;  // Without one, a player starts threads of its own.
};

// Threads and memory are taken when they are first needed.
class Engine {
 public:
  Engine(const EngineOptions& options, std::shared_ptr<Evaluator> own_evaluator);
  // What is shared does not count against the options' memory.
  Engine(const EngineOptions& options, const SharedEngine& shared);

  // Takes new search settings. The tree is kept if they are the same.
  void configure(const EngineOptions& options);
  void new_game(std::optional<std::uint64_t> seed);

  Evaluator& evaluator() const { return *evaluator_; }
  StatusEstimator& estimator() { return estimator_; }
  // Says once which options have no effect on such a board.
  const Model& model(BoardSize board_size) const;

  Scheduler& scheduler();
  // Runs a network of Hayago's own kind, which is what the ranks were set for. Beside an outside network that
  // is the built-in one, on the CPU.
  Scheduler& own_kind();
  Amateur& amateur();
  Search& search();
  // Runs that search. A failure drops it, since its memory may be what is lacking.
  void run(SearchTask task);
  // A search that has the root's priors and no visits.
  std::unique_ptr<Search> first_look(SearchRequest request, PriorSource source);
  // By Point::index, before any playout and at temperature 1; 0 for a move that is not searched.
  std::vector<float> priors(const SearchRequest& request);

 private:
  EngineOptions options_;
  std::shared_ptr<Evaluator> evaluator_;
  bool shares_evaluator_ = false;
  std::shared_ptr<Scheduler> shared_scheduler_;
  std::unique_ptr<Scheduler> own_scheduler_;
  std::unique_ptr<Scheduler> built_in_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<Amateur> amateur_;
  StatusEstimator estimator_;
};

}  // namespace hayago
