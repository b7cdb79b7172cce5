#include "kernels/cpu/network_batch.hpp"

#include <cmath>
#include <numeric>

namespace hayago::cpu {
namespace {

// See kPoolings.
std::vector<float> pool(Matrix tensor, BoardSize size) {
  std::vector<float> pooled(kPoolings * tensor.width);
  float* const maxima = &pooled[2 * tensor.width];
  for (const float* row = tensor.values; row < tensor.row(size.points()); row += tensor.width) {
    for (int i = 0; i < tensor.width; ++i) {
      pooled[i] += row[i];
      maxima[i] = std::max(maxima[i], row[i]);
    }
  }
  for (int i = 0; i < tensor.width; ++i) {
    pooled[i] /= static_cast<float>(size.points());
    pooled[tensor.width + i] = pooled[i] * size_feature(size);
  }
  return pooled;
}

// The weights are [input][output].
std::vector<float> add_product(std::vector<float> sums, std::span<const float> weights,
                               std::span<const float> inputs) {
  for (std::size_t first = 0; first < weights.size(); first += sums.size()) {
    const float input = inputs[first / sums.size()];
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += input * weights[first + i];
  }
  return sums;
}

float weigh(const float* channels, const std::vector<float>& weights) {
  return std::transform_reduce(weights.begin(), weights.end(), channels, 0.0F);
}

class CpuNetworkBatch final : public NetworkBatch {
 public:
  CpuNetworkBatch(const HostNetwork& host, int max_positions)
      : host_(host),
        network_(host.plain()),
        inputs_(max_positions),
        outputs_(max_positions),
        ones_(network_.channels, 1) {}

  std::span<NetworkInput> inputs() override { return inputs_; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, inputs_.size());
    size_ = size;
    waiting_ = count;
  }

  bool is_done() override { return waiting_ == 0; }

  void wait() override {
    [[maybe_unused]] const FlushedDenormals flushed;
    for (; waiting_ > 0; --waiting_) evaluate(inputs_[waiting_ - 1], outputs_[waiting_ - 1]);
  }

  const NetworkOutput& output(int position) const override { return outputs_[position]; }

 private:
  Matrix tensor(Aligned<float>& values, std::ptrdiff_t channels) const {
    return {room(values, size_.points() * channels + kPanelOutputs), channels};
  }

  // A block's second layer adds to what the target holds, which is how the block's input joins its output.
  void apply(std::size_t index, std::span<const float> context, Matrix source, Matrix target) {
    const Convolution& layer = network_.layers[index];
    const std::vector<float> biases = add_product(layer.biases, layer.context, context);
    const bool adds = index > 0 && index % 2 == 0;
    host_.filters(size_)[index].apply({.size = size_,
                                       .positions = 1,
                                       .source = source,
                                       .sums = adds ? target.values : nullptr,
                                       .adds = adds,
                                       .finish = {ones_.data(), biases.data(), outside::Activation::kRelu},
                                       .finished = target},
                                      scratch_);
  }

  void evaluate(const NetworkInput& input, NetworkOutput& output) {
    const Matrix planes = tensor(planes_, plane::kCount);
    const Matrix trunk = tensor(trunk_, network_.channels);
    const Matrix branch = tensor(branch_, network_.channels);
    for (int point = 0; point < size_.points(); ++point)
      for (int plane = 0; plane < plane::kCount; ++plane)
        planes.row(point)[plane] = static_cast<float>(input.planes[point] >> plane & 1);
    apply(0, input.scalars, planes, trunk);
    for (std::size_t layer = 1; layer < network_.layers.size(); layer += 2) {
      apply(layer, {}, trunk, branch);
      apply(layer + 1,
            network_.layers[layer + 1].context.empty() ? std::vector<float>() : pool(branch, size_), branch,
            trunk);
    }
    for (int point = 0; point < size_.points(); ++point)
      output.logits[point] = weigh(trunk.row(point), network_.policy);
    if (network_.value) apply_value_head(*network_.value, input, trunk, output);
  }

  void apply_value_head(const ValueHead& head, const NetworkInput& input, Matrix trunk,
                        NetworkOutput& output) const {
    for (int point = 0; point < size_.points(); ++point)
      output.ownership[point] = std::tanh(weigh(trunk.row(point), head.ownership));
    std::vector<float> features = pool(trunk, size_);
    features.insert(features.end(), input.scalars.begin(), input.scalars.end());
    std::vector<float> hidden = add_product(head.hidden.biases, head.hidden.weights, features);
    for (float& value : hidden) value = std::max(value, 0.0F);
    std::ranges::copy(add_product(head.output.biases, head.output.weights, hidden), output.scalars.begin());
  }

  const HostNetwork& host_;
  const Network& network_;
  std::vector<NetworkInput> inputs_;
  std::vector<NetworkOutput> outputs_;
  BoardSize size_;
  int waiting_ = 0;
  std::vector<float> ones_;
  FilterScratch scratch_;
  Aligned<float> planes_;
  Aligned<float> trunk_;
  Aligned<float> branch_;
};

}  // namespace

const std::vector<Filter>& HostNetwork::filters(BoardSize size) const {
  const int tile_side = best_tile(size);
  Packing& packing = tile_side == kSmallTile ? small_tiles_ : large_tiles_;
  std::call_once(packing.is_made, [&] {
    std::vector<Filter> filters;
    for (const Convolution& layer : network_->layers)
      filters.emplace_back(layer.weights, 3, tile_side, layer.inputs, loops_);
    packing.filters = std::move(filters);
  });
  return packing.filters;
}

std::unique_ptr<NetworkBatch> HostNetwork::make_batch(int max_positions) const {
  return std::make_unique<CpuNetworkBatch>(*this, max_positions);
}

}  // namespace hayago::cpu
