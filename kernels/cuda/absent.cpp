// Stands in for this folder in a build without CUDA.
#include "kernels/backends.hpp"

namespace hayago {

std::shared_ptr<Backend> make_cuda_backend(const Weights& /*weights*/, int /*device*/) {
  throw BackendError("this build has no CUDA support; install the CUDA Toolkit and build again");
}

bool built_with_cuda() { return false; }

}  // namespace hayago
