#include "kernels/cpu/network_batch.hpp"

#include <cmath>
#include <numeric>

namespace hayago::cpu {
namespace {

// A vector of channels for each point, in a frame of zeros. Neighbouring rows share the cell between them.
class Activations {
 public:
  void reset(int size, int channels) {
    size_ = size;
    channels_ = channels;
    values_.assign(((size + 2) * pitch() + 1) * channels, 0);
  }

  std::ptrdiff_t pitch() const { return size_ + 1; }
  // From the first point to the last.
  std::ptrdiff_t cells() const { return size_ * pitch() - 1; }

  std::span<float> at(Point point) {
    return std::span(values_).subspan(((point.row + 1) * pitch() + point.column + 1) * channels_, channels_);
  }

  // Calls `visit(index, channels)`.
  template <class Visit>
  void for_each_point(Visit visit) {
    for (int index = 0; index < size_ * size_; ++index) visit(index, at(Point::from_index(index, size_)));
  }

  // See kPoolings.
  std::vector<float> pool() {
    std::vector<float> pooled(static_cast<std::size_t>(kPoolings) * channels_);
    const auto points = static_cast<float>(size_ * size_);
    for_each_point([&](int /*index*/, std::span<float> channels) {
      for (int i = 0; i < channels_; ++i) {
        pooled[i] += channels[i] / points;
        pooled[2 * channels_ + i] = std::max(pooled[2 * channels_ + i], channels[i]);
      }
    });
    for (int i = 0; i < channels_; ++i) pooled[channels_ + i] = pooled[i] * size_feature(size_);
    return pooled;
  }

  void clear_between_rows() {
    for (int row = 0; row < size_; ++row) std::ranges::fill(at({row, size_}), 0);
  }

 private:
  int size_ = 0;
  int channels_ = 0;
  std::vector<float> values_;
};

// The weights are [input][output].
std::vector<float> add_product(std::vector<float> sums, std::span<const float> weights, std::span<const float> inputs) {
  for (std::size_t first = 0; first < weights.size(); first += sums.size()) {
    const float input = inputs[first / sums.size()];
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += input * weights[first + i];
  }
  return sums;
}

float weigh(std::span<const float> channels, const std::vector<float>& weights) {
  return std::transform_reduce(channels.begin(), channels.end(), weights.begin(), 0.0F);
}

class CpuNetworkBatch final : public NetworkBatch {
 public:
  CpuNetworkBatch(const Network& network, int max_positions, Convolve convolve)
      : network_(network), convolve_(convolve), inputs_(max_positions), outputs_(max_positions) {}

  std::span<NetworkInput> inputs() override { return inputs_; }

  void submit(int size, int count) override {
    check_positions(size, count, inputs_.size());
    size_ = size;
    waiting_ = count;
  }

  void wait() override {
    for (; waiting_ > 0; --waiting_) evaluate(inputs_[waiting_ - 1], outputs_[waiting_ - 1]);
  }

  const NetworkOutput& output(int position) const override { return outputs_[position]; }

 private:
  // Adds to what the target holds, which is how a block's input joins its output.
  void apply(const Convolution& layer, std::span<const float> context, Activations& source, Activations& target) const {
    const std::vector<float> biases = add_product(layer.biases, layer.context, context);
    convolve_({layer.weights.data(), layer.inputs, network_.channels, target.pitch(), target.cells(),
               source.at({}).data(), target.at({}).data()});
    target.for_each_point([&](int /*index*/, std::span<float> channels) {
      for (std::size_t i = 0; i < channels.size(); ++i)
        channels[i] = std::max(channels[i] + biases[i], 0.0F);
    });
    target.clear_between_rows();
  }

  void evaluate(const NetworkInput& input, NetworkOutput& output) {
    branch_.reset(size_, plane::kCount);
    branch_.for_each_point([&](int index, std::span<float> planes) {
      for (int plane = 0; plane < plane::kCount; ++plane)
        planes[plane] = static_cast<float>(input.planes[index] >> plane & 1);
    });
    trunk_.reset(size_, network_.channels);
    apply(network_.layers.front(), input.scalars, branch_, trunk_);
    for (std::size_t layer = 1; layer < network_.layers.size(); layer += 2) {
      branch_.reset(size_, network_.channels);
      apply(network_.layers[layer], {}, trunk_, branch_);
      const Convolution& second = network_.layers[layer + 1];
      apply(second, second.context.empty() ? std::vector<float>() : branch_.pool(), branch_, trunk_);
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

  const Network& network_;
  Convolve convolve_;
  std::vector<NetworkInput> inputs_;
  std::vector<NetworkOutput> outputs_;
  int size_ = 0;
  int waiting_ = 0;
  Activations trunk_;
  Activations branch_;
};

}  // namespace

Convolve best_convolve() {
#ifdef HAYAGO_HAS_AVX2_ROUTINES
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return convolve_avx2;
#endif
  return convolve_portable;
}

std::unique_ptr<NetworkBatch> make_network_batch(const Network& network, int max_positions,
                                                 Convolve convolve) {
  return std::make_unique<CpuNetworkBatch>(network, max_positions, convolve);
}

}  // namespace hayago::cpu
