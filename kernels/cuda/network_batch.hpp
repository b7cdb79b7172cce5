// The network on a card: its weights there, and batches that run ahead of queued playouts.
#pragma once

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
  DeviceArray<LaneWeights> weights_;
  DeviceArray<__half> hopper_weights_;  // Null unless that kernel suits the card and the network.
  DeviceArray<float> floats_;
  NetworkLaunch launch_;
  StreamPool streams_;
};

}  // namespace hayago::gpu
