// The network's matrix products, with an instance for each instruction set.
#pragma once

#include <cstddef>

namespace hayago::cpu {

// Activations are a run of cells, each a vector of channels. Rows are `pitch` cells apart.
struct ConvolutionTask {
  const float* weights;  // As in Convolution.
  std::ptrdiff_t inputs;
  std::ptrdiff_t outputs;
  std::ptrdiff_t pitch;
  std::ptrdiff_t cells;
  const float* source;  // Is read from `pitch + 1` cells before the first to as many after the last.
  float* target;        // Is added to.
};

void convolve_portable(const ConvolutionTask& task);
void convolve_avx2(const ConvolutionTask& task);

}  // namespace hayago::cpu
