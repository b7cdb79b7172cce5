#include "engine/play/analyst.hpp"

#include <algorithm>
#include <utility>

#include "engine/search/memory.hpp"

namespace hayago {
namespace {

// A card needs many small searches to fill it. A CPU has a few to spare, for those that never end.
std::size_t usual_jobs(const BackendLimits& limits, int threads) {
  constexpr int kOnCard = 256;
  constexpr int kSpare = 2;
  return limits.is_cpu ? threads + kSpare : kOnCard;
}

}  // namespace

struct Analyst::Job {
  Ticket ticket = 0;
  Inquiry inquiry;
  std::optional<Search> search;
  std::atomic<bool> is_stopped = false;
};

Analyst::Analyst(const EngineOptions& options, std::shared_ptr<Evaluator> evaluator, bool has_cache)
    : options_(options),
      usual_jobs_(usual_jobs(evaluator->info().limits, options.search.threads)),
      scheduler_(std::move(evaluator), options.search.threads, /*is_shared=*/true) {
  const std::size_t bytes =
      node_bytes(memory_beside_driver(options.search.memory_mib, this->evaluator().driver_mib()));
  if (has_cache) cache_ = std::make_shared<EvaluationCache>(cache_bytes(bytes));
  pool_ = std::make_shared<NodePool>(has_cache ? bytes - cache_bytes(bytes) : bytes);
}

Analyst::~Analyst() {
  for (std::unique_lock lock(mutex_); !waiting_.empty() || !running_.empty();) {
    for (Job& job : waiting_) job.is_stopped = true;
    for (Job& job : running_) job.is_stopped = true;
    is_idle_.wait(lock);
  }
}

Analyst::Ticket Analyst::submit(Inquiry inquiry) {
  model(inquiry.request.position.size);
  std::unique_lock lock(mutex_);
  const Ticket ticket = next_ticket_++;
  const auto goes_first = [&](const Job& job) { return job.inquiry.priority >= inquiry.priority; };
  const auto place = std::find_if(waiting_.rbegin(), waiting_.rend(), goes_first).base();
  waiting_.emplace(place, ticket, std::move(inquiry));
  lock.unlock();
  start_waiting_jobs();
  return ticket;
}

void Analyst::stop(Ticket ticket) {
  std::unique_lock lock(mutex_);
  if (const auto job = std::ranges::find(running_, ticket, &Job::ticket); job != running_.end())
    job->is_stopped = true;
  const auto job = std::ranges::find(waiting_, ticket, &Job::ticket);
  if (job == waiting_.end()) return;
  running_.splice(running_.end(), waiting_, job);
  lock.unlock();
  finish(job, nullptr);
  start_waiting_jobs();
}

void Analyst::wait() {
  std::unique_lock lock(mutex_);
  is_idle_.wait(lock, [this] { return waiting_.empty() && running_.empty(); });
}

void Analyst::clear_cache() {
  if (cache_) cache_->clear();
}

// An urgent job does not wait for the end of less urgent ones, which may be far off.
bool Analyst::has_room_for(int priority) const {
  const auto is_as_urgent = [&](const Job& job) { return job.inquiry.priority >= priority; };
  return running_.size() < 2 * usual_jobs_ &&
         std::cmp_less(std::ranges::count_if(running_, is_as_urgent), usual_jobs_);
}

void Analyst::start_waiting_jobs() {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty() || !has_room_for(waiting_.front().inquiry.priority)) return;
    const auto job = waiting_.begin();
    running_.splice(running_.end(), waiting_, job);
    lock.unlock();

    std::exception_ptr failure;
    try {
      if (!job->is_stopped) {
        const auto monitor = [job](const SearchProgress& progress) {
          return !job->is_stopped && (!job->inquiry.monitor || job->inquiry.monitor(*job->search, progress));
        };
        const auto finished = [this, job](const std::exception_ptr& error) {
          finish(job, error);
          start_waiting_jobs();
        };
        job->search.emplace(options_.search_settings(), pool_, cache_);
        scheduler_.submit({&*job->search, job->inquiry.request, monitor, finished});
        continue;
      }
    } catch (...) {
      failure = std::current_exception();
    }
    finish(job, failure);
  }
}

void Analyst::finish(std::list<Job>::iterator job, const std::exception_ptr& failure) {
  job->inquiry.finished(job->search && !failure ? &*job->search : nullptr, failure);
  const std::scoped_lock lock(mutex_);
  running_.erase(job);
  is_idle_.notify_all();
}

}  // namespace hayago
