// The network on the CPU, in single precision. A batch runs on the thread that waits for it.
#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <memory>
#include <vector>

#include "kernels/cpu/convolution.hpp"
#include "kernels/network/batch.hpp"
#include "kernels/network/network.hpp"

namespace hayago::cpu {

using AlignedFloats = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;
using Convolve = void (*)(const ConvolutionTask&);

// Those that this processor can run, with the fastest last.
std::vector<Convolve> usable_convolves();

// A network with its convolutions' weights transformed, which makes them four times as large. It must outlive
// its batches.
class HostNetwork {
 public:
  explicit HostNetwork(std::shared_ptr<const Network> network);

  const Network& plain() const { return *network_; }
  const float* transformed_weights(std::size_t layer) const { return transformed_[layer].data(); }

  std::unique_ptr<NetworkBatch> make_batch(int max_positions,
                                           Convolve convolve = usable_convolves().back()) const;

 private:
  std::shared_ptr<const Network> network_;
  std::vector<AlignedFloats> transformed_;
};

}  // namespace hayago::cpu
