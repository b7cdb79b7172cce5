// Compiled once for each instruction set, with HAYAGO_INSTRUCTIONS as its namespace.
#include "kernels/cpu/convolution.hpp"

#include "kernels/cpu/vectors.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {
namespace {

// They take the fewest multiplications.
struct WholePoints {
  static constexpr float kNear = 1;
  static constexpr float kFar = 2;
};
using Transform = Winograd<WholePoints>;

// A tile's transformed values lie `step` apart, a window cell at a time.
void read_window(const ConvolutionTask& task, int top, int left, float* transformed, std::ptrdiff_t step) {
  for (int channel = 0; channel < task.inputs; channel += kLanes) {
    std::array<WindowLine, kWindowSide> rows;
    for (int row = 0; row < kWindowSide; ++row) {
      const float* first = task.source + task.tiling.cell(top + row - 1, left - 1) * task.inputs + channel;
      rows[row] = Transform::input([&](int i) { return load(first + i * task.inputs); });
    }
    for (int column = 0; column < kWindowSide; ++column) {
      const WindowLine line = Transform::input([&](int i) { return rows[i][column].values; });
      for (int row = 0; row < kWindowSide; ++row)
        store(transformed + (row * kWindowSide + column) * step + channel, line[row].values);
    }
  }
}

void write_tile(const ConvolutionTask& task, int top, int left, const float* transformed,
                std::ptrdiff_t step) {
  for (int channel = 0; channel < task.outputs; channel += kLanes) {
    std::array<TileLine, kWindowSide> rows;
    for (int row = 0; row < kWindowSide; ++row)
      rows[row] = Transform::output(
          [&](int i) { return load(transformed + (row * kWindowSide + i) * step + channel); });
    for (int column = 0; column < kTileSide && left + column < task.tiling.size.width; ++column) {
      const TileLine line = Transform::output([&](int i) { return rows[i][column].values; });
      for (int row = 0; row < kTileSide && top + row < task.tiling.size.height; ++row) {
        float* target = task.target + task.tiling.cell(top + row, left + column) * task.outputs + channel;
        const Vector sum =
            line[row].values + load(task.biases + channel) + (task.adds_target ? load(target) : Vector{});
        store(target, sum < 0 ? Vector{} : sum);
      }
    }
  }
}

// Two vectors of outputs, for kTilesAtOnce tiles.
void multiply(const ConvolutionTask& task, const float* weights, const float* inputs, float* outputs) {
  std::array<std::array<Lanes, 2>, kTilesAtOnce> sums{};
  const std::ptrdiff_t count = task.inputs;
  for (std::ptrdiff_t i = 0; i < count; ++i, weights += kPanelOutputs) {
    // The weights outgrow every cache but the last, so the next panel is fetched meanwhile.
    for (int line = 0; line < 2 * kLanes; line += kCacheLineFloats)
      __builtin_prefetch(weights + count * kPanelOutputs + line);
    const Vector low = load(weights);
    const Vector high = load(weights + kLanes);
#pragma GCC unroll kTilesAtOnce
    for (int tile = 0; tile < kTilesAtOnce; ++tile) {
      sums[tile][0].values += inputs[tile * count + i] * low;
      sums[tile][1].values += inputs[tile * count + i] * high;
    }
  }
#pragma GCC unroll kTilesAtOnce
  for (int tile = 0; tile < kTilesAtOnce; ++tile) {
    store(outputs + tile * task.outputs, sums[tile][0].values);
    store(outputs + tile * task.outputs + kLanes, sums[tile][1].values);
  }
}

}  // namespace

void convolve(const ConvolutionTask& task) {
  const int across = task.tiling.tiles_across();
  const int tiles = task.tiling.padded_tiles();
  const std::ptrdiff_t input_step = tiles * task.inputs;
  const std::ptrdiff_t output_step = tiles * task.outputs;
  float* const inputs = task.scratch;
  float* const outputs = inputs + kWindowCells * input_step;

  for (int tile = 0; tile < task.tiling.tiles(); ++tile)
    read_window(task, tile / across * kTileSide, tile % across * kTileSide, inputs + tile * task.inputs,
                input_step);
  for (int cell = 0; cell < kWindowCells; ++cell) {
    for (int output = 0; output < task.outputs; output += 2 * kLanes) {
      const int in_panel = output % kPanelOutputs;
      const float* weights =
          task.weights + (cell * task.outputs + output - in_panel) * task.inputs + in_panel;
      for (int tile = 0; tile < tiles; tile += kTilesAtOnce)
        multiply(task, weights, inputs + cell * input_step + tile * task.inputs,
                 outputs + cell * output_step + tile * task.outputs + output);
    }
  }
  for (int tile = 0; tile < task.tiling.tiles(); ++tile)
    write_tile(task, tile / across * kTileSide, tile % across * kTileSide, outputs + tile * task.outputs,
               output_step);
}

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
