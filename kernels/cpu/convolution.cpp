// Compiled once for each instruction set, with HAYAGO_CONVOLVE as the function's name. The build also renames
// Eigen's namespace, so that the linker cannot swap one instance's templates for the other's.
#include "kernels/cpu/convolution.hpp"

#include <Eigen/Core>

namespace hayago::cpu {

// The three cells under one row of the kernel lie side by side in memory. Overlapping columns therefore
// stand in for a copy of each point's neighbourhood.
void HAYAGO_CONVOLVE(const ConvolutionTask& task) {
  using Strided = Eigen::Map<const Eigen::MatrixXf, Eigen::Unaligned, Eigen::OuterStride<>>;
  const std::ptrdiff_t row_inputs = 3 * task.inputs;
  Eigen::Map<Eigen::MatrixXf> target(task.target, task.outputs, task.cells);
  for (int row = 0; row < 3; ++row) {
    const Strided weights(task.weights + row * row_inputs, row_inputs, task.outputs, {3 * row_inputs});
    const Strided windows(task.source + ((row - 1) * task.pitch - 1) * task.inputs, row_inputs, task.cells,
                          {task.inputs});
    target.noalias() += weights.transpose() * windows;
  }
}

}  // namespace hayago::cpu
