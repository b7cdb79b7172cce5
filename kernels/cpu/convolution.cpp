// Convolutions in 16-bit integers, and what finishes their sums.
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "kernels/cpu/vectors.hpp"
#include "kernels/cpu/winograd.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {
namespace {

using outside::Activation;
using Integers [[gnu::vector_size(sizeof(Vector)), gnu::aligned(sizeof(Pair)), gnu::may_alias]] = Pair;
using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;

float sum_lanes(Vector values) {
  Quad sums{};
#pragma GCC unroll 4
  for (int i = 0; i < kLanes; i += 4) sums += Quad{values[i], values[i + 1], values[i + 2], values[i + 3]};
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

float sum_squares(const float* row, Index width) {
  Panel sums{};
  for (Index i = 0; i < width; i += kPanel) {
    sums[0].values += load(row + i) * load(row + i);
    sums[1].values += load(row + i + kLanes) * load(row + i + kLanes);
  }
  return sum_lanes(sums[0].values + sums[1].values);
}

[[gnu::always_inline]] inline Vector activate(Activation activation, Vector x) {
  if (activation == Activation::kNone) return x;
  if (activation == Activation::kRelu) return greater(x, Vector{});
  const Vector low = greater(x * kLog2E, repeated(-kWidestExponent));
  const Vector e = power_of_two(low < kWidestExponent ? low : repeated(kWidestExponent));
  if (activation == Activation::kSilu) return x * (e / (e + 1));
  const Vector n = e * (e + 2);  // tanh(log(1 + e)) is n / (n + 2).
  return x * (n / (n + 2));
}

[[gnu::always_inline]] inline Vector finished(const RowFinish& finish, Index channel, Vector x) {
  return activate(finish.activation, x * load(finish.scales + channel) + load(finish.biases + channel));
}

void finish_rows(const FinishTask& task) {
  const RowFinish finish = task.finish;
  const Index width = task.target.width;
  for (Index row = 0; row < task.rows; ++row) {
    const float* source = task.source.row(row);
    float* target = task.target.row(row);
    const auto channels = static_cast<float>(task.normalised_channels);
    const float factor =
        channels == 0 ? 1 : 1 / __builtin_sqrtf(sum_squares(source, width) / channels + task.epsilon);
    for (Index i = 0; i < width; i += kLanes)
      store(target + i, finished(finish, i, load(source + i) * factor));
  }
}

// By Cauchy and Schwarz, no sum of products exceeds the product of the two lengths, which is below 2^31 even
// after rounding.
constexpr float kInputLength = 32'700;
constexpr float kWeightLength = 65'400;
constexpr float kLeastSquares = 1e-24F;  // Keeps a scale finite.

// Lane i of a panel's two vectors makes a pair.
Integers round_panel(const float* first, float factor) {
  const auto low = Bits(load(first) * factor + kRounder);
  const auto high = Bits(load(first + kLanes) * factor + kRounder);
  return Integers((low & 0xffff) | high << 16);
}

// Rows of floats become every `step`-th row of the target. The passes keep rows from waiting for their roots.
template <int kRows>
void round_rows(Matrix source, int rows, Rounded target, Index step) {
  std::array<float, kRows> scales;
  for (int row = 0; row < rows; ++row)
    scales[row] = __builtin_sqrtf(sum_squares(source.row(row), source.width) + kLeastSquares) / kInputLength;
  for (int row = 0; row < rows; ++row) {
    target.scales[row * step] = scales[row];
    const float factor = 1 / scales[row];
    Pair* pairs = target.pairs + row * step * source.width / 2;
    for (Index i = 0; i < source.width; i += kPanel, pairs += kLanes)
      *reinterpret_cast<Integers*>(pairs) = round_panel(source.row(row) + i, factor);
  }
}

// One output's weights for one cell become a column of a panel. No single one may exceed 16 bits.
float round_weights(const float* weights, Index inputs, Pair* column) {
  Vector most{};
  for (Index i = 0; i < inputs; i += kLanes) most = greater(most, load(weights + i) * load(weights + i));
  float squares = sum_squares(weights, inputs) + kLeastSquares;
  for (int lane = 0; lane < kLanes; ++lane) squares = squares > 4 * most[lane] ? squares : 4 * most[lane];
  const float scale = __builtin_sqrtf(squares) / kWeightLength;
  for (Index i = 0; i < inputs; i += kPanel) {
    const Integers pairs = round_panel(weights + i, 1 / scale);
    for (int lane = 0; lane < kLanes; ++lane, column += kPanel) *column = pairs[lane];
  }
  return scale;
}

template <class Tiles>
[[gnu::flatten]] void transform_taps(const float* taps, Index inputs, float* cells) {
  for (Index i = 0; i < inputs; i += kLanes)
    transform_square<3>([](auto line) { return Tiles::taps(line); },
                        [&](int row, int column) { return load(taps + (3 * row + column) * inputs + i); },
                        [&](int row, int column, Vector x) {
                          store(cells + (Tiles::kWindowSide * row + column) * inputs + i, x);
                        });
}

void pack_filter(const float* weights, const PackedFilter& filter, float* scratch) {
  const Index inputs = filter.inputs;
  const auto transform =
      filter.cells == SmallTiles::kCells ? transform_taps<SmallTiles> : transform_taps<LargeTiles>;
  for (Index first = 0; first < filter.outputs; first += kPanel) {
    const float* cells = filter.cells == 1 ? weights + first * inputs : scratch;
    for (Index i = 0; filter.cells > 1 && i < kPanel; ++i)
      transform(weights + (first + i) * 9 * inputs, inputs, scratch + i * filter.cells * inputs);
    for (Index cell = 0; cell < filter.cells; ++cell) {
      const Index place = first * filter.cells + cell * kPanel;
      for (Index i = 0; i < kPanel; ++i)
        filter.scales[place + i] = round_weights(cells + (i * filter.cells + cell) * inputs, inputs,
                                                 filter.pairs + place * inputs / 2 + i);
    }
  }
}

// Adds the products of each lane's two halves.
Bits add_products(Bits sums, Integers a, Integers b) {
#if defined(__AVX512VNNI__)
  return Bits(_mm512_dpwssd_epi32(__m512i(sums), __m512i(a), __m512i(b)));
#elif defined(__AVX2__)
  return sums + Bits(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
  return sums + Bits(_mm_madd_epi16(__m128i(a), __m128i(b)));
#else
  return sums + Bits((a >> 16) * (b >> 16)) +
         Bits((Integers(Bits(a) << 16) >> 16) * (Integers(Bits(b) << 16) >> 16));
#endif
}

// Multiplies rows of inputs by the panel of one cell whose scales start at `place`, and writes a panel for
// each row, `step` apart. It goes on to a multiple of kTilesAtOnce rows.
[[gnu::noinline]] void multiply(Rounded inputs, Index rows, const PackedFilter& filter, Index place,
                                float* products, Index step) {
  struct Sums {
    Bits low, high;
  };
  const Index pairs = filter.inputs / 2;
  const Pair* const panel = filter.pairs + place * pairs;
  const float* const scales = filter.scales + place;
  // The weights outgrow every cache, so the next panel is fetched meanwhile, at an even pace.
  const Pair* ahead = panel + pairs * kPanel;
  const Index passes = (rows + kTilesAtOnce - 1) / kTilesAtOnce;
  const Index pace = (kPanel + passes - 1) / passes;
  for (Index first = 0; first < rows; first += kTilesAtOnce) {
    std::array<Sums, kTilesAtOnce> sums{};
    const Pair* weights = panel;
    const Pair* const block = inputs.pairs + first * pairs;
#pragma GCC unroll 2
    for (Index i = 0; i < pairs; ++i, weights += kPanel, ahead += pace) {
      __builtin_prefetch(ahead, 0, 2);
      const Integers low = *reinterpret_cast<const Integers*>(weights);
      const Integers high = *reinterpret_cast<const Integers*>(weights + kLanes);
#pragma GCC unroll kTilesAtOnce
      for (int row = 0; row < kTilesAtOnce; ++row) {
        const Integers input = Integers{} + block[row * pairs + i];
        sums[row].low = add_products(sums[row].low, input, low);
        sums[row].high = add_products(sums[row].high, input, high);
      }
    }
#pragma GCC unroll kTilesAtOnce
    for (int row = 0; row < kTilesAtOnce; ++row) {
      const float scale = inputs.scales[first + row];
      float* target = products + (first + row) * step;
      store(target, __builtin_convertvector(Integers(sums[row].low), Vector) * load(scales) * scale);
      store(target + kLanes,
            __builtin_convertvector(Integers(sums[row].high), Vector) * load(scales + kLanes) * scale);
    }
  }
}

// Takes the panels of `count` consecutive points to where the step wants them.
void deliver(const ConvolveTask& shared, Index point, Index count, Index output, const float* panels) {
  const ConvolveTask task = shared;  // Stores cannot change a copy, so it may stay in registers.
  for (const Index end = point + count; point < end; ++point, panels += kPanel) {
    if (task.is_gated) {
      fetch_next(task.finished.row(point) + output / 2);
      store(task.finished.row(point) + output / 2,
            finished(task.finish, output, load(panels)) * load(panels + kLanes));
      continue;
    }
#pragma GCC unroll 2
    for (Index i = 0; i < kPanel; i += kLanes) {
      const Index place = point * task.filter.outputs + output + i;
      const Vector sum = task.adds ? load(panels + i) + load(task.sums + place) : load(panels + i);
      if (task.sums) fetch_next(task.sums + place);
      if (task.keeps_sums) store(task.sums + place, sum);
      if (!task.finished.values) continue;
      fetch_next(task.finished.values + place);
      store(task.finished.values + place, finished(task.finish, output + i, sum));
    }
  }
}

void convolve_points(const ConvolveTask& task) {
  constexpr int kAtOnce = ConvolveTask::kPointsAtOnce;
  const int points = task.positions * task.size.points();
  for (int first = 0; first < points; first += kAtOnce) {
    const int count = points - first < kAtOnce ? points - first : kAtOnce;
    round_rows<kAtOnce>({task.source.row(first), task.source.width}, count, task.rounded, 1);
    for (Index output = 0; output < task.filter.outputs; output += kPanel) {
      multiply(task.rounded, count, task.filter, output, task.scratch, kPanel);
      deliver(task, first, count, output, task.scratch);
    }
  }
}

// Calls `visit(tile, first point of its position, top, left)`.
template <class Tiles, class Visit>
void for_each_tile(const ConvolveTask& task, Visit visit) {
  Index tile = 0;
  for (Index position = 0; position < task.positions; ++position)
    for (int top = 0; top < task.size.height; top += Tiles::kTileSide)
      for (int left = 0; left < task.size.width; left += Tiles::kTileSide)
        visit(tile++, position * task.size.points(), top, left);
}

template <class Tiles>
[[gnu::flatten]] void read_window(const ConvolveTask& task, Index origin, int top, int left) {
  alignas(sizeof(Vector)) static constexpr std::array<float, outside::kMostChannels> kOffBoard{};
  std::array<const float*, Tiles::kCells> points;
  for (int cell = 0; cell < Tiles::kCells; ++cell) {
    const int row = top + cell / Tiles::kWindowSide - 1;
    const int column = left + cell % Tiles::kWindowSide - 1;
    const bool is_on_board = row >= 0 && row < task.size.height && column >= 0 && column < task.size.width;
    points[cell] = is_on_board ? task.source.row(origin + row * task.size.width + column) : kOffBoard.data();
  }
  const Matrix cells{task.scratch, task.source.width};
  for (Index i = 0; i < cells.width; i += kLanes)
    transform_square<Tiles::kWindowSide>(
        [](auto line) { return Tiles::input(line); },
        [&](int row, int column) { return load(points[Tiles::kWindowSide * row + column] + i); },
        [&](int row, int column, Vector x) { store(cells.row(Tiles::kWindowSide * row + column) + i, x); });
}

template <class Tiles>
[[gnu::flatten]] void transform_products(const float* cells, float* points) {
  for (Index i = 0; i < kPanel; i += kLanes)
    transform_square<Tiles::kWindowSide>(
        [](auto line) { return Tiles::output(line); },
        [&](int row, int column) { return load(cells + (Tiles::kWindowSide * row + column) * kPanel + i); },
        [&](int row, int column, Vector x) {
          store(points + (Tiles::kTileSide * row + column) * kPanel + i, x);
        });
}

template <class Tiles>
void convolve_tiles(const ConvolveTask& task) {
  const BoardSize size = task.size;
  const Index tiles = Index{task.positions} * count_tiles(size, Tiles::kTileSide);
  const auto rounded = [&](Index row) {
    return Rounded{task.rounded.pairs + row * task.source.width / 2, task.rounded.scales + row};
  };
  for_each_tile<Tiles>(task, [&](Index tile, Index origin, int top, int left) {
    read_window<Tiles>(task, origin, top, left);
    round_rows<Tiles::kCells>({task.scratch, task.source.width}, Tiles::kCells, rounded(tile), tiles);
  });
  for (Index output = 0; output < task.filter.outputs; output += kPanel) {
    for (Index cell = 0; cell < Tiles::kCells; ++cell)
      multiply(rounded(cell * tiles), tiles, task.filter, output * Tiles::kCells + cell * kPanel,
               task.scratch + cell * kPanel, Tiles::kCells * kPanel);
    for_each_tile<Tiles>(task, [&](Index tile, Index origin, int top, int left) {
      alignas(sizeof(Vector)) std::array<float, Tiles::kTileSide * Tiles::kTileSide * kPanel> points;
      transform_products<Tiles>(task.scratch + tile * Tiles::kCells * kPanel, points.data());
      const int columns = size.width - left < Tiles::kTileSide ? size.width - left : Tiles::kTileSide;
      for (int row = 0; row < Tiles::kTileSide && top + row < size.height; ++row)
        deliver(task, origin + (top + row) * size.width + left, columns, output,
                &points[row * Tiles::kTileSide * kPanel]);
    });
  }
}

void convolve_any(const ConvolveTask& task) {
  if (task.filter.cells == 1) {
    convolve_points(task);
  } else if (task.filter.cells == SmallTiles::kCells) {
    convolve_tiles<SmallTiles>(task);
  } else {
    convolve_tiles<LargeTiles>(task);
  }
}

}  // namespace

const NetworkLoops kNetworkLoops{kLanes, pack_filter, convolve_any, finish_rows, attend};

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
