#include "kernels/cpu/outside_batch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

namespace hayago::cpu {

struct PackedProgram {
  struct Step {
    std::optional<Filter> filter;  // Of a Convolve.
    Aligned<float> turns;          // Of an Attend.
  };

  std::shared_ptr<const outside::Program> program;
  const NetworkLoops* loops;
  std::vector<Step> steps;
};

namespace {

using outside::Activation;
using outside::kNoTensor;

// Where an output lies among the packed ones. See ConvolveTask::is_gated.
std::ptrdiff_t packed_place(std::ptrdiff_t output, bool is_gated, int lanes) {
  return is_gated ? (output / 2 / lanes * 2 + output % 2) * lanes + output / 2 % lanes : output;
}

Filter pack_convolve(const outside::Convolve& step, int channels, const NetworkLoops& loops) {
  const int taps = step.side * step.side;
  const std::ptrdiff_t inputs = row_width(channels);
  Aligned<float> weights(row_width(step.outputs) * taps * inputs);
  for (std::ptrdiff_t row = 0; row < std::ptrdiff_t{step.outputs} * taps; ++row)
    std::copy_n(
        &step.weights[row * channels], channels,
        &weights[(packed_place(row / taps, step.is_gated, loops.lanes) * taps + row % taps) * inputs]);
  // Packing for both sides of tile would take too much memory.
  return {weights, step.side, kLargeTile, inputs, loops};
}

// See AttendTask.
Aligned<float> make_turns(const outside::Attend& step) {
  const std::size_t channels = step.frequencies.size();
  Aligned<float> turns(channels * 4 * kMaxBoardSize);
  for (std::size_t line = 0; line < std::size_t{2} * kMaxBoardSize; ++line) {
    for (std::size_t i = 0; i < channels; ++i) {
      const float angle =
          step.frequencies[i / 2 * 2 + line / kMaxBoardSize] * static_cast<float>(line % kMaxBoardSize);
      turns[2 * line * channels + i] = std::cos(angle);
      turns[(2 * line + 1) * channels + i] = std::sin(i % 2 == 0 ? -angle : angle);
    }
  }
  return turns;
}

class CpuOutsideBatch final : public outside::Batch {
 public:
  CpuOutsideBatch(std::shared_ptr<const PackedProgram> packed, int max_positions)
      : packed_(std::move(packed)),
        program_(*packed_->program),
        loops_(*packed_->loops),
        inputs_(max_positions),
        outputs_(max_positions),
        tensors_(program_.tensors.size()) {}

  std::span<outside::Input> inputs() override { return inputs_; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, inputs_.size());
    size_ = size;
    first_ = 0;
    end_ = count;
  }

  bool is_done() override { return first_ == end_; }

  // Positions go through the network together, so that the weights come from memory less often.
  void wait() override {
    constexpr int kTilesTogether = 50;
    [[maybe_unused]] const FlushedDenormals flushed;
    for (; first_ < end_; first_ += positions_) {
      positions_ = std::min(end_ - first_, std::max(kTilesTogether / count_tiles(size_, kLargeTile), 1));
      for (std::size_t i = 0; i < program_.steps.size(); ++i)
        std::visit([&](const auto& step) { run(step, packed_->steps[i]); }, program_.steps[i]);
      for (int position = 0; position < positions_; ++position) run_heads(position);
    }
  }

  const outside::Output& output(int position) const override { return outputs_[position]; }

 private:
  std::ptrdiff_t points() const { return size_.points(); }

  // From a position on.
  Matrix tensor(outside::Tensor index, int position = 0) {
    if (index == kNoTensor) return {};
    const std::ptrdiff_t width = row_width(program_.tensors[index]);
    float* values = room(tensors_[index], positions_ * points() * width + kPanelOutputs);
    return {values + position * points() * width, width};
  }

  Matrix scratch_rows(int channels) {
    return {room(scratch_, points() * row_width(channels)), row_width(channels)};
  }

  // Finishes `factor` times a value plus its offset. Valid until the next call.
  RowFinish row_finish(const outside::Finish& finish, float factor = 1, std::span<const float> offsets = {},
                       bool is_gated = false) {
    const std::ptrdiff_t width = row_width(finish.channels());
    finish_.assign(2 * width, 0);
    for (int i = 0; i < finish.channels(); ++i) {
      const std::ptrdiff_t place = packed_place(i, is_gated, loops_.lanes);
      finish_[place] = finish.scales[i] * factor;
      finish_[width + place] = finish.biases[i] + (offsets.empty() ? 0 : finish.scales[i] * offsets[i]);
    }
    return {finish_.data(), finish_.data() + width, finish.activation};
  }

  void run(const outside::Unfold& step, const PackedProgram::Step& /*packed*/) {
    const int reach = step.side / 2;
    for (int position = 0; position < positions_; ++position) {
      const outside::Input& input = inputs_[first_ + position];
      const Matrix target = tensor(step.target, position);
      std::fill(target.values, target.row(points()), 0);
      for (int index = 0; index < points(); ++index) {
        const Point point = Point::from_index(index, size_);
        float* planes = target.row(index);
        for (int row = point.row - reach; row <= point.row + reach; ++row) {
          for (int column = point.column - reach; column <= point.column + reach; ++column) {
            const bool is_on_board = row >= 0 && row < size_.height && column >= 0 && column < size_.width;
            constexpr std::uint32_t kAllPlanes = (1U << outside::Input::kPlanes) - 1;
            std::uint32_t bits = is_on_board ? input.planes[row * size_.width + column] & kAllPlanes : 0;
            for (; bits != 0; bits &= bits - 1) planes[std::countr_zero(bits)] = 1;
            planes += outside::Input::kPlanes;
          }
        }
        std::ranges::copy(input.numbers, planes);
      }
    }
  }

  void run(const outside::Convolve& step, const PackedProgram::Step& packed) {
    packed.filter->apply({.size = size_,
                          .positions = positions_,
                          .source = tensor(step.source),
                          .sums = tensor(step.sums).values,
                          .adds = step.adds,
                          .keeps_sums = step.keeps_sums,
                          .finish = row_finish(step.finish, 1, {}, step.is_gated),
                          .finished = tensor(step.finished),
                          .is_gated = step.is_gated},
                         filter_scratch_);
  }

  void run(const outside::Pool& step, const PackedProgram::Step& /*packed*/) {
    for (int position = 0; position < positions_; ++position)
      pool(step, position, tensor(step.target, position));
  }

  void run(const outside::Normalise& step, const PackedProgram::Step& /*packed*/) {
    const int channels = step.finish.channels();
    for (int position = 0; position < positions_; ++position) {
      const Matrix source = tensor(step.source, position);
      const Matrix target = tensor(step.target, position);
      if (step.is_over_board) {
        const double squares = std::transform_reduce(source.values, source.row(points()), source.values, 0.0);
        const double factor = 1 / std::sqrt(squares / size_.points() / channels + step.epsilon);
        loops_.finish({points(), source, row_finish(step.finish, static_cast<float>(factor)), target});
      } else {
        loops_.finish({points(), source, row_finish(step.finish), target, channels, step.epsilon});
      }
    }
  }

  void run(const outside::Attend& step, const PackedProgram::Step& packed) {
    for (int position = 0; position < positions_; ++position)
      loops_.attend({size_, step.heads, step.key_heads, step.key_width, step.value_width, packed.turns.data(),
                     tensor(step.source, position), tensor(step.target, position),
                     room(scratch_, AttendTask::kScratch)});
  }

  std::vector<float> apply(const outside::Dense& layer, const std::vector<float>& inputs) {
    const std::size_t outputs = layer.outputs();
    std::vector<float> sums = layer.biases;
    for (std::size_t input = 0; input < inputs.size(); ++input)
      for (std::size_t i = 0; i < outputs; ++i) sums[i] += inputs[input] * layer.weights[input * outputs + i];
    sums.resize(row_width(layer.outputs()));
    const outside::Finish finish{std::vector<float>(outputs, 1), std::vector<float>(outputs),
                                 layer.activation};
    const Matrix row{sums.data(), std::ssize(sums)};
    loops_.finish({1, row, row_finish(finish), row});
    sums.resize(outputs);
    return sums;
  }

  std::vector<float> apply(const std::vector<outside::Dense>& layers, std::vector<float> values) {
    for (const outside::Dense& layer : layers) values = apply(layer, values);
    return values;
  }

  float size_feature() const { return (std::sqrt(static_cast<float>(points())) - 14) / 10; }

  // Finishes the source's channels from `first` on, into the scratch rows. Returns their means, those times
  // the size's feature, and their maxima.
  std::vector<float> summarise(Matrix source, int first, const outside::Finish& finish) {
    const std::size_t channels = finish.channels();
    const Matrix rows = scratch_rows(finish.channels());
    loops_.finish({points(), {source.values + first, source.width}, row_finish(finish), rows});
    std::vector<float> pooled(3 * channels);
    float* const maxima = &pooled[2 * channels];
    std::copy_n(rows.values, channels, maxima);
    for (const float* row = rows.values; row < rows.row(points()); row += rows.width) {
      for (std::size_t i = 0; i < channels; ++i) {
        pooled[i] += row[i];
        maxima[i] = std::max(maxima[i], row[i]);
      }
    }
    for (std::size_t i = 0; i < channels; ++i) {
      pooled[i] /= static_cast<float>(points());
      pooled[channels + i] = pooled[i] * size_feature();
    }
    return pooled;
  }

  // Returns the pooled channels. Without a target, the kept ones go to the scratch rows.
  std::vector<float> pool(const outside::Pool& step, int position, Matrix target) {
    const Matrix source = tensor(step.source, position);
    std::vector<float> pooled = summarise(source, step.kept.channels(), step.pooled);
    const std::vector<float> offsets = apply(step.to_biases, pooled);
    loops_.finish({points(), source, row_finish(step.kept, 1, offsets),
                   target.values ? target : scratch_rows(step.kept.channels())});
    return pooled;
  }

  void weigh_scratch_rows(const float* weights, int channels, float* results) {
    const Matrix rows = scratch_rows(channels);
    for (int point = 0; point < points(); ++point)
      results[point] = std::transform_reduce(weights, weights + channels, rows.row(point), 0.0F);
  }

  void run_heads(int position) {
    const outside::Heads& heads = program_.heads;
    outside::Output& output = outputs_[first_ + position];
    const int kept = heads.policy.kept.channels();
    const std::vector<float> passes = apply(heads.to_pass, pool(heads.policy, position, {}));
    for (std::size_t policy = 0; policy < outside::Heads::kPolicies; ++policy) {
      weigh_scratch_rows(&heads.logits[policy * kept], kept, output.logits[policy].data());
      output.logits[policy][points()] = passes[policy];
    }

    const int channels = heads.value.channels();
    std::vector<float> pooled =
        summarise(tensor(heads.policy.source, position), kept + heads.policy.pooled.channels(), heads.value);
    weigh_scratch_rows(heads.ownership.data(), channels, output.ownership.data());
    for (int i = 0; i < channels; ++i)
      pooled[2 * channels + i] = pooled[i] * (size_feature() * size_feature() - 0.1F);
    std::ranges::copy(apply(heads.to_scalars, pooled), output.scalars.begin());
  }

  std::shared_ptr<const PackedProgram> packed_;
  const outside::Program& program_;
  const NetworkLoops& loops_;
  std::vector<outside::Input> inputs_;
  std::vector<outside::Output> outputs_;
  BoardSize size_;
  int first_ = 0;      // Of the positions that are under way,
  int positions_ = 0;  // and their number.
  int end_ = 0;
  std::vector<Aligned<float>> tensors_;
  Aligned<float> finish_;
  Aligned<float> scratch_;
  FilterScratch filter_scratch_;
};

}  // namespace

std::shared_ptr<const PackedProgram> pack_program(std::shared_ptr<const outside::Program> program,
                                                  const NetworkLoops* loops) {
  std::vector<PackedProgram::Step> steps(program->steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (const auto* convolve = std::get_if<outside::Convolve>(&program->steps[i]))
      steps[i].filter.emplace(pack_convolve(*convolve, program->tensors[convolve->source], *loops));
    else if (const auto* attend = std::get_if<outside::Attend>(&program->steps[i]))
      steps[i].turns = make_turns(*attend);
  }
  return std::make_shared<const PackedProgram>(PackedProgram{std::move(program), loops, std::move(steps)});
}

std::unique_ptr<outside::Batch> make_outside_batch(std::shared_ptr<const PackedProgram> packed,
                                                   int max_positions) {
  return std::make_unique<CpuOutsideBatch>(std::move(packed), max_positions);
}

}  // namespace hayago::cpu
