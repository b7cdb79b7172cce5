#include "engine/search/scheduler.hpp"

#include <deque>

namespace hayago {
namespace {

// On a card, the playouts of a flight may come back while so many later ones of its lane do.
constexpr std::size_t kRoundsForPlayouts = 4;

}  // namespace

struct Scheduler::Job {
  SearchTask task;
  const Devices* devices = nullptr;
  int lanes = 0;  // The flights that each thread keeps for these devices.
  int max_flights = 0;

  // Guarded by the scheduler's mutex.
  std::list<Job>::iterator place;
  std::optional<Queue::iterator> place_in_queue;
  int flights = 0;
  std::exception_ptr failure;

  std::mutex monitor_mutex;
  std::atomic<bool> is_stopped = false;

  std::mutex late_mutex;
  std::deque<Trail> late;    // Their visits are back, and their playouts are not. Oldest first.
  std::vector<Trail> spare;  // Kept for their memory.
};

// A flight, and the searches aboard.
struct Scheduler::Trip {
  struct Passenger {
    Job* job = nullptr;  // Null once it has been released.
    bool prunes = false;
    Trail trail;
  };

  // For the work that gains nothing by merging, such as all of a CPU's. The tickets below need it.
  DeviceQueues own_queues;
  std::vector<Cargo*> cargoes;
  std::vector<Passenger> passengers;  // Kept beyond `count`, for the memory of their trails.
  std::size_t count = 0;

  std::span<Passenger> aboard() { return std::span(passengers).first(count); }
};

Scheduler::Scheduler(std::shared_ptr<Evaluator> evaluator, int threads, bool is_shared)
    : evaluator_(std::move(evaluator)), thread_count_(threads), is_shared_(is_shared) {
  try {
    for (int thread = 0; thread < threads; ++thread) threads_.emplace_back([this, thread] { work(thread); });
  } catch (...) {
    stop_threads();
    throw;
  }
}

Scheduler::~Scheduler() { stop_threads(); }

void Scheduler::stop_threads() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

Pace Scheduler::pace_on(const Devices& devices) const {
  const auto device_count = static_cast<int>(devices.size());
  const BackendLimits& limits = devices.front()->info().limits;
  // With few threads, each keeps more flights, so that every device has its share.
  const int lanes = limits.batches_in_flight * ((device_count + thread_count_ - 1) / thread_count_);
  return {limits, device_count, thread_count_ * lanes};
}

void Scheduler::submit(SearchTask task) {
  const Devices& devices = evaluator_->devices();
  Pace pace = pace_on(devices);
  const int lanes = pace.all_flights / thread_count_;
  const int own_threads = std::min(task.search->settings().threads, thread_count_);
  pace.own_flights = is_shared_ && own_threads == 1 ? 1 : own_threads * lanes;
  task.search->begin(task.request,
                     evaluator_->model_for(task.search->settings().prior, task.request.position.size), pace);

  const std::scoped_lock lock(mutex_);
  Job& job = jobs_.emplace_front(std::move(task), &devices, lanes, pace.own_flights);
  job.place = jobs_.begin();
  enqueue(job);
}

std::future<std::exception_ptr> Scheduler::start(SearchTask task) {
  // Shared, since this thread may wake and leave while the other is still inside the promise.
  const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
  std::future<std::exception_ptr> finished = outcome->get_future();
  task.finished = [outcome](std::exception_ptr failure) { outcome->set_value(std::move(failure)); };
  submit(std::move(task));
  return finished;
}

void Scheduler::run(SearchTask task) {
  if (const std::exception_ptr failure = start(std::move(task)).get()) std::rethrow_exception(failure);
}

void Scheduler::work(int thread) {
  std::deque<Trip> trips(1);
  for (;;) {
    bool is_busy = false;
    for (std::size_t lane = 0; lane < trips.size(); ++lane) {
      Trip& trip = trips[lane];
      std::exception_ptr failure;
      try {
        if (trip.count > 0) land(trip);
        const Load room = choose_jobs(trip, static_cast<int>(lane));
        if (trip.count == 0) continue;
        const int lanes = trip.passengers.front().job->lanes;
        if (std::ssize(trips) < lanes) trips.resize(lanes);
        is_busy = launch(trip, thread * lanes + static_cast<int>(lane), room) || is_busy;
      } catch (...) {
        failure = std::current_exception();
      }
      if (failure) abandon(trip, std::move(failure));
    }
    if (is_busy) continue;
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [this] { return is_closing_ || !ready_.empty(); });
    if (ready_.empty()) return;
  }
}

// The first job in the queue decides the flight's shape, and those behind it fill what room it leaves.
Load Scheduler::choose_jobs(Trip& trip, int lane) {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty() || lane >= ready_.front()->lanes) return {};
  const Job& first = *ready_.front();
  const Load room = first.task.search->plan().room;
  // No more than its share, so that the other threads have work too.
  const std::size_t most = 1 + (jobs_.size() - 1) / (static_cast<std::size_t>(thread_count_) * first.lanes);
  if (trip.passengers.size() < most) trip.passengers.resize(most);

  Load load;
  for (auto next = ready_.begin(); next != ready_.end() && trip.count < most;) {
    Job& job = **next++;
    const Search& search = *job.task.search;
    if (job.devices != first.devices || search.plan().shape != first.task.search->plan().shape) continue;
    load = load + search.demand();
    if (trip.count > 0 && !load.fits_in(room)) break;
    Trip::Passenger& passenger = trip.passengers[trip.count++];
    passenger.job = &job;
    passenger.prunes = job.flights++ == 0 && search.needs_pruning();

    dequeue(job);
  }
  for (const Trip::Passenger& passenger : trip.aboard()) {
    if (!passenger.prunes && passenger.job->flights < passenger.job->max_flights)
      enqueue(*passenger.job, false);
  }
  if (!ready_.empty()) has_work_.notify_one();
  return room;
}

bool Scheduler::launch(Trip& trip, int number, Load room) {
  const Job& first = *trip.passengers.front().job;
  Backend& backend = *(*first.devices)[number % first.devices->size()];
  const FlightShape shape = first.task.search->plan().shape;
  trip.cargoes.clear();
  for (auto& [job, prunes, trail] : trip.aboard()) {
    if (prunes) {
      take_late_playouts(*job, 0, /*waits=*/true);
      job->task.search->prune();
    }
    if (!job->is_stopped && job->task.search->gather(room, trail)) {
      room = room - Load{trail.visits, static_cast<int>(trail.cargo.questions.size())};
      trip.cargoes.push_back(&trail.cargo);
    } else {
      release(*std::exchange(job, nullptr), false);
    }
  }
  if (trip.cargoes.empty()) {
    trip.count = 0;
    return false;
  }
  const BackendLimits& limits = backend.info().limits;
  const BoardSize size = shape.playouts.board_size;
  const auto queues = [&](bool is_merged) -> DeviceQueues& {
    return is_merged ? evaluator_->queues() : trip.own_queues;
  };
  queues(shape.model->batching(limits, size).size > 1)
      .send_questions(backend, *shape.model, size, trip.cargoes);
  queues(shape.playouts.is_merged).send_leaves(backend, shape.playouts, trip.cargoes);
  return true;
}

void Scheduler::land(Trip& trip) {
  for (auto& [job, prunes, trail] : trip.aboard()) {
    if (job == nullptr) continue;
    try {
      land(*job, trail);
    } catch (...) {
      fail(*job, std::current_exception());
    }
    trail.clear();
    release(*std::exchange(job, nullptr), true);
  }
  trip.count = 0;
}

// Merged playouts take longer than the model, so the visits come back without them.
void Scheduler::land(Job& job, Trail& trail) {
  Search& search = *job.task.search;
  const bool is_late = trail.cargo.playouts && search.plan().shape.playouts.is_merged;
  trail.cargo.answers.wait();
  if (!is_late) trail.cargo.playouts.wait();
  search.apply(trail, {.playouts = !is_late});
  if (is_late) {
    trail.cargo.answers = {};
    const std::scoped_lock lock(job.late_mutex);
    job.late.push_back(std::move(trail));
    trail = job.spare.empty() ? Trail() : std::move(job.spare.back());
    if (!job.spare.empty()) job.spare.pop_back();
  }
  if (is_late) take_late_playouts(job, kRoundsForPlayouts * job.max_flights, /*waits=*/true);
  // A search of one thread has to repeat exactly, so it cannot go by what happens to be done.
  if (search.settings().threads > 1) take_late_playouts(job, 0, /*waits=*/false);

  // A thread that finds the monitor at work has no news that cannot wait.
  const std::unique_lock lock(job.monitor_mutex, std::try_to_lock);
  if (lock && job.task.monitor && !job.is_stopped && !job.task.monitor(search.progress()))
    job.is_stopped = true;
}

// Applies the oldest until only so many are left, or else until one would have to be waited for.
void Scheduler::take_late_playouts(Job& job, std::size_t kept, bool waits) {
  // Asking a card is slow, and there is no use in waiting for a thread that does.
  std::unique_lock lock(job.late_mutex, std::defer_lock);
  if (waits) lock.lock();
  if (!waits && !lock.try_lock()) return;
  while (job.late.size() > kept && (waits || job.late.front().cargo.playouts.is_done())) {
    Trail trail = std::move(job.late.front());
    job.late.pop_front();
    lock.unlock();
    trail.cargo.playouts.wait();
    job.task.search->apply(trail, {.visits = false});
    trail.clear();
    lock.lock();
    job.spare.push_back(std::move(trail));
  }
}

void Scheduler::abandon(Trip& trip, std::exception_ptr failure) {
  for (auto& [job, prunes, trail] : trip.aboard()) {
    trail.clear();
    if (job != nullptr) fail(*job, own_copy(failure));
  }
  failure = nullptr;
  for (auto& [job, prunes, trail] : trip.aboard()) {
    if (job != nullptr) release(*std::exchange(job, nullptr), true);
  }
  trip.count = 0;
}

void Scheduler::fail(Job& job, std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  if (!job.failure) job.failure = std::move(failure);
  job.is_stopped = true;
}

// A search that had nothing to give waits for another of its flights to land.
void Scheduler::release(Job& job, bool made_progress) {
  std::unique_lock lock(mutex_);
  const bool is_alone = --job.flights == 0;
  const bool is_over = job.is_stopped || job.task.search->is_spent();
  if (!is_over && (made_progress || is_alone)) {
    // After a landing this thread looks at the queue itself.
    enqueue(job, /*wakes_a_thread=*/!made_progress);
    return;
  }
  dequeue(job);
  if (!is_alone) return;
  std::list<Job> finished;
  finished.splice(finished.end(), jobs_, job.place);
  lock.unlock();
  finish(job);
}

void Scheduler::finish(Job& job) {
  try {
    try {
      if (job.failure) std::rethrow_exception(job.failure);
      // A search that was stopped has no time for playouts that are still out.
      take_late_playouts(job, 0, /*waits=*/!job.is_stopped);
    } catch (const BackendError& error) {
      job.task.search->forget_tree();
      if (!evaluator_->fall_back(*job.devices, error)) throw;
      submit(job.task);
      return;
    }
  } catch (...) {
    job.task.search->forget_tree();
    job.failure = std::current_exception();
  }
  job.late.clear();
  job.task.finished(std::move(job.failure));
}

void Scheduler::enqueue(Job& job, bool wakes_a_thread) {
  if (!job.place_in_queue) job.place_in_queue = ready_.insert(ready_.end(), &job);
  if (wakes_a_thread) has_work_.notify_one();
}

void Scheduler::dequeue(Job& job) {
  if (job.place_in_queue) ready_.erase(*job.place_in_queue);
  job.place_in_queue.reset();
}

}  // namespace hayago
