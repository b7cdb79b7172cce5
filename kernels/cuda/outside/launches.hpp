// What the kernels of an outside network are given. Each step of the program is one launch, for all boards.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include "kernels/outside/batch.hpp"

namespace hayago::gpu::steps {

// A tensor is [chunk][cell], and a chunk is eight channels in half precision.
using Chunk = uint4;
inline constexpr int kChunkChannels = outside::kChannelStep;
// Tensors are padded with zeros to whole slabs of channels.
inline constexpr int kSlabChannels = 32;
inline constexpr int kSlabChunks = kSlabChannels / kChunkChannels;

// Tensors hold their values times this, since those of the largest networks would overflow half precision.
inline constexpr float kStoredScale = 0.125F;

// A tensor's place in a workspace: the chunks before it.
using Tensor = int;
inline constexpr Tensor kNoTensor = -1;

// Where the boards' points lie in a tensor. A cell of zeros follows each row, and a row of them each board,
// so a neighbour is always a fixed number of cells away and a convolution is a sum of shifted products.
struct Cells {
  static constexpr int kTile = 192;  // What a block of a convolution computes.
  static constexpr int kMargin = 32;
  static_assert(kMargin >= kMaxBoardSize + 2);
  static constexpr int kSpare = 2 * kMargin + kTile;

  BoardSize size;
  int boards = 0;
  int room = 0;  // The cells of a chunk.
  Chunk* workspace = nullptr;

  HAYAGO_INLINE Chunk* at(Tensor tensor) const {
    return workspace + static_cast<std::ptrdiff_t>(tensor) * room;
  }
  HAYAGO_INLINE int pitch() const { return size.width + 1; }
  HAYAGO_INLINE int per_board() const { return (size.height + 1) * pitch(); }
  HAYAGO_INLINE int of(int board, Point point) const {
    return kMargin + board * per_board() + point.row * pitch() + point.column;
  }
  HAYAGO_INLINE int of(int board, int point) const { return of(board, Point::from_index(point, size)); }
  HAYAGO_INLINE bool is_point(int cell) const {
    const int in_board = (cell - kMargin) % per_board();
    return in_board < size.height * pitch() && in_board % pitch() != size.width;
  }

  // On 19x19 and 13x13, tiles that start afresh with each board pass over most of its last row of zeros.
  HAYAGO_INLINE int tiles_per_board() const { return (size.height * pitch() + kTile - 1) / kTile; }
  HAYAGO_INLINE bool tiles_follow_boards() const { return tiles_per_board() * kTile <= per_board(); }
  int tiles() const {
    return tiles_follow_boards() ? boards * tiles_per_board() : (boards * per_board() + kTile - 1) / kTile;
  }
  HAYAGO_INLINE int first_of_tile(int tile) const {
    if (!tiles_follow_boards()) return kMargin + tile * kTile;
    return kMargin + tile / tiles_per_board() * per_board() + tile % tiles_per_board() * kTile;
  }
};

// The structures below mirror those of kernels/outside/program.hpp, with the card's addresses.

struct Finish {
  int channels = 0;
  const float* scales = nullptr;
  const float* biases = nullptr;  // Times kStoredScale.
  outside::Activation activation = outside::Activation::kNone;
};

struct Dense {
  int inputs = 0;
  int outputs = 0;
  const float* weights = nullptr;  // [output][input]
  const float* biases = nullptr;
  outside::Activation activation = outside::Activation::kNone;
};

struct Unfold {
  const outside::Input* inputs = nullptr;  // Host memory.
  int side = 0;
  Tensor target = kNoTensor;
};

// A convolution's columns are its outputs, in an order that leaves each lane with the sums of whole chunks.
constexpr int output_of_column(int column) {
  return (column & ~0b11110) | (column >> 2 & 6) | (column & 6) << 2;
}

struct Convolve {
  int side = 0;
  int slabs = 0;  // Of the source.
  int outputs = 0;
  const Chunk* weights = nullptr;
  Tensor source = kNoTensor;
  Tensor addend = kNoTensor;  // These three may be missing.
  Tensor sums = kNoTensor;
  Tensor finished = kNoTensor;
  Finish finish;  // For each output, also if gated.
  bool is_gated = false;
};

struct Pool {
  Tensor source = kNoTensor;
  Finish pooled;
  Dense to_biases;
  Finish kept;
  Tensor target = kNoTensor;
};

struct Normalise {
  Tensor source = kNoTensor;
  float epsilon = 0;
  bool is_over_board = false;
  Finish finish;
  Tensor target = kNoTensor;
};

struct Attend {
  Tensor source = kNoTensor;
  int heads = 0;
  int key_heads = 0;
  int key_width = 0;
  int value_width = 0;
  const float2* frequencies = nullptr;
  Tensor target = kNoTensor;
};

struct Heads {
  struct Layers {
    const Dense* first = nullptr;
    int count = 0;
  };

  Pool policy;
  const float* logits = nullptr;
  Layers to_pass;
  Finish value;
  const float* ownership = nullptr;
  Layers to_scalars;
  int longest_vector = 0;              // That any of its dense layers takes or gives.
  outside::Output* outputs = nullptr;  // Host memory.
};

cudaError_t launch(const Unfold& step, const Cells& cells, cudaStream_t stream);
cudaError_t launch(const Pool& step, const Cells& cells, cudaStream_t stream);
cudaError_t launch(const Normalise& step, const Cells& cells, cudaStream_t stream);
cudaError_t launch(const Attend& step, const Cells& cells, cudaStream_t stream);
cudaError_t launch(const Heads& step, const Cells& cells, cudaStream_t stream);

// On any card. The weights are as [32 columns][slab][tap][eight columns][lane]. A lane has the slab's two
// RightTiles, and reads one tap beyond the end.
cudaError_t launch(const Convolve& step, const Cells& cells, cudaStream_t stream);

namespace hopper {

// The columns that a block takes: whichever width wastes fewer.
constexpr int block_columns(int outputs) {
  return (outputs + 95) / 96 * 96 < (outputs + 127) / 128 * 128 ? 96 : 128;
}
// The input chunks that a block holds at a time, with the weights of all their taps.
constexpr int stage_chunks(int side) { return side == 1 ? 4 : 2; }

// Once for each card, which must be current.
cudaError_t prepare();
// The weights are as [block's columns][stage][tap][chunk][column].
cudaError_t launch(const Convolve& step, const Cells& cells, cudaStream_t stream);

}  // namespace hopper

}  // namespace hayago::gpu::steps
