// The backends. They play the same moves.
#pragma once

#include <memory>

#include "kernels/batch.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

// There is no card that this build and driver can use, as opposed to one that fails.
class NoGpuError : public BackendError {
 public:
  using BackendError::BackendError;
};

// The general kernel runs on every card, or on every processor. Where there is a faster one, it is taken only
// to test or time it, or to get the same roundings on every processor.
enum class NetworkKernel : std::uint8_t { kFastest, kGeneral };

std::shared_ptr<Backend> make_cpu_backend(const Weights& weights,
                                          NetworkKernel kernel = NetworkKernel::kFastest);

// Takes up to a few seconds. Throws BackendError with the cause if the card cannot be used, or if this is a
// build without CUDA.
std::shared_ptr<Backend> make_cuda_backend(const Weights& weights, int device,
                                           NetworkKernel kernel = NetworkKernel::kFastest);

// 0 also if the driver cannot be asked.
int count_cuda_devices();

bool built_with_cuda();

// These time a card, so that the search can size its work to it. Each takes a few launches of `count`, and
// gives the rate a second of the best.
double time_playouts(Backend& backend, int count);
double time_network(Backend& backend, int count);
double time_outside_network(Backend& backend, int count);

}  // namespace hayago
