#include "kernels/cpu/network_batch.hpp"

#include <cmath>
#include <numeric>

namespace hayago::cpu {
namespace {

// See Tiling.
class Activations {
 public:
  // Convolutions leave the frame alone, so it is cleared only for a new size.
  void fit(BoardSize size, int channels) {
    if (size == size_) return;
    size_ = size;
    channels_ = channels;
    values_.assign(tiling().cells() * channels, 0);
  }

  Tiling tiling() const { return {size_}; }
  float* data() { return values_.data(); }
  std::span<float> at(Point point) {
    return std::span(values_).subspan(tiling().cell(point.row, point.column) * channels_, channels_);
  }

  // Calls `visit(index, channels)`.
  template <class Visit>
  void for_each_point(Visit visit) {
    for (int index = 0; index < size_.points(); ++index) visit(index, at(Point::from_index(index, size_)));
  }

  // See kPoolings.
  std::vector<float> pool() {
    std::vector<float> pooled(static_cast<std::size_t>(kPoolings) * channels_);
    const auto points = static_cast<float>(size_.points());
    for_each_point([&](int /*index*/, std::span<float> channels) {
      for (int i = 0; i < channels_; ++i) {
        pooled[i] += channels[i] / points;
        pooled[2 * channels_ + i] = std::max(pooled[2 * channels_ + i], channels[i]);
      }
    });
    for (int i = 0; i < channels_; ++i) pooled[channels_ + i] = pooled[i] * size_feature(size_);
    return pooled;
  }

 private:
  BoardSize size_;
  int channels_ = 0;
  AlignedFloats values_;
};

// The weights are [input][output].
std::vector<float> add_product(std::vector<float> sums, std::span<const float> weights,
                               std::span<const float> inputs) {
  for (std::size_t first = 0; first < weights.size(); first += sums.size()) {
    const float input = inputs[first / sums.size()];
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += input * weights[first + i];
  }
  return sums;
}

float weigh(std::span<const float> channels, const std::vector<float>& weights) {
  return std::transform_reduce(channels.begin(), channels.end(), weights.begin(), 0.0F);
}

std::array<float, kWindowSide> transform_taps(float a, float b, float c) {
  return {a / 4, -(a + b + c) / 6, -(a - b + c) / 6, a / 24 + b / 12 + c / 6, a / 24 - b / 12 + c / 6, c};
}

// See ConvolutionTask. A spare panel follows, for the last one's prefetches to point into.
AlignedFloats transform_weights(const Convolution& layer, std::size_t outputs) {
  const std::size_t inputs = layer.inputs;
  AlignedFloats transformed((kWindowCells * outputs + kPanelOutputs + 1) * inputs);
  for (std::size_t place = 0; place < outputs * inputs; ++place) {
    const std::size_t output = place / (kPanelOutputs * inputs) * kPanelOutputs + place % kPanelOutputs;
    const float* taps = &layer.weights[output * Convolution::kTaps * inputs + place / kPanelOutputs % inputs];
    const auto row = [&](std::size_t first) {
      return transform_taps(taps[first * inputs], taps[(first + 1) * inputs], taps[(first + 2) * inputs]);
    };
    const std::array rows{row(0), row(3), row(6)};
    for (int column = 0; column < kWindowSide; ++column) {
      const auto line = transform_taps(rows[0][column], rows[1][column], rows[2][column]);
      for (int i = 0; i < kWindowSide; ++i)
        transformed[(i * kWindowSide + column) * outputs * inputs + place] = line[i];
    }
  }
  return transformed;
}

class CpuNetworkBatch final : public NetworkBatch {
 public:
  CpuNetworkBatch(const HostNetwork& host, int max_positions, Convolve convolve)
      : host_(host),
        network_(host.plain()),
        convolve_(convolve),
        inputs_(max_positions),
        outputs_(max_positions) {}

  std::span<NetworkInput> inputs() override { return inputs_; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, inputs_.size());
    size_ = size;
    waiting_ = count;
  }

  bool is_done() override { return waiting_ == 0; }

  void wait() override {
    for (; waiting_ > 0; --waiting_) evaluate(inputs_[waiting_ - 1], outputs_[waiting_ - 1]);
  }

  const NetworkOutput& output(int position) const override { return outputs_[position]; }

 private:
  // A block's second layer adds to what the target holds, which is how the block's input joins its output.
  void apply(std::size_t index, std::span<const float> context, Activations& source, Activations& target) {
    const Convolution& layer = network_.layers[index];
    const std::vector<float> biases = add_product(layer.biases, layer.context, context);
    convolve_({target.tiling(), layer.inputs, network_.channels, host_.transformed_weights(index),
               biases.data(), source.data(), target.data(), index > 0 && index % 2 == 0, scratch_.data()});
  }

  void evaluate(const NetworkInput& input, NetworkOutput& output) {
    planes_.fit(size_, plane::kCount);
    trunk_.fit(size_, network_.channels);
    branch_.fit(size_, network_.channels);
    scratch_.resize(std::size_t{2} * kWindowCells * trunk_.tiling().padded_tiles() * network_.channels);
    planes_.for_each_point([&](int index, std::span<float> planes) {
      for (int plane = 0; plane < plane::kCount; ++plane)
        planes[plane] = static_cast<float>(input.planes[index] >> plane & 1);
    });
    apply(0, input.scalars, planes_, trunk_);
    for (std::size_t layer = 1; layer < network_.layers.size(); layer += 2) {
      apply(layer, {}, trunk_, branch_);
      apply(layer + 1, network_.layers[layer + 1].context.empty() ? std::vector<float>() : branch_.pool(),
            branch_, trunk_);
    }
    trunk_.for_each_point([&](int index, std::span<float> channels) {
      output.logits[index] = weigh(channels, network_.policy);
    });
    if (network_.value) apply_value_head(*network_.value, input, output);
  }

  void apply_value_head(const ValueHead& head, const NetworkInput& input, NetworkOutput& output) {
    trunk_.for_each_point([&](int index, std::span<float> channels) {
      output.ownership[index] = std::tanh(weigh(channels, head.ownership));
    });
    std::vector<float> features = trunk_.pool();
    features.insert(features.end(), input.scalars.begin(), input.scalars.end());
    std::vector<float> hidden = add_product(head.hidden.biases, head.hidden.weights, features);
    for (float& value : hidden) value = std::max(value, 0.0F);
    std::ranges::copy(add_product(head.output.biases, head.output.weights, hidden), output.scalars.begin());
  }

  const HostNetwork& host_;
  const Network& network_;
  Convolve convolve_;
  std::vector<NetworkInput> inputs_;
  std::vector<NetworkOutput> outputs_;
  BoardSize size_;
  int waiting_ = 0;
  AlignedFloats scratch_;
  Activations planes_;
  Activations trunk_;
  Activations branch_;
};

}  // namespace

std::vector<Convolve> usable_convolves() {
  std::vector<Convolve> usable{portable::convolve};
#ifdef HAYAGO_HAS_AVX2_ROUTINES
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) usable.push_back(avx2::convolve);
  if (__builtin_cpu_supports("avx512f")) usable.push_back(avx512::convolve);
#endif
  return usable;
}

HostNetwork::HostNetwork(std::shared_ptr<const Network> network) : network_(std::move(network)) {
  for (const Convolution& layer : network_->layers)
    transformed_.push_back(transform_weights(layer, network_->channels));
}

std::unique_ptr<NetworkBatch> HostNetwork::make_batch(int max_positions, Convolve convolve) const {
  return std::make_unique<CpuNetworkBatch>(*this, max_positions, convolve);
}

}  // namespace hayago::cpu
