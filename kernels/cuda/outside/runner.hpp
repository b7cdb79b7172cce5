// Runs an outside network's batches on a card, ahead of queued playouts.
#pragma once

#include <atomic>
#include <deque>

#include "kernels/cuda/outside/weights.hpp"

namespace hayago::gpu::steps {

// Thread-safe. The device must be current when it is made. It must outlive its batches.
class Runner {
 public:
  // `full_batch` is in positions of 19x19.
  Runner(const outside::Program& program, int device, bool is_on_hopper, int full_batch);

  std::unique_ptr<outside::Batch> make_batch(int max_positions);
  // Queues all steps for these positions, and then the event.
  void start(BoardSize size, std::span<const outside::Input> inputs, outside::Output* outputs,
             cudaEvent_t done);

 private:
  // A workspace is large, so batches take turns at a few. Those of different lanes run side by side, which
  // fills the gaps between launches and pairs steps that wait for memory with steps that compute.
  struct Lane {
    std::mutex mutex;
    DeviceArray<Chunk> workspace;
    BoardSize size;  // Whose gaps hold zeros.
    Stream stream;
  };

  void launch_steps(const Cells& cells, const outside::Input* inputs, outside::Output* outputs,
                    cudaStream_t stream) const;

  int device_;
  bool is_on_hopper_;
  int room_;
  Uploaded program_;
  std::deque<Lane> lanes_;
  std::atomic<std::size_t> started_ = 0;
};

}  // namespace hayago::gpu::steps
