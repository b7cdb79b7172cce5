// One playout per block: block (j, i) plays the j-th playout of leaf i.
#include "kernels/cuda/playout_kernel.hpp"
#include "kernels/cuda/random.cuh"
#include "kernels/cuda/weight_map.cuh"
#include "kernels/playout/light.hpp"
#include "kernels/playout/playout.hpp"

namespace hayago::gpu {
namespace {

template <int kTracked>
HAYAGO_WARP FastBoard<Rows, kTracked> reach_leaf(const PlayoutLaunch& launch) {
  static_assert(sizeof(Leaf) == kWarpSize * sizeof(std::uint32_t));
  // One read across the bus: the length in lane 0, and two moves in each other lane.
  const std::uint32_t word = reinterpret_cast<const std::uint32_t*>(launch.leaves + blockIdx.y)[lane()];
  FastBoard<Rows, kTracked> board(launch.start);
  const auto length = static_cast<int>(read_lane(word, 0));
  for (int i = 0; i < length; ++i) {
    board.play(Move::from_code(static_cast<std::uint16_t>(read_lane(word, 1 + i / 2) >> (i % 2 * 16))));
  }
  if (!launch.passes_are_final) board.forget_passes();
  return board;
}

// Adds `first_value` to the counters of the points in `first`, and `second_value` to those in `second`.
// Lanes stand for columns here, so that a row's additions share a cache line.
HAYAGO_WARP void add_to_points(std::uint32_t* counters, int size, Rows first, std::uint32_t first_value,
                               Rows second, std::uint32_t second_value) {
  const std::uint32_t column = 2U << lane();
  for (int row = 0; row < size; ++row) {
    const bool in_first = (read_lane(first.word(), row + 1) & column) != 0;
    const bool in_second = (read_lane(second.word(), row + 1) & column) != 0;
    if (in_first || in_second)
      atomicAdd(counters + row * size + lane(), in_first ? first_value : second_value);
  }
}

HAYAGO_WARP void add_outcome(const PlayoutLaunch& launch, const Outcome<Rows>& outcome, std::uint64_t playout,
                             std::uint32_t* sums) {
  const std::uint32_t half_wins = black_half_wins(outcome.score, launch.komi);
  if (lane() == 0) {
    auto* totals = reinterpret_cast<LeafTotals*>(sums);
    atomicAdd(&totals->black_half_wins, half_wins);
    atomicAdd(&totals->score, outcome.score);
    atomicAdd(&totals->score_squared, outcome.score * outcome.score);
    atomicAdd(&totals->moves, outcome.moves);
  }
  // The constants are an AmafCount and an OwnerCount as little-endian words.
  const int size = launch.start.position.size;
  if (launch.layout.amaf_points > 0) {
    const bool black_won = amaf_winner(half_wins, playout) == Color::kBlack;
    add_to_points(sums + RecordLayout::kAmaf, size, outcome.black_first, black_won ? 0x00010001 : 0x00000001,
                  outcome.played, black_won ? 0x00000100 : 0x01000100);
  }
  if (launch.layout.owner_points > 0) {
    add_to_points(sums + launch.layout.ownership(), size, outcome.black_area, 0x00000001, outcome.white_area,
                  0x00010000);
  }
}

HAYAGO_WARP void publish_if_last(const RecordLayout& layout, std::uint32_t* sums, std::uint32_t* record) {
  __threadfence();
  __syncwarp();
  const std::uint32_t finished = lane() == 0 ? atomicAdd(sums + RecordLayout::kFinished, 1) : 0;
  if (read_lane(finished, 0) + 1 < gridDim.x) return;
  __threadfence();
#pragma unroll 4
  for (int i = lane(); i < layout.stride(); i += kWarpSize) record[i] = atomicExch(sums + i, 0);
}

template <Policy kPolicy>
__global__ __launch_bounds__(kWarpSize, kBlocksPerMultiprocessor) void play_leaves(
    const __grid_constant__ PlayoutLaunch launch) {
  __shared__ Random::Shared random_words;
  const std::uint64_t playout = launch.first_playout + blockIdx.y * gridDim.x + blockIdx.x;
  Random random(random_words, launch.seed, playout);
  const int size = launch.start.position.size;
  const auto unwatched = [](Rows /*stone*/) {};

  Outcome<Rows> outcome;
  if constexpr (kPolicy == Policy::kLight) {
    auto board = reach_leaf<1>(launch);
    LightPolicy<Rows> policy(board);
    outcome = play_out(board, size, policy, random, unwatched);
  } else {
    __shared__ WeightMap::Shared weight_storage;
    auto board = reach_leaf<2>(launch);
    WeightMap weights(weight_storage, launch.tables);
    HeavyPolicy<Rows, WeightMap> policy(board, weights, launch.tables);
    outcome = play_out(board, size, policy, random, unwatched);
  }

  const std::size_t record = std::size_t{blockIdx.y} * launch.layout.stride();
  add_outcome(launch, outcome, playout, launch.sums + record);
  publish_if_last(launch.layout, launch.sums + record, launch.records + record);
}

}  // namespace

cudaError_t launch_playouts(const PlayoutLaunch& launch, Policy policy, int leaf_count, int leaf_playouts,
                            cudaStream_t stream) {
  const cudaLaunchConfig_t config{
      .gridDim = dim3(leaf_playouts, leaf_count), .blockDim = dim3(kWarpSize), .stream = stream};
  return cudaLaunchKernelEx(
      &config, policy == Policy::kLight ? play_leaves<Policy::kLight> : play_leaves<Policy::kHeavy>, launch);
}

cudaError_t resident_blocks_per_multiprocessor(int& blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, play_leaves<Policy::kHeavy>, kWarpSize, 0);
}

}  // namespace hayago::gpu
