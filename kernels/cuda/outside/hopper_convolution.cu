// Convolutions on Hopper cards. A block is one warpgroup, which the copy engine feeds. Two blocks share a
// multiprocessor, so one keeps the tensor cores busy while the other starts or stores.
#include "kernels/cuda/outside/sums.cuh"
#include "kernels/cuda/warpgroup.cuh"

namespace hayago::gpu::steps::hopper {
namespace {

constexpr int kTiles = Cells::kTile / warpgroup::kTileRows;
constexpr int kResidentBlocks = 2;
constexpr int kSharedBytes = 110 << 10;

// A few input channels of a tile and its surroundings. Each is read from memory once, for all nine taps.
template <int kSide, int kColumns>
struct Stage {
  static constexpr int kChunks = stage_chunks(kSide);
  static constexpr int kMargin = kSide == 1 ? 0 : Cells::kMargin;
  static constexpr int kCells = Cells::kTile + 2 * kMargin;
  static constexpr int kSteps = kSide * kSide * kChunks / 2;  // A product takes two chunks.
  using Line = std::array<Chunk, kCells>;
  using Weights = std::array<std::array<Chunk, 2 * kColumns>, kSteps>;

  std::array<Line, kChunks> source;
  Weights weights;
};

template <int kSide, int kColumns>
struct Shared {
  using Slot = CopySlot<Stage<kSide, kColumns>>;
  static constexpr int kSlots = kSharedBytes / sizeof(Slot);

  std::array<Slot, kSlots> slots;
  BlockFinish<kColumns> finish;
};

template <int kSide, int kColumns>
__global__ __launch_bounds__(warpgroup::kThreads,
                             kResidentBlocks) void convolve(const __grid_constant__ Convolve step,
                                                            const __grid_constant__ Cells cells) {
  using Load = Stage<kSide, kColumns>;
  constexpr int kSlots = Shared<kSide, kColumns>::kSlots;
  extern __shared__ __align__(128) Chunk memory[];
  auto& shared = *reinterpret_cast<Shared<kSide, kColumns>*>(memory);
  const int first_output = static_cast<int>(blockIdx.x) * kColumns;
  const int first_cell = cells.first_of_tile(static_cast<int>(blockIdx.y));
  const int stages = step.slabs * (kSlabChunks / Load::kChunks);

  const auto fetch = [&](int stage) {
    if (thread() != 0 || stage >= stages) return;
    auto& slot = shared.slots[stage % kSlots];
    slot.expect_load();
    slot.fetch_part(slot.load.weights, reinterpret_cast<const typename Load::Weights*>(step.weights) +
                                           (blockIdx.x * stages + stage));
#pragma unroll
    for (int chunk = 0; chunk < Load::kChunks; ++chunk) {
      const int first = (stage * Load::kChunks + chunk) * cells.room + first_cell - Load::kMargin;
      slot.fetch_part(slot.load.source[chunk],
                      reinterpret_cast<const typename Load::Line*>(cells.at(step.source) + first));
    }
  };
  if (thread() == 0) {
    for (auto& slot : shared.slots) slot.prepare();
  }
  for (int stage = 0; stage < kSlots - 1; ++stage) fetch(stage);
  shared.finish.load(step, first_output);
  WarpSums<kTiles, warpgroup::kTileRows, kColumns / kSlabChannels> sums(step, cells, first_cell + 16 * warp(),
                                                                        first_output);
  __syncthreads();

  for (auto& tile : sums.tiles) warpgroup::pin(tile);
  // A loop that might not run at all makes the compiler wait for every product.
  int stage = 0;
#pragma unroll 1
  do {
    const Load& load = shared.slots[stage % kSlots].await(stage / kSlots);
    const std::uint64_t left = warpgroup::describe_factor(&load.source[0][Load::kMargin], Load::kCells);
    const std::uint64_t right = warpgroup::describe_factor(load.weights[0].data(), kColumns);
    warpgroup::begin_products();
#pragma unroll
    for (int i = 0; i < Load::kSteps; ++i) {
      // A description's low bits count chunks.
      const int shift = kSide == 1 ? 2 * i * Load::kCells : (i / 3 - 1) * cells.pitch() + i % 3 - 1;
#pragma unroll
      for (int tile = 0; tile < kTiles; ++tile) {
        warpgroup::multiply_add(sums.tiles[tile], left + (shift + tile * warpgroup::kTileRows),
                                right + static_cast<std::uint64_t>(i) * 2 * kColumns);
      }
      if (i > 0) continue;
      // With these to keep the tensor cores going, wait for the stage before and fill its slot again.
      warpgroup::end_products();
      warpgroup::wait_for_products<1>();
      __syncthreads();
      fetch(stage + kSlots - 1);
      warpgroup::begin_products();
    }
    warpgroup::end_products();
  } while (++stage < stages);
  warpgroup::wait_for_products<0>();
  for (auto& tile : sums.tiles) warpgroup::pin(tile);
  sums.store(shared.finish);
}

struct Variant {
  int side;
  int columns;
  void (*kernel)(Convolve, Cells);
  int shared_bytes;
};

template <int kSide, int kColumns>
constexpr Variant kVariant{kSide, kColumns, convolve<kSide, kColumns>, sizeof(Shared<kSide, kColumns>)};
constexpr std::array kVariants{kVariant<1, 96>, kVariant<1, 128>, kVariant<3, 96>, kVariant<3, 128>};

}  // namespace

cudaError_t prepare() {
  for (const Variant& variant : kVariants) {
    const cudaError_t status = cudaFuncSetAttribute(
        variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, variant.shared_bytes);
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

cudaError_t launch(const Convolve& step, const Cells& cells, cudaStream_t stream) {
  const int columns = block_columns(step.outputs);
  const Variant& variant = *std::ranges::find_if(
      kVariants, [&](const Variant& each) { return each.side == step.side && each.columns == columns; });
  // The blocks of a tile run together, so that all but one find it in the cache.
  return launch_kernel(variant.kernel, dim3((step.outputs + columns - 1) / columns, cells.tiles()),
                       warpgroup::kThreads, variant.shared_bytes, stream, step, cells);
}

}  // namespace hayago::gpu::steps::hopper
