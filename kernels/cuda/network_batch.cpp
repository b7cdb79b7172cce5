#include "kernels/cuda/network_batch.hpp"

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu {
namespace {

// See LaneWeights, and RightTile in tensor_core.cuh.
LaneWeights lane_weights(const Convolution& layer, int tap, int first_input, int first_output, int lane) {
  const int column = lane / 4;
  LaneWeights weights{};
  auto value = weights.values.begin();
  for (const int tile : {0, 1}) {
    const int output = first_output + column / 2 * 4 + tile * 2 + column % 2;
    for (const int term : {0, 1, 8, 9}) {
      const int input = first_input + lane % 4 * 2 + term;
      *value++ = __float2half(layer.weights[(output * Convolution::kTaps + tap) * layer.inputs + input]);
    }
  }
  return weights;
}

std::vector<LaneWeights> arrange_weights(const Network& network) {
  const int step_weights = network.channels / kGroupOutputs * kWarpSize;
  std::vector<LaneWeights> arranged;
  for (const Convolution& layer : network.layers) {
    for (int tap = 0; tap < Convolution::kTaps; ++tap) {
      for (int input = 0; input < layer.inputs; input += kStepInputs) {
        for (int i = 0; i < step_weights; ++i)
          arranged.push_back(lane_weights(layer, tap, input, i / kWarpSize * kGroupOutputs, i % kWarpSize));
      }
    }
  }
  arranged.resize(arranged.size() + static_cast<std::size_t>(kStepsAhead) * step_weights);
  return arranged;
}

std::vector<__half> arrange_weights_for_hopper(const Network& network) {
  constexpr int kChunkInputs = 8;
  std::vector<__half> arranged;
  for (const Convolution& layer : network.layers) {
    const int terms = Convolution::kTaps * layer.inputs;
    for (int first = 0; first < terms; first += kChunkInputs) {
      for (int i = 0; i < network.channels * kChunkInputs; ++i)
        arranged.push_back(__float2half(layer.weights[i / kChunkInputs * terms + first + i % kChunkInputs]));
    }
  }
  return arranged;
}

std::vector<float> arrange_floats(const Network& network) {
  std::vector<float> values;
  const auto append = [&](const auto&... parts) {
    (values.insert(values.end(), parts.begin(), parts.end()), ...);
  };
  for (const Convolution& layer : network.layers) append(layer.biases, layer.context);
  append(network.policy);
  if (const auto& head = network.value)
    append(head->ownership, head->hidden.biases, head->hidden.weights, head->output.biases,
           head->output.weights);
  return values;
}

std::uint64_t layers_with_context(const Network& network) {
  static_assert(Network::kMaxBlocks < 64);
  std::uint64_t bits = 0;
  for (std::size_t layer = 0; layer < network.layers.size(); layer += 2) {
    if (!network.layers[layer].context.empty()) bits |= std::uint64_t{1} << layer / 2;
  }
  return bits;
}

template <class T>
DeviceArray<T> upload(const std::vector<T>& values) {
  DeviceArray<T> array = make_device_array<T>(values.size());
  copy_to_device(array.get(), values.data(), values.size());
  return array;
}

class CudaNetworkBatch final : public NetworkBatch {
 public:
  CudaNetworkBatch(StreamPool& streams, const NetworkLaunch& network, const __half* hopper_weights,
                   std::size_t max_positions)
      : max_positions_(max_positions),
        hopper_weights_(hopper_weights),
        inputs_(make_mapped_array<NetworkInput>(max_positions)),
        outputs_(make_mapped_array<NetworkOutput>(max_positions)),
        launch_(network),
        stream_(streams) {
    launch_.inputs = inputs_.get();
    launch_.outputs = outputs_.get();
  }

  std::span<NetworkInput> inputs() override { return {inputs_.get(), max_positions_}; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, max_positions_);
    launch_.size = size;
    launch_.size_feature = size_feature(size);
    cudaStream_t stream = stream_.begin();
    const bool suits_hopper = hopper_weights_ != nullptr && size.longer() <= kHopperBoardSize;
    if (!suits_hopper && !activations_)
      activations_ = make_device_array<__half>(max_positions_ * 2 * kMaxPoints * launch_.channels);
    NetworkLaunch launch = launch_;
    launch.activations = activations_.get();
    if (suits_hopper) launch.weights = hopper_weights_;
    check((suits_hopper ? launch_hopper_network : launch_network)(launch, count, stream),
          "to start the network");
  }

  bool is_done() override { return stream_.is_done(); }
  void wait() override { stream_.wait("in the network"); }
  const NetworkOutput& output(int position) const override { return outputs_.get()[position]; }

 private:
  std::size_t max_positions_;
  const __half* hopper_weights_;
  MappedArray<NetworkInput> inputs_;
  MappedArray<NetworkOutput> outputs_;
  DeviceArray<__half> activations_;
  NetworkLaunch launch_;
  StreamLoan stream_;
};

}  // namespace

DeviceNetwork::DeviceNetwork(const Network& network, int device, const cudaDeviceProp& card,
                             NetworkKernel kernel)
    : weights_(upload(arrange_weights(network))),
      floats_(upload(arrange_floats(network))),
      launch_{.channels = network.channels,
              .blocks = static_cast<int>(network.layers.size() / 2),
              .has_context = layers_with_context(network),
              .has_value_head = network.value.has_value(),
              .weights = weights_.get(),
              .floats = floats_.get()},
      streams_(device, StreamPriority::kUrgent) {
  if (kernel == NetworkKernel::kGeneral || card.major != kHopperGeneration ||
      network.channels != kHopperChannels)
    return;
  check(prepare_hopper_network(), "to load the network's kernel");
  hopper_weights_ = upload(arrange_weights_for_hopper(network));
}

std::unique_ptr<NetworkBatch> DeviceNetwork::make_batch(int max_positions) {
  streams_.select_device();
  return std::make_unique<CudaNetworkBatch>(streams_, launch_, hopper_weights_.get(), max_positions);
}

}  // namespace hayago::gpu
