// The networks' inner loops on the CPU. There is an instance for each instruction set.
//
// Convolutions multiply 16-bit integers, of which a processor takes twice as many at once as of floats. Each
// vector of inputs or weights is scaled to a length at which no sum of products can overflow 32 bits.
// Everything else is in single precision.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/board/types.hpp"
#include "kernels/outside/program.hpp"

namespace hayago::cpu {

// The sides of the tiles whose outputs a 3x3 convolution makes together. Large ones take a quarter of the
// plain multiplications, and small ones nearly a third, but these fit some boards better.
inline constexpr int kLargeTile = 4;
inline constexpr int kSmallTile = 3;
inline constexpr int kPanelOutputs = 32;  // Two of the widest vectors.
inline constexpr int kTilesAtOnce = 5;    // Their sums for a panel fill the registers.

// The inputs that a tile needs.
constexpr int window_cells(int tile_side) { return (tile_side + 2) * (tile_side + 2); }

constexpr int count_tiles(BoardSize size, int tile_side) {
  return (size.width + tile_side - 1) / tile_side * ((size.height + tile_side - 1) / tile_side);
}

// The side with which one position takes fewer products.
constexpr int best_tile(BoardSize size) {
  const auto products = [&](int side) {
    return window_cells(side) * ((count_tiles(size, side) + kTilesAtOnce - 1) / kTilesAtOnce);
  };
  return products(kSmallTile) < products(kLargeTile) ? kSmallTile : kLargeTile;
}

// A tensor has a row for each point of each position, which zeros fill up to a multiple of kPanelOutputs. As
// many spare floats follow the last row.
struct Matrix {
  float* values = nullptr;
  std::ptrdiff_t width = 0;

  float* row(std::ptrdiff_t index) const { return values + index * width; }
};

// See outside::Finish. The arrays are filled up like a row.
struct RowFinish {
  const float* scales = nullptr;
  const float* biases = nullptr;
  outside::Activation activation = outside::Activation::kNone;
};

// Two 16-bit integers.
using Pair = std::int32_t;

// Vectors as integers, with the factor that restores each.
struct Rounded {
  Pair* pairs = nullptr;
  float* scales = nullptr;
};

// A panel is two vectors of outputs. A filter of side 1 has one cell, and one of side 3 has a window's.
struct PackedFilter {
  int cells = 0;
  std::ptrdiff_t inputs = 0;
  std::ptrdiff_t outputs = 0;
  Pair* pairs = nullptr;    // [panel][cell][pair of inputs][output], and two spare cells for prefetches.
  float* scales = nullptr;  // [panel][cell][output]
};

struct ConvolveTask {
  static constexpr int kPointsAtOnce = 12 * kTilesAtOnce;  // With side 1. Their inputs stay in the cache.

  BoardSize size;
  int positions;
  PackedFilter filter;
  Matrix source;
  float* sums;  // May be null. It is as wide as the filter's outputs.
  bool adds;
  bool keeps_sums;
  RowFinish finish;
  Matrix finished;  // May be null, or the same as the sums.
  bool is_gated;    // A panel's first vector, finished, is then multiplied by its second.
  // Room for the inputs of kPointsAtOnce points, or of each cell of each tile and of kTilesAtOnce more.
  Rounded rounded;
  float* scratch;  // For a window of inputs, or a panel for each cell of each of those tiles.
};

struct FinishTask {
  std::ptrdiff_t rows;
  Matrix source;
  RowFinish finish;
  Matrix target;  // Its width is finished, so a source that starts within a row is read beyond it.
  // Unless this is 0, each row is first divided by the root of its mean square over so many, plus epsilon.
  int normalised_channels = 0;
  float epsilon = 0;
};

// For one position.
struct AttendTask {
  BoardSize size;
  int heads, key_heads, key_width, value_width;
  // [column, row][coordinate][cosine, sine][channel of the keys]. An even channel's sine is negated.
  const float* turns;
  Matrix source;
  Matrix target;
  float* scratch;

  static constexpr std::size_t kScratch =
      std::size_t{kMaxPoints + kPanelOutputs} * (2 * outside::Attend::kMostWidth + 2 * kPanelOutputs);
};

struct NetworkLoops {
  int lanes;
  // Takes [output][tap][input]. The scratch holds a panel's inputs for each cell.
  void (*pack)(const float* weights, const PackedFilter& filter, float* scratch);
  void (*convolve)(const ConvolveTask& task);
  void (*finish)(const FinishTask& task);
  void (*attend)(const AttendTask& task);
};

namespace portable {
extern const NetworkLoops kNetworkLoops;
}
namespace avx2 {
extern const NetworkLoops kNetworkLoops;
}
namespace avx512 {
extern const NetworkLoops kNetworkLoops;
}

}  // namespace hayago::cpu
