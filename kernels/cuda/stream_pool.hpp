// Streams that share one of the device's few hardware queues wait for each other. Lending them out only
// while a batch is in flight keeps their number down when many searches take turns.
#pragma once

#include <mutex>
#include <vector>

#include "kernels/cuda/runtime.hpp"

namespace hayago::gpu {

class StreamPool {
 public:
  explicit StreamPool(StreamPriority priority) : priority_(priority) {}

  Stream take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return make_stream(priority_);
    Stream stream = std::move(idle_.back());
    idle_.pop_back();
    return stream;
  }

  void give_back(Stream stream) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(stream));
  }

 private:
  StreamPriority priority_;
  std::mutex mutex_;
  std::vector<Stream> idle_;
};

}  // namespace hayago::gpu
