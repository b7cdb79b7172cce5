// Searches many positions at once, for callers who want to know about them and not to play them.
#pragma once

#include <list>
#include <map>

#include "engine/go/game.hpp"
#include "engine/play/options.hpp"
#include "engine/play/time_control.hpp"
#include "engine/search/scheduler.hpp"

namespace hayago {

// The callbacks run on any thread, but one at a time for each inquiry.
struct Inquiry {
  SearchRequest request;
  // Called whenever results have come in. The search goes on while it returns true. May be empty.
  std::function<bool(const Search&, const SearchProgress&)> monitor;
  // Called once. There is no search if it failed. It may submit again, and must not throw.
  std::function<void(const Search*, const std::exception_ptr& failure)> finished;
};

// Inquiries that are made only as they start, so that a long queue takes little memory.
struct Series {
  std::size_t count = 1;
  // Takes the numbers below `count`, on any thread. It may return none, and must not throw.
  std::function<std::optional<Inquiry>(std::size_t)> make;
  // Decides which starts next. Those under way take turns, so that an endless one starves nobody.
  std::int64_t priority = 0;
  // What each may take. With a limit on their time, so few run at once that each has the use of it.
  double seconds = kForever;
  std::uint64_t visits = kNoLimit;
};

// Thread-safe. Each inquiry gets a tree of its own, and all share the options' threads and memory.
class Analyst {
 public:
  // Waits for the devices, and throws BackendError if there is none. A cache saves work, but makes each
  // result depend on the inquiries before it.
  Analyst(const EngineOptions& options, std::shared_ptr<Evaluator> evaluator, bool has_cache = false);
  // Drops what has not begun, stops the rest, and waits for it.
  ~Analyst();

  Evaluator& evaluator() const { return *evaluator_; }

  // Says once which options have no effect on such a board.
  const Model& model(BoardSize board_size) const { return choose_model(options_, evaluator(), board_size); }

  // These judge the end of a game as play does. An inquiry's callbacks may use them.
  SearchReport report(const Search& search) const;
  double final_score(const Game& game) const;  // Black's lead.

  void submit(Series series);
  void submit(Inquiry inquiry);
  // Whether every inquiry has finished within that time.
  bool wait(std::chrono::milliseconds time);
  void clear_cache();

 private:
  struct Job;
  struct Waiting {
    std::shared_ptr<const Series> series;
    std::size_t started = 0;
  };

  void start_waiting_jobs();
  bool has_room_for(const Series& series) const;
  void finish(std::list<Job>::iterator job, const std::exception_ptr& failure);

  EngineOptions options_;
  std::shared_ptr<Evaluator> evaluator_;
  std::shared_ptr<NodePool> pool_;
  std::shared_ptr<EvaluationCache> cache_;  // May be null.
  bool is_cpu_;
  int cards_;

  std::mutex mutex_;
  std::condition_variable is_idle_;
  std::atomic<bool> is_closing_ = false;
  std::multimap<std::int64_t, Waiting, std::greater<>> waiting_;  // By priority, then by age.
  std::list<Job> running_;

  Scheduler scheduler_;  // Last, so that its threads have left before the rest is gone.
};

}  // namespace hayago
