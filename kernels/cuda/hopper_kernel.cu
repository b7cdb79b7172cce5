// The network on Hopper cards. Warpgroups multiply, and the copy engine streams the weights past them.
#include "kernels/cuda/tower.cuh"
#include "kernels/cuda/warpgroup.cuh"

namespace hayago::gpu {
namespace network {
namespace {

constexpr int kOutputChunks = kHopperChannels / kChunkHalves;
using HalfSums = std::array<HalfSumTile, kOutputChunks>;

// A step's weights, as [product][eight inputs][output].
using Portion = std::array<std::array<std::array<uint4, kHopperChannels>, 2>, kPairProducts>;
constexpr int kSlots = 4;

struct Ring {
  std::array<CopySlot<Portion>, kSlots> slots;
  std::array<unsigned, kSlots> readers;  // The warps that have finished with each.
};

#define HAYAGO_SUM(i) "+r"(sums[i].x), "+r"(sums[i].y)

// As in warpgroup.cuh, but each warp has its own rows of the left factor in registers.
__device__ __forceinline__ void multiply_add(HalfSums& sums, LeftTile left, std::uint64_t right) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n96k16.f16.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, "
      "%12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23}, {%24, %25, %26, %27}, %28, 1, 1, 1, 0;"
      : HAYAGO_SUM(0), HAYAGO_SUM(1), HAYAGO_SUM(2), HAYAGO_SUM(3), HAYAGO_SUM(4), HAYAGO_SUM(5),
        HAYAGO_SUM(6), HAYAGO_SUM(7), HAYAGO_SUM(8), HAYAGO_SUM(9), HAYAGO_SUM(10), HAYAGO_SUM(11)
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "l"(right));
}

#undef HAYAGO_SUM

// See Tower. It reads each weight once, and so cannot serve a board in slices.
class GroupMultiplier {
 public:
  static constexpr int kChannels = kHopperChannels;
  static constexpr BlockShape kShape = kHopperShape;
  using Sums = std::array<std::array<HalfSums, 1>, kPairProducts>;

  // A barrier must follow.
  __device__ GroupMultiplier(Ring& ring, const NetworkLaunch& launch) : ring_(ring), launch_(launch) {
    if (thread() != 0 || threadIdx.y != 0) return;
    ring.readers = {};
    for (CopySlot<Portion>& slot : ring.slots) slot.prepare();
    for (int portion = 0; portion < kSlots; ++portion) fetch(portion);
  }

  // While one warpgroup loads its cells, the other two keep the tensor cores busy.
  __device__ __forceinline__ void multiply(Sums& sums, const uint4* inputs, int row_chunks, int steps) {
#pragma unroll 1
    for (int row = 0; row < kTapRows; ++row, inputs += row_chunks) {
#pragma unroll 1
      for (int step = 0; step < steps; ++step, ++portion_) {
        std::array<LeftTile, kPairProducts> cells;
#pragma unroll
        for (int i = 0; i < kPairProducts; ++i)
          cells[i] = load_left_tile(inputs + (cell_start<kChannels>(i - 1) + 2 * step));
        const Portion& weights = ring_.slots[portion_ % kSlots].await(portion_ / kSlots);
        std::array<LeftTile, kPairProducts> lefts;
#pragma unroll
        for (int product = 0; product < kPairProducts; ++product) {
          lefts[product] = left_factor(cells.data(), product);
          pin(lefts[product]);
        }
        const std::uint64_t right = warpgroup::describe_factor(weights[0][0].data(), kChannels);
        pin(sums);
        warpgroup::begin_products();
        // A description's low bits count chunks.
#pragma unroll
        for (int product = 0; product < kPairProducts; ++product)
          multiply_add(sums[product][0], lefts[product], right + product * 2 * kChannels);
        warpgroup::end_products();
        if (portion_ > 0) release(portion_ - 1);
        warpgroup::wait_for_products<0>();
        pin(sums);
      }
    }
  }

  __device__ void next_layer(int /*steps*/) {}

 private:
  // These keep the compiler from moving a use of the registers in among the products.
  __device__ __forceinline__ static void pin(LeftTile& left) {
    asm volatile("" : "+r"(left.x), "+r"(left.y), "+r"(left.z), "+r"(left.w)::"memory");
  }
  __device__ __forceinline__ static void pin(Sums& sums) {
#pragma unroll
    for (int i = 0; i < kPairProducts * kOutputChunks; ++i) {
      HalfSumTile& sum = sums[i / kOutputChunks][0][i % kOutputChunks];
      asm volatile("" : "+r"(sum.x), "+r"(sum.y)::"memory");
    }
  }

  __device__ void fetch(unsigned portion) {
    const unsigned portions = kTapRows * (plane::kCount + 2 * launch_.blocks * kChannels) / kStepInputs;
    if (portion < portions)
      ring_.slots[portion % kSlots].fetch(static_cast<const Portion*>(launch_.weights) + portion);
  }

  // The last warp to finish with a slot refills it, so none waits for another.
  __device__ void release(unsigned portion) {
    const unsigned last = blockDim.x * blockDim.y / kWarpSize - 1;
    if (lane() == 0 && atomicInc(&ring_.readers[portion % kSlots], last) == last) fetch(portion + kSlots);
    __syncwarp();
  }

  Ring& ring_;
  const NetworkLaunch& launch_;
  unsigned portion_ = 0;  // The next to be used.
};

constexpr int kRegisters = 144;

__global__ HAYAGO_NETWORK_BOUNDS(kHopperShape, kRegisters) void evaluate_on_hopper(
    const __grid_constant__ NetworkLaunch launch, const __grid_constant__ Layout layout) {
  extern __shared__ __align__(128) uint4 memory[];
  GroupMultiplier multiplier(*reinterpret_cast<Ring*>(memory), launch);
  evaluate_boards(multiplier, memory + sizeof(Ring) / sizeof(uint4), launch, layout);
}

}  // namespace
}  // namespace network

cudaError_t prepare_hopper_network(int shared_bytes) {
  return cudaFuncSetAttribute(network::evaluate_on_hopper, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              shared_bytes);
}

cudaError_t launch_hopper_network(const NetworkLaunch& launch, const network::Layout& layout,
                                  cudaStream_t stream) {
  const cudaLaunchConfig_t config{.gridDim = dim3(layout.blocks(launch.positions)),
                                  .blockDim = dim3(layout.board_threads, layout.boards),
                                  .dynamicSmemBytes = sizeof(network::Ring) + layout.shared_bytes,
                                  .stream = stream};
  return cudaLaunchKernelEx(&config, network::evaluate_on_hopper, launch, layout);
}

}  // namespace hayago::gpu
