// The network on a card: its weights there, and its batches.
#pragma once

#include <atomic>

#include "kernels/backends.hpp"
#include "kernels/cuda/network_kernel.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/network/network.hpp"

namespace hayago::gpu {

// The device must be current when it is made. It must outlive its batches.
class DeviceNetwork {
 public:
  DeviceNetwork(const Network& network, int device, const cudaDeviceProp& card, NetworkKernel kernel);

  std::unique_ptr<NetworkBatch> make_batch(int max_positions);

 private:
  class Batch;

  DeviceArray<__half> weights_;
  DeviceArray<__half> hopper_weights_;  // Null unless that kernel suits the card and the network.
  DeviceArray<float> floats_;
  NetworkLaunch launch_;
  int shared_bytes_;  // The most that the card gives a block.
  int multiprocessors_;
  std::atomic<int> positions_under_way_ = 0;
  StreamPool streams_;
};

}  // namespace hayago::gpu
