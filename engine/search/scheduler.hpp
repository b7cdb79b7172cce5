// Owns the host's threads. They take leaves from the searches in hand to the evaluator's devices and back.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <thread>

#include "engine/search/evaluator.hpp"
#include "engine/search/search.hpp"

namespace hayago {

// The callbacks run on the scheduler's threads, one at a time, and hold that thread up.
struct SearchTask {
  Search* search = nullptr;  // Belongs to the scheduler until `finished`.
  SearchRequest request;
  // Called whenever results have come in. The search goes on while it returns true: clocks, interrupts and
  // live output all belong here. May be empty.
  std::function<bool(const SearchProgress&)> monitor;
  // Called once, with what went wrong if anything did. It may submit again, and must not throw.
  std::function<void(std::exception_ptr)> finished;
};

// Thread-safe. When a device fails, its searches start again on the CPU if the evaluator allows that.
class Scheduler {
 public:
  // With `is_shared`, a search of one thread has one flight at a time, so that it repeats exactly whatever
  // runs beside it.
  Scheduler(std::shared_ptr<Evaluator> evaluator, int threads, bool is_shared);
  // Every task must have finished.
  ~Scheduler();

  Evaluator& evaluator() const { return *evaluator_; }
  // Of a search that is in one flight at a time.
  Pace pace_on(const Devices& devices) const;

  // Throws BackendError if there is no device, and then does not call `finished`.
  void submit(SearchTask task);
  // These take the place of `finished`. The second waits, and throws what went wrong.
  std::future<std::exception_ptr> start(SearchTask task);
  void run(SearchTask task);

 private:
  struct Job;
  struct Trip;
  using Queue = std::list<Job*>;

  void work(int thread);
  bool launch(Trip& trip, int number, Load room);
  void land(Trip& trip);
  void land(Job& job, Trail& trail);
  void abandon(Trip& trip, std::exception_ptr failure);
  static void take_late_playouts(Job& job, std::size_t kept, bool waits);

  Load choose_jobs(Trip& trip, int lane);
  void fail(Job& job, std::exception_ptr failure);
  void release(Job& job, bool made_progress);
  void finish(Job& job);
  void enqueue(Job& job, bool wakes_a_thread = true);
  void dequeue(Job& job);
  void stop_threads();

  std::shared_ptr<Evaluator> evaluator_;
  int thread_count_;
  bool is_shared_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::list<Job> jobs_;
  Queue ready_;  // The jobs that may join another flight.  They take turns.
  bool is_closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace hayago
