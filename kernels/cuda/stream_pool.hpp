// Streams that share one of the device's few hardware queues wait for each other. Lending them out only
// while a batch is in flight keeps their number down when many searches take turns.
#pragma once

#include <mutex>
#include <vector>

#include "kernels/cuda/runtime.hpp"

namespace hayago::gpu {

class StreamPool {
 public:
  StreamPool(int device, StreamPriority priority) : device_(device), priority_(priority) {}

  // Makes the streams' card current on this thread.
  void select_device() const { check(cudaSetDevice(device_), "to select the GPU"); }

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
  int device_;
  StreamPriority priority_;
  std::mutex mutex_;
  std::vector<Stream> idle_;
};

// A batch's stream. Declare it after the memory that its kernels use, since its destructor waits for them.
class StreamLoan {
 public:
  explicit StreamLoan(StreamPool& pool) : pool_(pool) {}
  ~StreamLoan() {
    if (stream_) cudaStreamSynchronize(stream_.get());
  }

  cudaStream_t begin() {
    pool_.select_device();
    if (!stream_) stream_ = pool_.take();
    return stream_.get();
  }

  // A failure counts as done, and is left for `wait` to report.
  bool is_done() const { return !stream_ || cudaStreamQuery(stream_.get()) != cudaErrorNotReady; }

  void wait(const char* doing) {
    if (!stream_) return;
    check(cudaStreamSynchronize(stream_.get()), doing);
    pool_.give_back(std::move(stream_));
  }

 private:
  StreamPool& pool_;
  Stream stream_;
};

}  // namespace hayago::gpu
