#include "kernels/cuda/network_batch.hpp"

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

std::vector<float> biases_and_head(const Network& network) {
  std::vector<float> values;
  for (const Convolution& layer : network.layers)
    values.insert(values.end(), layer.biases.begin(), layer.biases.end());
  values.insert(values.end(), network.head.begin(), network.head.end());
  return values;
}

template <class T>
DeviceArray<T> upload(const std::vector<T>& values) {
  DeviceArray<T> array = make_device_array<T>(values.size());
  copy_to_device(array.get(), values.data(), values.size());
  return array;
}

class CudaNetworkBatch final : public NetworkBatch {
 public:
  CudaNetworkBatch(StreamPool& streams, const NetworkLaunch& network, std::size_t max_positions)
      : max_positions_(max_positions),
        inputs_(make_mapped_array<NetworkInput>(max_positions)),
        logits_(make_mapped_array<Logits>(max_positions)),
        activations_(make_device_array<__half>(max_positions * 2 * kMaxPoints * network.channels)),
        launch_(network),
        stream_(streams) {
    launch_.inputs = inputs_.get();
    launch_.logits = logits_.get();
    launch_.activations = activations_.get();
  }

  std::span<NetworkInput> inputs() override { return {inputs_.get(), max_positions_}; }

  void submit(int size, int count) override {
    check_positions(size, count, max_positions_);
    launch_.size = size;
    check(launch_network(launch_, count, stream_.begin()), "to start the network");
  }

  bool is_running() override { return stream_.is_running(); }
  void wait() override { stream_.wait("in the network"); }
  const Logits& logits(int position) const override { return logits_.get()[position]; }

 private:
  std::size_t max_positions_;
  MappedArray<NetworkInput> inputs_;
  MappedArray<Logits> logits_;
  DeviceArray<__half> activations_;
  NetworkLaunch launch_;
  StreamLoan stream_;
};

}  // namespace

DeviceNetwork::DeviceNetwork(const Network& network, int device)
    : weights_(upload(arrange_weights(network))),
      biases_(upload(biases_and_head(network))),
      launch_{.channels = network.channels,
              .layers = static_cast<int>(network.layers.size()),
              .weights = weights_.get(),
              .biases = biases_.get()},
      streams_(device, StreamPriority::kUrgent) {}

std::unique_ptr<NetworkBatch> DeviceNetwork::make_batch(int max_positions) {
  streams_.select_device();
  return std::make_unique<CudaNetworkBatch>(streams_, launch_, max_positions);
}

}  // namespace hayago::gpu
