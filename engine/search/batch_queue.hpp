// Merges the work of many threads into batches of one size. It has no thread of its own: whoever adds work or
// waits for it does what is due.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/batch.hpp"

namespace hayago {

// Threads must not share an exception, so each gets a BackendError of its own.
inline std::exception_ptr own_copy(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const BackendError& error) {
    return std::make_exception_ptr(BackendError(std::string(error.what())));
  } catch (...) {
    return failure;
  }
}

// Thread-safe. A batch leaves when it is full, or as soon as the device would otherwise run dry. The queue
// must outlive its tickets.
template <class Work>
class BatchQueue {
  struct Entry;
  using Lock = std::unique_lock<std::mutex>;

 public:
  struct Recipe {
    int batch_size = 1;
    int enough_running = 0;  // With less work under way, or a single batch, the device is about to run dry.
    std::function<std::unique_ptr<Work>(int capacity)> make;
    std::function<void(Work&, int count)> submit;
  };

  // A claim to some places of a batch. An empty one is done.
  class Ticket {
   public:
    explicit operator bool() const { return entry_ != nullptr; }
    bool is_done() const { return !entry_ || queue_->is_done(*entry_); }
    // Throws what went wrong with the batch.
    void wait() const {
      if (entry_) queue_->wait(entry_);
    }
    const Work& work() const { return *entry_->work; }

    int first = 0;

   private:
    friend BatchQueue;
    BatchQueue* queue_ = nullptr;
    std::shared_ptr<Entry> entry_;
  };

  explicit BatchQueue(Recipe recipe) : recipe_(std::move(recipe)) {}

  // `fill(work, first)` writes the places, while other threads write theirs.
  template <class Fill>
  Ticket add(int count, Fill fill) {
    std::unique_lock lock(mutex_);
    while (open_ && open_->used + count > open_->capacity) close(lock);
    if (!open_) open_ = take_entry(count);
    Ticket ticket;
    ticket.queue_ = this;
    Entry& entry = *(ticket.entry_ = open_);
    ticket.first = std::exchange(entry.used, entry.used + count);
    ++entry.writers;
    if (entry.used >= recipe_.batch_size || is_hungry()) close(lock);
    lock.unlock();

    const std::exception_ptr failure = attempt([&] { fill(*entry.work, ticket.first); });
    lock.lock();
    if (failure) entry.failure = failure;
    --entry.writers;
    if (entry.state == State::kClosed) launch_if_written(entry, lock);
    feed(lock);
    return ticket;
  }

 private:
  enum class State : std::uint8_t { kOpen, kClosed, kRunning, kAwaited, kDone };

  struct Entry {
    std::unique_ptr<Work> work;
    int capacity = 0;
    int used = 0;
    int writers = 0;
    State state = State::kOpen;
    std::exception_ptr failure;
    std::condition_variable has_changed;
  };

  template <class Call>
  static std::exception_ptr attempt(Call call) {
    try {
      call();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  // A device is slow to allocate, so batches serve again, unless they have failed.
  std::shared_ptr<Entry> take_entry(int count) {
    std::unique_ptr<Entry> entry;
    {
      const std::scoped_lock lock(spare_mutex_);
      if (!spare_.empty()) {
        entry = std::move(spare_.back());
        spare_.pop_back();
      }
    }
    if (!entry || entry->capacity < count) {
      entry = std::make_unique<Entry>();
      entry->capacity = 2 * std::max(recipe_.batch_size, count);
      entry->work = recipe_.make(entry->capacity);
    }
    entry->used = 0;
    entry->state = State::kOpen;
    return {entry.release(), [this](Entry* released) {
              std::unique_ptr<Entry> owned(released);
              const std::scoped_lock lock(spare_mutex_);
              if (!owned->failure) attempt([&] { spare_.push_back(std::move(owned)); });
            }};
  }

  // Asking the device is slow, so it is asked only while the answer could be no.
  bool is_hungry() {
    const auto has_enough = [&] { return running_.size() >= 2 && running_places_ >= recipe_.enough_running; };
    while (has_enough() && poll(*running_.front())) continue;
    return !has_enough();
  }

  // These three let go of the lock during a launch.
  void feed(Lock& lock) {
    if (open_ && is_hungry()) close(lock);
  }

  void close(Lock& lock) {
    const std::shared_ptr<Entry> entry = running_.emplace_back(std::exchange(open_, nullptr));
    running_places_ += entry->used;
    entry->state = State::kClosed;
    launch_if_written(*entry, lock);
  }

  void launch_if_written(Entry& entry, Lock& lock) {
    if (entry.writers > 0) return;
    if (!entry.failure) {
      lock.unlock();
      std::exception_ptr failure = attempt([&] { recipe_.submit(*entry.work, entry.used); });
      lock.lock();
      entry.failure = std::move(failure);
    }
    if (entry.failure) return retire(entry);
    entry.state = State::kRunning;
    entry.has_changed.notify_all();
  }

  bool poll(Entry& entry) {
    if (entry.state != State::kRunning || !entry.work->is_done()) return entry.state == State::kDone;
    entry.failure = attempt([&] { entry.work->wait(); });
    retire(entry);
    return true;
  }

  // This may be the end of an entry that no ticket holds.
  void retire(Entry& entry) {
    entry.state = State::kDone;
    entry.has_changed.notify_all();
    running_places_ -= entry.used;
    running_.erase(std::ranges::find(running_, &entry, &std::shared_ptr<Entry>::get));
  }

  bool is_done(Entry& entry) {
    Lock lock(mutex_);
    feed(lock);
    return poll(entry);
  }

  // An open batch gathers more work for as long as the device is busy with earlier ones.
  void wait(const std::shared_ptr<Entry>& wanted) {
    std::unique_lock lock(mutex_);
    for (feed(lock); wanted->state != State::kDone; feed(lock)) {
      const std::shared_ptr<Entry> next = wanted->state == State::kOpen ? running_.front() : wanted;
      if (next->state != State::kRunning) {
        next->has_changed.wait(lock);
        continue;
      }
      next->state = State::kAwaited;
      lock.unlock();
      std::exception_ptr failure = attempt([&] { next->work->wait(); });
      lock.lock();
      next->failure = std::move(failure);
      retire(*next);
    }
    if (wanted->failure) std::rethrow_exception(own_copy(wanted->failure));
  }

  Recipe recipe_;
  std::mutex spare_mutex_;
  std::vector<std::unique_ptr<Entry>> spare_;
  std::mutex mutex_;
  std::shared_ptr<Entry> open_;
  std::deque<std::shared_ptr<Entry>> running_;  // From when they are closed, oldest first.
  int running_places_ = 0;
};

}  // namespace hayago
