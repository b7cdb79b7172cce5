#include "kernels/cuda/runtime.hpp"

#include <fmt/format.h>

namespace hayago::gpu {

cudaDeviceProp open_device(int device) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "to find a driver");
  if (driver == 0) throw BackendError("no NVIDIA driver is installed");
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    throw BackendError(fmt::format("the NVIDIA driver supports CUDA {}.{}, but this build needs CUDA {}",
                                   driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  check(status, "to find a GPU");
  if (device < 0 || device >= devices) {
    throw BackendError(fmt::format("there is no GPU {}: the devices are 0 to {}", device, devices - 1));
  }
  check(cudaSetDevice(device), "to open the GPU");
  // Threads that wait for a batch sleep, which leaves the cores to those that walk the tree.
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "to set up the GPU");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "to query the GPU");
  return properties;
}

}  // namespace hayago::gpu
