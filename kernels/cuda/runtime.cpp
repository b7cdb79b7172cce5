#include "kernels/cuda/runtime.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/backends.hpp"

namespace hayago::gpu {

constexpr std::pair kOldestCapability{7, 5};

cudaDeviceProp open_device(int device) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "to find a driver");
  if (driver == 0) throw NoGpuError("no NVIDIA driver is installed");
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    throw NoGpuError(fmt::format("the NVIDIA driver supports CUDA {}.{}, but this build needs CUDA {}",
                                 driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  if (status != cudaSuccess)
    throw NoGpuError(fmt::format("CUDA found no GPU: {}", cudaGetErrorString(status)));
  if (device < 0 || device >= devices) {
    throw NoGpuError(fmt::format("there is no GPU {}: the devices are 0 to {}", device, devices - 1));
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "to query the GPU");
  if (std::pair(properties.major, properties.minor) < kOldestCapability) {
    throw NoGpuError(fmt::format("GPU {} ({}) has compute capability {}.{}, but Hayago needs {}.{}", device,
                                 properties.name, properties.major, properties.minor, kOldestCapability.first,
                                 kOldestCapability.second));
  }
  check(cudaSetDevice(device), "to open the GPU");
  // Threads that wait for a batch sleep, which leaves the cores to those that walk the tree.
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "to set up the GPU");
  return properties;
}

}  // namespace hayago::gpu
