// The GPU, for tests that need one.
#pragma once

#include "kernels/backends.hpp"
#include "tests/support/skip.hpp"

namespace hayago::test {

// Null, with the test marked as skipped, if there is no card to use. A card that fails fails the test.
inline std::shared_ptr<Backend> cuda_or_skip(const Weights& weights = *embedded_weights(),
                                             NetworkKernel kernel = NetworkKernel::kFastest) {
  try {
    return make_cuda_backend(weights, 0, kernel);
  } catch (const NoGpuError& error) {
    skip(error.what());
    return nullptr;
  }
}

}  // namespace hayago::test
