// The network's convolutions by Winograd's F(4x4, 3x3), which takes a quarter of the multiplications. There
// is an instance for each instruction set.
#pragma once

#include <cstddef>

#include "kernels/board/types.hpp"

namespace hayago::cpu {

inline constexpr int kTileSide = 4;                // Of the outputs that are made together,
inline constexpr int kWindowSide = kTileSide + 2;  // and of the inputs that they need.
inline constexpr int kWindowCells = kWindowSide * kWindowSide;
inline constexpr int kPanelOutputs = 32;  // Two of the widest vectors.
inline constexpr int kTilesAtOnce = 5;    // Their sums for a panel fill the registers.

// A board's activations have a vector of channels in each cell. A frame of zeros lies round the
// board, one cell wide before it and up to the end of the last window after it.
struct Tiling {
  BoardSize size;

  constexpr int tiles_across() const { return (size.width + kTileSide - 1) / kTileSide; }
  constexpr int tiles_down() const { return (size.height + kTileSide - 1) / kTileSide; }
  constexpr int tiles() const { return tiles_across() * tiles_down(); }
  constexpr int padded_tiles() const { return (tiles() + kTilesAtOnce - 1) / kTilesAtOnce * kTilesAtOnce; }
  constexpr std::ptrdiff_t pitch() const { return kTileSide * tiles_across() + 2; }
  constexpr std::ptrdiff_t cells() const { return pitch() * (kTileSide * tiles_down() + 2); }
  constexpr std::ptrdiff_t cell(int row, int column) const { return (row + 1) * pitch() + column + 1; }
};

struct ConvolutionTask {
  Tiling tiling;
  std::ptrdiff_t inputs;
  std::ptrdiff_t outputs;
  const float* weights;  // Transformed: [window cell][panel][input][output in the panel]
  const float* biases;
  const float* source;
  float* target;
  bool adds_target;  // Before the ReLU.
  float* scratch;    // For `inputs + outputs` values of each window cell of each padded tile.
};

namespace portable {
void convolve(const ConvolutionTask& task);
}
namespace avx2 {
void convolve(const ConvolutionTask& task);
}
namespace avx512 {
void convolve(const ConvolutionTask& task);
}

}  // namespace hayago::cpu
