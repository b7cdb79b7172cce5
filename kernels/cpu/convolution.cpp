// Convolutions in 16-bit integers, and what finishes their sums.
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "kernels/cpu/vectors.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {
namespace {

using outside::Activation;
using Integers [[gnu::vector_size(sizeof(Vector)), gnu::aligned(sizeof(Pair)), gnu::may_alias]] = Pair;
using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;
using WindowLine = std::array<Lanes, kWindowSide>;
using TileLine = std::array<Lanes, kTileSide>;

// Winograd's transforms (Lavin and Gray, 2016) evaluate a polynomial at 0, at plus and minus kNear and kFar,
// and at infinity. `in(i)` gives a line's i-th value.
struct Transform {
  // They magnify rounding errors less than half as much as 1 and 2 do.
  static constexpr float kNear = 2.0F / 3;
  static constexpr float kFar = 1.5F;
  static constexpr float kNearSquare = kNear * kNear;
  static constexpr float kFarSquare = kFar * kFar;
  static constexpr float kProduct = kNearSquare * kFarSquare;
  static constexpr float kSum = kNearSquare + kFarSquare;

  template <class Line>
  static WindowLine taps(Line in) {
    constexpr float kNearWeight = 0.5F / (kNearSquare * kNearSquare - kProduct);
    constexpr float kFarWeight = 0.5F / (kFarSquare * kFarSquare - kProduct);
    const Vector near = in(0) + kNearSquare * in(2);
    const Vector far = in(0) + kFarSquare * in(2);
    return {{{in(0) / kProduct},
             {(near + kNear * in(1)) * kNearWeight},
             {(near - kNear * in(1)) * kNearWeight},
             {(far + kFar * in(1)) * kFarWeight},
             {(far - kFar * in(1)) * kFarWeight},
             {in(2)}}};
  }

  template <class Line>
  static WindowLine input(Line in) {
    const Vector even = in(4) - kFarSquare * in(2);
    const Vector odd = kNear * (in(3) - kFarSquare * in(1));
    const Vector near = in(4) - kNearSquare * in(2);
    const Vector far = kFar * (in(3) - kNearSquare * in(1));
    return {{{kProduct * in(0) - kSum * in(2) + in(4)},
             {even + odd},
             {even - odd},
             {near + far},
             {near - far},
             {kProduct * in(1) - kSum * in(3) + in(5)}}};
  }

  template <class Line>
  static TileLine output(Line in) {
    const Vector sum = in(1) + in(2);
    const Vector difference = in(1) - in(2);
    const Vector outer_sum = in(3) + in(4);
    const Vector outer_difference = in(3) - in(4);
    return {{{in(0) + sum + outer_sum},
             {kNear * difference + kFar * outer_difference},
             {kNearSquare * sum + kFarSquare * outer_sum},
             {kNear * kNearSquare * difference + kFar * kFarSquare * outer_difference + in(5)}}};
  }
};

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

// Applies a transform to the rows and then to the columns of a square. `in(row, column)` gives its values,
// and `out(row, column, value)` takes the results.
template <int kSide, class Apply, class In, class Out>
[[gnu::always_inline]] inline void transform_square(Apply apply, In in, Out out) {
  const auto transform_row = [&](int row) { return apply([&](int i) { return in(row, i); }); };
  using Line = decltype(transform_row(0));
  constexpr int kResults = std::tuple_size_v<Line>;
  std::array<Line, kSide> rows;
#pragma GCC unroll 6
  for (int row = 0; row < kSide; ++row) rows[row] = transform_row(row);
#pragma GCC unroll 6
  for (int column = 0; column < kResults; ++column) {
    const Line line = apply([&](int i) { return rows[i][column].values; });
#pragma GCC unroll 6
    for (int row = 0; row < kResults; ++row) out(row, column, line[row].values);
  }
}

[[gnu::flatten]] void transform_taps(const float* taps, Index inputs, float* cells) {
  for (Index i = 0; i < inputs; i += kLanes)
    transform_square<3>(
        [](auto line) { return Transform::taps(line); },
        [&](int row, int column) { return load(taps + (3 * row + column) * inputs + i); },
        [&](int row, int column, Vector x) { store(cells + (kWindowSide * row + column) * inputs + i, x); });
}

void pack_filter(const float* weights, const PackedFilter& filter, float* scratch) {
  const Index inputs = filter.inputs;
  for (Index first = 0; first < filter.outputs; first += kPanel) {
    const float* cells = filter.cells == 1 ? weights + first * inputs : scratch;
    for (Index i = 0; filter.cells > 1 && i < kPanel; ++i)
      transform_taps(weights + (first + i) * 9 * inputs, inputs, scratch + i * kWindowCells * inputs);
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
template <class Visit>
void for_each_tile(const ConvolveTask& task, Visit visit) {
  Index tile = 0;
  for (Index position = 0; position < task.positions; ++position)
    for (int top = 0; top < task.size.height; top += kTileSide)
      for (int left = 0; left < task.size.width; left += kTileSide)
        visit(tile++, position * task.size.points(), top, left);
}

[[gnu::flatten]] void read_window(const ConvolveTask& task, Index origin, int top, int left) {
  alignas(sizeof(Vector)) static constexpr std::array<float, outside::kMostChannels> kOffBoard{};
  std::array<const float*, kWindowCells> points;
  for (int cell = 0; cell < kWindowCells; ++cell) {
    const int row = top + cell / kWindowSide - 1;
    const int column = left + cell % kWindowSide - 1;
    const bool is_on_board = row >= 0 && row < task.size.height && column >= 0 && column < task.size.width;
    points[cell] = is_on_board ? task.source.row(origin + row * task.size.width + column) : kOffBoard.data();
  }
  const Matrix cells{task.scratch, task.source.width};
  for (Index i = 0; i < cells.width; i += kLanes)
    transform_square<kWindowSide>(
        [](auto line) { return Transform::input(line); },
        [&](int row, int column) { return load(points[kWindowSide * row + column] + i); },
        [&](int row, int column, Vector x) { store(cells.row(kWindowSide * row + column) + i, x); });
}

[[gnu::flatten]] void transform_products(const float* cells, float* points) {
  for (Index i = 0; i < kPanel; i += kLanes)
    transform_square<kWindowSide>(
        [](auto line) { return Transform::output(line); },
        [&](int row, int column) { return load(cells + (kWindowSide * row + column) * kPanel + i); },
        [&](int row, int column, Vector x) { store(points + (kTileSide * row + column) * kPanel + i, x); });
}

void convolve_tiles(const ConvolveTask& task) {
  const BoardSize size = task.size;
  const Index tiles = Index{task.positions} * count_tiles(size);
  const auto rounded = [&](Index row) {
    return Rounded{task.rounded.pairs + row * task.source.width / 2, task.rounded.scales + row};
  };
  for_each_tile(task, [&](Index tile, Index origin, int top, int left) {
    read_window(task, origin, top, left);
    round_rows<kWindowCells>({task.scratch, task.source.width}, kWindowCells, rounded(tile), tiles);
  });
  for (Index output = 0; output < task.filter.outputs; output += kPanel) {
    for (Index cell = 0; cell < kWindowCells; ++cell)
      multiply(rounded(cell * tiles), tiles, task.filter, output * kWindowCells + cell * kPanel,
               task.scratch + cell * kPanel, kWindowCells * kPanel);
    for_each_tile(task, [&](Index tile, Index origin, int top, int left) {
      alignas(sizeof(Vector)) std::array<float, kTileSide * kTileSide * kPanel> points;
      transform_products(task.scratch + tile * kWindowCells * kPanel, points.data());
      const int columns = size.width - left < kTileSide ? size.width - left : kTileSide;
      for (int row = 0; row < kTileSide && top + row < size.height; ++row)
        deliver(task, origin + (top + row) * size.width + left, columns, output,
                &points[row * kTileSide * kPanel]);
    });
  }
}

void convolve_any(const ConvolveTask& task) {
  task.filter.cells == 1 ? convolve_points(task) : convolve_tiles(task);
}

}  // namespace

const NetworkLoops kNetworkLoops{kLanes, pack_filter, convolve_any, finish_rows, attend};

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
