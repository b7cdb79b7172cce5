// One board per block. The blocks of row i share the playouts of leaf i.
#include "kernels/cuda/chains.cuh"
#include "kernels/cuda/playout_kernel.hpp"
#include "kernels/cuda/random.cuh"
#include "kernels/cuda/weight_map.cuh"
#include "kernels/playout/light/playout.hpp"

namespace hayago::gpu {
namespace {

// This block's leaf, in one read across the bus: its counts and root in lane 0, then two moves in each
// lane, and the number of its first playout in the last two.
class Path {
 public:
  HAYAGO_WARP explicit Path(const PlayoutLaunch& launch)
      : word_(reinterpret_cast<const std::uint32_t*>(launch.leaves + blockIdx.y)[lane()]) {}

  HAYAGO_WARP int length() const { return static_cast<int>(word(0) & 0xff); }
  HAYAGO_WARP unsigned playouts() const { return word(0) >> 8 & 0xff; }
  HAYAGO_WARP std::uint64_t first_playout() const {
    return std::uint64_t{word(kWarpSize - 1)} << 32 | word(kWarpSize - 2);
  }
  HAYAGO_WARP unsigned root() const { return word(0) >> 16; }
  HAYAGO_WARP Move operator()(int i) const {
    return Move::from_code(static_cast<std::uint16_t>(word(1 + i / 2) >> (i % 2 * 16)));
  }

 private:
  static_assert(sizeof(Leaf) == kWarpSize * sizeof(std::uint32_t));
  static_assert(offsetof(Leaf, first_playout) == sizeof(Leaf) - sizeof(std::uint64_t));

  HAYAGO_WARP std::uint32_t word(int i) const { return agreed(read_lane(word_, i)); }

  std::uint32_t word_;
};

// Adds `first_value` to the counters of the points in `first`, and `second_value` to those in `second`.
HAYAGO_WARP void add_to_points(std::uint32_t* counters, const light::Grid& grid, Rows first,
                               std::uint32_t first_value, Rows second, std::uint32_t second_value) {
  const BoardSize size = grid.size;
  counters += lane();
#pragma unroll 1
  for (int base = 0; base < size.points(); base += kWarpSize) {
    const int point = base + lane();
    const int row = grid.row_of_index(point);
    const std::uint32_t column = 2U << (point - row * size.width);
    const bool in_first = (read_lane(first.word(), row + 1) & column) != 0;
    const bool in_second = (read_lane(second.word(), row + 1) & column) != 0;
    if (in_first || in_second) atomicAdd(counters + base, in_first ? first_value : second_value);
  }
}

HAYAGO_WARP void add_outcome(const PlayoutLaunch& launch, const Outcome<Rows>& outcome, float komi,
                             std::uint64_t playout, std::uint32_t* sums) {
  const std::uint32_t half_wins = black_half_wins(outcome.score, komi);
  // A lane for each field of LeafTotals.
  static_assert(RecordLayout::kFinished == 4);
  const int score = lane() == 1 ? outcome.score : outcome.score * outcome.score;
  if (lane() < RecordLayout::kFinished)
    atomicAdd(sums + lane(), lane() == 0 ? half_wins : lane() == 3 ? outcome.moves : score);
  // The constants are an AmafCount and an OwnerCount as little-endian words.
  if (launch.layout.amaf_points > 0) {
    const bool black_won = amaf_winner(half_wins, playout) == Color::kBlack;
    add_to_points(sums + RecordLayout::kAmaf, launch.grid, outcome.black_first,
                  black_won ? 0x00010001 : 0x00000001, outcome.white_first,
                  black_won ? 0x00000100 : 0x01000100);
  }
  if (launch.layout.owner_points > 0) {
    add_to_points(sums + launch.layout.ownership(), launch.grid, outcome.black_area, 0x00000001,
                  outcome.white_area, 0x00010000);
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

// `play(root, path, random)` plays one playout from the root.
template <class Play>
HAYAGO_WARP void play_share(const PlayoutLaunch& launch, Random::Shared& random_storage, Play play) {
  const Path path(launch);
  const std::size_t record = std::size_t{blockIdx.y} * launch.layout.stride();
  for (unsigned i = blockIdx.x; i < path.playouts(); i += gridDim.x) {
    const PlayoutRoot& root = launch.roots[path.root()];
    const std::uint64_t playout = path.first_playout() + i;
    Random random(random_storage, launch.seed, playout);
    const Outcome<Rows> outcome = play(root, path, random);
    // Finding the root again keeps its address out of the registers during the playout.
    add_outcome(launch, outcome, launch.roots[path.root()].komi, playout, launch.sums + record);
    __syncwarp();
  }
  publish_if_last(launch.layout, launch.sums + record, launch.records + record);
}

template <int kMaxSize>
__global__ __launch_bounds__(kWarpSize, kBlocksPerMultiprocessor) void light_playouts(
    const __grid_constant__ PlayoutLaunch launch) {
  __shared__ Storage<light::DeviceChains<kMaxSize>> shared;
  auto& storage = pinned_for_all(shared);
  light::DeviceChains<kMaxSize> chains(storage.board, launch.grid);
  play_share(launch, storage.random, [&](const PlayoutRoot& root, const Path& path, Random& random) {
    chains.clear();
    light::Turn turn = light::reach_leaf(chains, root.start.position, path.length(), path);
    if (!root.passes_are_final) turn.passes = 0;
    return light::play_out(chains, launch.grid.size, turn, random, [](bool /*played*/) {});
  });
}

__global__ __launch_bounds__(kWarpSize, kBlocksPerMultiprocessor) void heavy_playouts(
    const __grid_constant__ PlayoutLaunch launch) {
  __shared__ Storage<WeightMap> shared;
  Storage<WeightMap>& storage = pinned_for_all(shared);
  play_share(launch, storage.random, [&](const PlayoutRoot& root, const Path& path, Random& random) {
    WeightMap weights(storage.board, launch.tables);
    FastBoard<Rows> board(root.start);
    for (int i = 0, length = path.length(); i < length; ++i) board.play(path(i));
    if (!root.passes_are_final) board.forget_passes();
    return play_heavy(board, launch.grid.size, weights, launch.tables, random);
  });
}

auto kernel_for(PlayoutKind kind, BoardSize size) {
  if (kind == PlayoutKind::kHeavy) return heavy_playouts;
  if (size.longer() <= 9) return light_playouts<9>;
  if (size.longer() <= 13) return light_playouts<13>;
  return size.longer() <= 19 ? light_playouts<19> : light_playouts<kMaxBoardSize>;
}

}  // namespace

cudaError_t launch_playouts(const PlayoutLaunch& launch, PlayoutKind kind, int leaf_count,
                            int blocks_per_leaf, cudaStream_t stream) {
  const cudaLaunchConfig_t config{
      .gridDim = dim3(blocks_per_leaf, leaf_count), .blockDim = dim3(kWarpSize), .stream = stream};
  return cudaLaunchKernelEx(&config, kernel_for(kind, launch.grid.size), launch);
}

cudaError_t resident_blocks_per_multiprocessor(int& blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, heavy_playouts, kWarpSize, 0);
}

}  // namespace hayago::gpu
