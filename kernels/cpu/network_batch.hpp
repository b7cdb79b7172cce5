// The network on the CPU, in single precision. A batch runs on the thread that waits for it.
#pragma once

#include <memory>

#include "kernels/cpu/convolution.hpp"
#include "kernels/network/batch.hpp"
#include "kernels/network/network.hpp"

namespace hayago::cpu {

using Convolve = void (*)(const ConvolutionTask&);

// The fastest that this processor can run.
Convolve best_convolve();

// The network must outlive the batch.
std::unique_ptr<NetworkBatch> make_network_batch(const Network& network, int max_positions,
                                                 Convolve convolve = best_convolve());

}  // namespace hayago::cpu
