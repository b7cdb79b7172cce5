// Attention over a board's points, in single precision.
#include "kernels/cpu/vectors.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {
namespace {

using PairsOfLanes [[gnu::vector_size(sizeof(Vector))]] = std::uint64_t;

constexpr int kSumsAtOnce = kLanes == 16 ? 8 : 4;  // Of panels: they take half the registers.

// Turns a head's query or key by the angles of its point.
void turn(const AttendTask& task, int point, int key_head, const float* head, float* target) {
  const Index channels = Index{task.key_heads} * task.key_width;
  const std::array lines{point % task.size.width, kMaxBoardSize + point / task.size.width};
  for (Index i = 0; i < task.key_width; i += kLanes) {
    Vector x = load(head + i);
    fetch_next(head + i);
#pragma GCC unroll 2
    for (const int line : lines) {
      const float* cosines = task.turns + 2 * channels * line + key_head * task.key_width + i;
      const auto swapped = Vector(PairsOfLanes(x) << 32 | PairsOfLanes(x) >> 32);
      x = x * load(cosines) + swapped * load(cosines + channels);
    }
    store(target + i, x);
  }
}

// Sums `count` panels kSumsAtOnce times over. Sum r weighs panel i by weights[r * row_step + i * step].
[[gnu::always_inline]] inline std::array<Panel, kSumsAtOnce> weigh_panels(const float* panels, Index count,
                                                                          const float* weights,
                                                                          Index row_step, Index step) {
  std::array<Panel, kSumsAtOnce> sums{};
  for (Index i = 0; i < count; ++i, panels += kPanel, weights += step) {
#pragma GCC unroll 8
    for (int row = 0; row < kSumsAtOnce; ++row) {
      sums[row][0].values += weights[row * row_step] * load(panels);
      sums[row][1].values += weights[row * row_step] * load(panels + kLanes);
    }
  }
  return sums;
}

// Each lane has a query of its own, so that the softmax never looks across lanes.
void attend_panel(const AttendTask& task, int head, int first, Matrix keys, Matrix values, float* scratch) {
  const int points = task.size.points();
  const int count = points - first < kPanel ? points - first : kPanel;
  float* const queries = scratch;  // [channel][query], and in the end their results.
  float* const weights = scratch + outside::Attend::kMostWidth * kPanel;  // [key][query]
  const float factor = kLog2E / __builtin_sqrtf(static_cast<float>(keys.width));
  for (int query = 0; query < count; ++query) {
    turn(task, first + query, head / (task.heads / task.key_heads),
         task.source.row(first + query) + head * keys.width, weights);
    for (Index i = 0; i < keys.width; ++i) queries[i * kPanel + query] = weights[i] * factor;
  }

  Panel most{{{repeated(-__builtin_inff())}, {repeated(-__builtin_inff())}}};
  for (int key = 0; key < points; key += kSumsAtOnce) {
    const auto logits = weigh_panels(queries, keys.width, keys.row(key), keys.width, 1);
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kSumsAtOnce; ++i) {
      store(weights + key * kPanel + i * kLanes, logits[i / 2][i % 2].values);
      most[i % 2].values = greater(most[i % 2].values, logits[i / 2][i % 2].values);
    }
  }
  Panel totals{};
  for (float* row = weights; row < weights + points * kPanel; row += kPanel) {
#pragma GCC unroll 2
    for (Index i = 0; i < 2; ++i) {
      const Vector weight =
          power_of_two(greater(load(row + i * kLanes) - most[i].values, repeated(-kWidestExponent)));
      store(row + i * kLanes, weight);
      totals[i].values += weight;
    }
  }
  for (Index channel = 0; channel < values.width; channel += kSumsAtOnce) {
    const auto sums = weigh_panels(weights, points, values.values + channel, 1, values.width);
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kSumsAtOnce; ++i)
      store(queries + channel * kPanel + i * kLanes, sums[i / 2][i % 2].values * (1 / totals[i % 2].values));
  }
  for (int query = 0; query < count; ++query)
    for (Index i = 0; i < values.width; ++i)
      task.target.row(first + query)[head * values.width + i] = queries[i * kPanel + query];
}

}  // namespace

void attend(const AttendTask& task) {
  const int points = task.size.points();
  const int rows = points + kSumsAtOnce;
  const Matrix keys{task.scratch, task.key_width};
  const Matrix values{keys.row(rows), task.value_width};
  const int group = task.heads / task.key_heads;
  for (int key_head = 0; key_head < task.key_heads; ++key_head) {
    // Copies of the last key fill the last block, and leave the greatest logit as it is.
    for (int row = 0; row < rows; ++row) {
      const int point = row < points ? row : points - 1;
      const float* all_keys = task.source.row(point) + task.heads * keys.width;
      turn(task, point, key_head, all_keys + key_head * keys.width, keys.row(row));
      const float* value = all_keys + task.key_heads * keys.width + key_head * values.width;
      for (Index i = 0; i < values.width; i += kLanes) store(values.row(row) + i, load(value + i));
    }
    for (int head = key_head * group; head < (key_head + 1) * group; ++head)
      for (int first = 0; first < points; first += kPanel)
        attend_panel(task, head, first, keys, values, values.row(rows));
  }
}

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
