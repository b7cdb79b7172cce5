// Stands in for this folder in a build without CUDA.
#include "kernels/backends.hpp"
#include "kernels/playout/balance/balancer.hpp"

namespace hayago {

constexpr const char* kNoCuda = "this build has no CUDA support; install the CUDA Toolkit and build again";

std::shared_ptr<Backend> make_cuda_backend(const Weights& /*weights*/, int /*device*/,
                                           NetworkKernel /*kernel*/) {
  throw NoGpuError(kNoCuda);
}

std::unique_ptr<Balancer> make_cuda_balancer(int /*device*/) { throw NoGpuError(kNoCuda); }

int count_cuda_devices() { return 0; }

bool built_with_cuda() { return false; }

}  // namespace hayago
