// Searches many positions at once, for callers who want to know about them and not to play them.
#pragma once

#include <list>

#include "engine/play/options.hpp"
#include "engine/search/scheduler.hpp"

namespace hayago {

// The callbacks run on any thread, but one at a time for each inquiry.
struct Inquiry {
  SearchRequest request;
  // Decides which waiting inquiry starts next. Those under way take turns, so that an endless one starves
  // nobody.
  int priority = 0;
  // Called whenever results have come in. The search goes on while it returns true. May be empty.
  std::function<bool(const Search&, const SearchProgress&)> monitor;
  // Called once. There is no search if it failed, or was stopped before it began. It may submit again, and
  // must not throw.
  std::function<void(const Search*, const std::exception_ptr& failure)> finished;
};

// Thread-safe. Each inquiry gets a tree of its own, and all share the options' threads and memory.
class Analyst {
 public:
  using Ticket = std::uint64_t;

  // Waits for the devices, and throws BackendError if there is none. A cache saves work, but makes each
  // result depend on the inquiries before it.
  Analyst(const EngineOptions& options, std::shared_ptr<Evaluator> evaluator, bool has_cache = false);
  // Stops what is left, and waits for it.
  ~Analyst();

  Evaluator& evaluator() const { return scheduler_.evaluator(); }

  // Says once which options have no effect on such a board.
  const Model& model(BoardSize board_size) const { return choose_model(options_, evaluator(), board_size); }

  Ticket submit(Inquiry inquiry);
  // Does nothing if it has finished.
  void stop(Ticket ticket);
  // Until every inquiry has finished.
  void wait();
  void clear_cache();

 private:
  struct Job;

  void start_waiting_jobs();
  bool has_room_for(int priority) const;
  void finish(std::list<Job>::iterator job, const std::exception_ptr& failure);

  EngineOptions options_;
  std::shared_ptr<NodePool> pool_;
  std::shared_ptr<EvaluationCache> cache_;  // May be null.
  std::size_t usual_jobs_;

  std::mutex mutex_;
  std::condition_variable is_idle_;
  Ticket next_ticket_ = 0;
  std::list<Job> waiting_;  // By priority, then by age.
  std::list<Job> running_;

  Scheduler scheduler_;  // Last, so that its threads have left before the rest is gone.
};

}  // namespace hayago
