// Errors, ownership and streams for the CUDA runtime's calls.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kernels/batch.hpp"

namespace hayago::gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess)
    throw BackendError(std::string("CUDA failed ") + doing + ": " + cudaGetErrorString(status));
}

// A release can only fail on a device that is already lost, and then there is nothing left to release.
template <auto kRelease>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    kRelease(handle);
  }
};

template <class T>
using DeviceArray = std::unique_ptr<T, Releaser<cudaFree>>;
template <class T>
using MappedArray = std::unique_ptr<T, Releaser<cudaFreeHost>>;
using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;

template <class T>
DeviceArray<T> allocate_on_device(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "to allocate GPU memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

// Filled with zeros.
template <class T>
DeviceArray<T> make_device_array(std::size_t count) {
  DeviceArray<T> array = allocate_on_device<T>(count);
  check(cudaMemset(array.get(), 0, count * sizeof(T)), "to clear GPU memory");
  check(cudaStreamSynchronize(nullptr), "to clear GPU memory");
  return array;
}

template <class T>
void copy_to_device(T* target, const T* source, std::size_t count) {
  check(cudaMemcpy(target, source, count * sizeof(T), cudaMemcpyHostToDevice), "to copy to the GPU");
  // The copy may return once the data is staged, and the other streams do not wait for this one.
  check(cudaStreamSynchronize(nullptr), "to copy to the GPU");
}

// Pinned host memory. With unified addressing the device uses the same pointer.
template <class T>
MappedArray<T> make_mapped_array(std::size_t count) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped), "to allocate pinned memory");
  MappedArray<T> array(static_cast<T*>(memory));
  std::uninitialized_value_construct_n(array.get(), count);
  return array;
}

// A more urgent stream's blocks get the first room that comes free. They evict nothing.
enum class StreamPriority : std::int8_t { kNormal = 0, kUrgent = -1, kMostUrgent = -2 };

inline Stream make_stream(StreamPriority priority) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, static_cast<int>(priority)),
        "to create a stream");
  return Stream(stream);
}

// Makes the card current on this thread and says what is wrong if it cannot be used.
cudaDeviceProp open_device(int device);

// Streams that share one of the device's few hardware queues wait for each other. Lending them out only
// while a batch is in flight keeps their number down when many searches take turns.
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
  ~StreamLoan() {
    if (stream_) cudaStreamSynchronize(stream_.get());
  }

  cudaStream_t begin(StreamPool& pool) {
    pool.select_device();
    if (!stream_) {
      stream_ = pool.take();
      pool_ = &pool;
    }
    return stream_.get();
  }

  // A failure counts as done, and is left for `wait` to report.
  bool is_done() const { return !stream_ || cudaStreamQuery(stream_.get()) != cudaErrorNotReady; }

  void wait(const char* doing) {
    if (!stream_) return;
    check(cudaStreamSynchronize(stream_.get()), doing);
    pool_->give_back(std::move(stream_));
  }

 private:
  StreamPool* pool_ = nullptr;  // Where the stream came from.
  Stream stream_;
};

}  // namespace hayago::gpu
