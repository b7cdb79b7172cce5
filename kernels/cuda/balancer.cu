// Balancing on the GPU: one sample per block.
#include "kernels/cuda/random.cuh"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/weight_map.cuh"
#include "kernels/playout/balance/gradient.hpp"

namespace hayago {
namespace gpu {
namespace {

struct Workspace {
  Storage<WeightMap>& storage;
  Random::Shared& second_random;
  const PatternTables& tables;
  std::uint64_t seed;
  float* sums;
  // Every move of every block adds to the few sums after the patterns', so each lane keeps one to itself.
  float own_sum = 0;

  HAYAGO_WARP WeightMap blank_weights() const {
    __syncwarp();
    return {storage.board, tables};
  }
  HAYAGO_WARP Random random(int which, std::uint64_t stream) const {
    return {which == 0 ? storage.random : second_random, seed, stream};
  }
  HAYAGO_WARP void add(int index, float value) {
    if (index == balance_sums::kMotive + lane()) own_sum += value;
    if (index < balance_sums::kMotive && lane() == 0) atomicAdd(sums + index, value);
  }
};

__global__ __launch_bounds__(kWarpSize, kBlocksPerMultiprocessor) void sum_gradients(
    const __grid_constant__ PatternTables tables, const BalanceSample* samples, std::uint64_t seed,
    float* sums) {
  __shared__ Storage<WeightMap> storage;
  __shared__ Random::Shared second_random;
  Workspace workspace{storage, second_random, tables, seed, sums};
  add_balance_gradient<Rows>(samples[blockIdx.x], tables, blockIdx.x, workspace);
  static_assert(balance_sums::kSize - balance_sums::kMotive <= kWarpSize);
  if (balance_sums::kMotive + lane() < balance_sums::kSize)
    atomicAdd(sums + balance_sums::kMotive + lane(), workspace.own_sum);
}

class CudaBalancer final : public Balancer {
 public:
  std::vector<float> sum(const PatternTables& tables, std::span<const BalanceSample> samples,
                         std::uint64_t seed) override {
    if (samples.size() > capacity_) {
      samples_ = make_device_array<BalanceSample>(samples.size());
      capacity_ = samples.size();
    }
    copy_to_device(samples_.get(), samples.data(), samples.size());
    copy_to_device(patterns_.get(), tables.patterns, kPatternCodes);
    PatternTables on_device = tables;
    on_device.patterns = patterns_.get();

    std::vector<float> sums(balance_sums::kSize);
    const std::size_t bytes = sums.size() * sizeof(float);
    check(cudaMemset(sums_.get(), 0, bytes), "to clear GPU memory");
    const cudaLaunchConfig_t config{.gridDim = dim3(samples.size()), .blockDim = dim3(kWarpSize)};
    check(cudaLaunchKernelEx(&config, sum_gradients, on_device, samples_.get(), seed, sums_.get()),
          "to start balancing");
    check(cudaMemcpy(sums.data(), sums_.get(), bytes, cudaMemcpyDeviceToHost), "during balancing");
    return sums;
  }

 private:
  DeviceArray<std::uint32_t> patterns_ = make_device_array<std::uint32_t>(kPatternCodes);
  DeviceArray<float> sums_ = make_device_array<float>(balance_sums::kSize);
  DeviceArray<BalanceSample> samples_;
  std::size_t capacity_ = 0;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Balancer> make_cuda_balancer(int device) {
  gpu::open_device(device);
  return std::make_unique<gpu::CudaBalancer>();
}

}  // namespace hayago
