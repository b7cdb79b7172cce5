#include "kernels/cpu/filter.hpp"

#include <algorithm>

namespace hayago::cpu {

std::vector<const NetworkLoops*> usable_loops() {
  std::vector<const NetworkLoops*> usable{&portable::kNetworkLoops};
#ifdef HAYAGO_HAS_AVX2_ROUTINES
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) usable.push_back(&avx2::kNetworkLoops);
  if (__builtin_cpu_supports("avx512vnni")) usable.push_back(&avx512::kNetworkLoops);
#endif
  return usable;
}

Filter::Filter(std::span<const float> weights, int side, int tile_side, std::ptrdiff_t inputs,
               const NetworkLoops& loops)
    : loops_(loops), tile_side_(tile_side) {
  const int cells = side == 1 ? 1 : window_cells(tile_side);
  const std::ptrdiff_t outputs = std::ssize(weights) / inputs / side / side;
  pairs_.resize((outputs * cells + std::ptrdiff_t{2} * kPanelOutputs) * inputs / 2);
  scales_.resize(outputs * cells);
  packed_ = {cells, inputs, outputs, pairs_.data(), scales_.data()};
  [[maybe_unused]] const FlushedDenormals flushed;
  loops.pack(weights.data(), packed_, Aligned<float>(inputs * cells * kPanelOutputs).data());
}

void Filter::apply(ConvolveTask task, FilterScratch& scratch) const {
  const std::ptrdiff_t rows =
      packed_.cells == 1
          ? ConvolveTask::kPointsAtOnce
          : packed_.cells * (task.positions * count_tiles(task.size, tile_side_) + kTilesAtOnce);
  task.filter = packed_;
  task.rounded = {room(scratch.pairs, rows * packed_.inputs / 2), room(scratch.scales, rows)};
  task.scratch = room(scratch.values, std::max(rows * kPanelOutputs, packed_.cells * packed_.inputs));
  loops_.convolve(task);
}

}  // namespace hayago::cpu
