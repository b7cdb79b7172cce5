#include "engine/play/analyst.hpp"

#include <algorithm>
#include <utility>

#include "engine/play/endgame.hpp"
#include "engine/search/settings.hpp"

namespace hayago {
namespace {

// A card needs many small searches to fill it. A CPU has a few to spare, for those that never end.
constexpr int kJobsOnCard = 256;
constexpr int kSpareJobs = 2;
// A search keeps a small share of its visits in flight. Searches of this many in all keep a large card busy.
constexpr double kVisitsThatFillCard = 200'000;

}  // namespace

struct Analyst::Job {
  std::shared_ptr<const Series> series;
  std::optional<Inquiry> inquiry;
  std::optional<Search> search;
};

Analyst::Analyst(const EngineOptions& options, std::shared_ptr<Evaluator> evaluator, bool has_cache)
    : options_(options),
      evaluator_(evaluator),
      is_cpu_(evaluator->info().limits.is_cpu),
      cards_(static_cast<int>(evaluator->devices().size())),
      scheduler_(std::move(evaluator), options.search.threads, /*is_shared=*/true) {
  const std::size_t bytes =
      node_bytes(memory_beside_driver(options.search.memory_mib, this->evaluator().driver_mib()));
  if (has_cache) cache_ = std::make_shared<EvaluationCache>(cache_bytes(bytes));
  pool_ = std::make_shared<NodePool>(has_cache ? bytes - cache_bytes(bytes) : bytes);
}

Analyst::~Analyst() {
  is_closing_ = true;
  std::unique_lock lock(mutex_);
  is_idle_.wait(lock, [this] { return running_.empty(); });
}

SearchReport Analyst::report(const Search& search) const {
  StatusEstimator estimator(evaluator_);
  return judged_report(search, estimator);
}

double Analyst::final_score(const Game& game) const {
  return hayago::final_score(game, StatusEstimator(evaluator_).final_status(game));
}

void Analyst::submit(Series series) {
  if (series.count == 0) return;
  const auto shared = std::make_shared<const Series>(std::move(series));
  std::unique_lock lock(mutex_);
  waiting_.emplace(shared->priority, Waiting{shared});
  lock.unlock();
  start_waiting_jobs();
}

void Analyst::submit(Inquiry inquiry) {
  model(inquiry.request.position.size);
  submit(Series{.make = [only = std::move(inquiry)](std::size_t /*number*/) { return only; }});
}

bool Analyst::wait(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return is_idle_.wait_for(lock, time, [this] { return waiting_.empty() && running_.empty(); });
}

void Analyst::clear_cache() {
  if (cache_) cache_->clear();
}

// A job does not wait for the end of less urgent ones, or of those with more time, which may be far off.
bool Analyst::has_room_for(const Series& series) const {
  const int usual = is_cpu_ ? options_.search.threads + kSpareJobs : kJobsOnCard;
  const double cost = evaluator_->model_for(options_.search.prior, kMaxBoardSize).traits().cost;
  int as_urgent = 0;
  double as_timed = 0;  // In threads, or in cards.
  for (const Job& job : running_) {
    if (job.series->priority < series.priority) continue;
    ++as_urgent;
    if (series.seconds < kForever && job.series->seconds <= series.seconds)
      as_timed += is_cpu_ ? 1 : cost * static_cast<double>(job.series->visits) / kVisitsThatFillCard;
  }
  const int capacity = is_cpu_ ? options_.search.threads : cards_;
  return std::ssize(running_) < 2 * std::ptrdiff_t{usual} && as_urgent < usual && as_timed < capacity;
}

void Analyst::start_waiting_jobs() {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (is_closing_ || waiting_.empty() || !has_room_for(*waiting_.begin()->second.series)) return;
    const auto job = running_.emplace(running_.end(), waiting_.begin()->second.series);
    const std::size_t number = waiting_.begin()->second.started++;
    if (number + 1 == job->series->count) waiting_.erase(waiting_.begin());
    lock.unlock();

    std::exception_ptr failure;
    try {
      job->inquiry = job->series->make(number);
      if (job->inquiry) {
        const auto monitor = [this, job](const SearchProgress& progress) {
          return !is_closing_ && (!job->inquiry->monitor || job->inquiry->monitor(*job->search, progress));
        };
        const auto finished = [this, job](const std::exception_ptr& error) {
          finish(job, error);
          start_waiting_jobs();
        };
        job->search.emplace(options_.search_settings(), pool_, cache_);
        scheduler_.submit({&*job->search, job->inquiry->request, monitor, finished});
        continue;
      }
    } catch (...) {
      failure = std::current_exception();
    }
    finish(job, failure);
  }
}

void Analyst::finish(std::list<Job>::iterator job, const std::exception_ptr& failure) {
  if (job->inquiry) job->inquiry->finished(!failure ? &*job->search : nullptr, failure);
  const std::scoped_lock lock(mutex_);
  running_.erase(job);
  is_idle_.notify_all();
}

}  // namespace hayago
