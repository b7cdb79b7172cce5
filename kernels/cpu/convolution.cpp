// Compiled once for each instruction set, with HAYAGO_CONVOLVE as the function's name. The transforms are
// those of Lavin and Gray (2016).
#include "kernels/cpu/convolution.hpp"

#include <array>

namespace hayago::cpu {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
constexpr int kCacheLineFloats = 16;
using Vector [[gnu::vector_size(kLanes * sizeof(float)), gnu::aligned(sizeof(float)), gnu::may_alias]] =
    float;

// The attributes would be lost on a template's argument.
struct Lanes {
  Vector values;
};
using WindowLine = std::array<Lanes, kWindowSide>;
using TileLine = std::array<Lanes, kTileSide>;

Vector load(const float* first) { return *reinterpret_cast<const Vector*>(first); }
void store(float* first, Vector values) { *reinterpret_cast<Vector*>(first) = values; }

// `in(i)` gives the line's i-th value.
template <class Line>
WindowLine transform_input(Line in) {
  const Vector even = in(4) - 4 * in(2);
  const Vector odd = in(3) - 4 * in(1);
  const Vector near = in(4) - in(2);
  const Vector far = 2 * (in(3) - in(1));
  return {{{4 * in(0) - 5 * in(2) + in(4)},
           {even + odd},
           {even - odd},
           {near + far},
           {near - far},
           {4 * in(1) - 5 * in(3) + in(5)}}};
}

template <class Line>
TileLine transform_output(Line in) {
  const Vector sum = in(1) + in(2);
  const Vector difference = in(1) - in(2);
  const Vector outer_sum = in(3) + in(4);
  const Vector outer_difference = in(3) - in(4);
  return {{{in(0) + sum + outer_sum},
           {difference + 2 * outer_difference},
           {sum + 4 * outer_sum},
           {difference + 8 * outer_difference + in(5)}}};
}

// A tile's transformed values lie `step` apart, a window cell at a time.
void read_window(const ConvolutionTask& task, int top, int left, float* transformed, std::ptrdiff_t step) {
  for (int channel = 0; channel < task.inputs; channel += kLanes) {
    std::array<WindowLine, kWindowSide> rows;
    for (int row = 0; row < kWindowSide; ++row) {
      const float* first = task.source + task.tiling.cell(top + row - 1, left - 1) * task.inputs + channel;
      rows[row] = transform_input([&](int i) { return load(first + i * task.inputs); });
    }
    for (int column = 0; column < kWindowSide; ++column) {
      const WindowLine line = transform_input([&](int i) { return rows[i][column].values; });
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
      rows[row] = transform_output(
          [&](int i) { return load(transformed + (row * kWindowSide + i) * step + channel); });
    for (int column = 0; column < kTileSide && left + column < task.tiling.size.width; ++column) {
      const TileLine line = transform_output([&](int i) { return rows[i][column].values; });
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

void HAYAGO_CONVOLVE(const ConvolutionTask& task) {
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

}  // namespace hayago::cpu
