#include "kernels/cuda/network_batch.hpp"

#include <utility>

#include "kernels/cuda/network_kernel.hpp"

namespace hayago::gpu {
namespace {

// Winograd's factors for a row of taps. `left_factor` in tower.cuh has the others.
constexpr std::array<std::array<float, 3>, kPairProducts> kTapShares{
    {{1, 0, 0}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}}};

struct Place {
  int input;
  int output;
};

// These place the i-th weight of a step's product. Here each lane has two RightTiles for each group.
Place place_for_warps(int i, int /*channels*/) {
  const int half = i % 8;
  const int lane = i / 8 % kWarpSize;
  const int group = i / 8 / kWarpSize;
  return {.input = half / 2 % 2 * 8 + lane % 4 * 2 + half % 2,
          .output = group * kGroupOutputs + half / 4 * 8 + lane / 4};
}

Place place_for_hopper(int i, int channels) {
  return {.input = i / 8 / channels * 8 + i % 8, .output = i / 8 % channels};
}

std::vector<__half> arrange_weights(const Network& network, Place (*place)(int i, int channels)) {
  const int product_halves = kStepInputs * network.channels;
  std::vector<__half> arranged;
  const auto append_step = [&](const Convolution& layer, int row, int first_input) {
    for (const auto& shares : kTapShares) {
      for (int i = 0; i < product_halves; ++i) {
        const auto [input, output] = place(i, network.channels);
        float sum = 0;
        int tap = output * Convolution::kTaps + row * static_cast<int>(shares.size());
        for (const float share : shares)
          sum += share * layer.weights[tap++ * layer.inputs + first_input + input];
        arranged.push_back(__float2half(sum));
      }
    }
  };
  for (const Convolution& layer : network.layers) {
    for (int row = 0; row < kTapRows; ++row) {
      for (int input = 0; input < layer.inputs; input += kStepInputs) append_step(layer, row, input);
    }
  }
  arranged.resize(arranged.size() + static_cast<std::size_t>(kProductsAhead) * product_halves);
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

}  // namespace

class DeviceNetwork::Batch final : public NetworkBatch {
 public:
  Batch(DeviceNetwork& network, std::size_t max_positions)
      : network_(network),
        max_positions_(max_positions),
        inputs_(make_mapped_array<NetworkInput>(max_positions)),
        outputs_(make_mapped_array<NetworkOutput>(max_positions)) {}

  std::span<NetworkInput> inputs() override { return {inputs_.get(), max_positions_}; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, max_positions_);
    cudaStream_t stream = stream_.begin(network_.streams_);
    NetworkLaunch launch = network_.launch_;
    const bool suits_hopper = network_.hopper_weights_ && size.longer() <= kHopperBoardSize;
    const auto layout_for = [&](int positions) {
      const int each = (positions + network_.multiprocessors_ - 1) / network_.multiprocessors_;
      return suits_hopper
                 ? network::hopper_layout(size, launch.channels, network_.shared_bytes_, each)
                 : network::Layout(network::kGeneralShape, size, launch.channels, network_.shared_bytes_);
    };
    const network::Layout layout = layout_for(set_under_way(count));
    // For any load, since freeing memory waits for the whole card.
    reserve_workspace((max_positions_ + layout_for(kAnyLoad).boards - 1) * layout_for(1).workspace_chunks());
    if (suits_hopper) launch.weights = network_.hopper_weights_.get();
    launch.size = size;
    launch.size_feature = size_feature(size);
    launch.inputs = inputs_.get();
    launch.outputs = outputs_.get();
    launch.positions = count;
    launch.workspace = workspace_.get();
    check((suits_hopper ? launch_hopper_network : launch_network)(launch, layout, stream),
          "to start the network");
  }

  bool is_done() override { return stream_.is_done(); }
  void wait() override {
    stream_.wait("in the network");
    set_under_way(0);
  }
  const NetworkOutput& output(int position) const override { return outputs_.get()[position]; }

 private:
  static constexpr int kAnyLoad = 1 << 20;

  // Returns the positions of all batches.
  int set_under_way(int count) {
    return network_.positions_under_way_ += count - std::exchange(under_way_, count);
  }

  void reserve_workspace(std::size_t chunks) {
    if (chunks <= workspace_chunks_) return;
    workspace_ = allocate_on_device<uint4>(chunks);
    workspace_chunks_ = chunks;
  }

  DeviceNetwork& network_;
  std::size_t max_positions_;
  int under_way_ = 0;
  MappedArray<NetworkInput> inputs_;
  MappedArray<NetworkOutput> outputs_;
  DeviceArray<uint4> workspace_;
  std::size_t workspace_chunks_ = 0;
  StreamLoan stream_;
};

DeviceNetwork::DeviceNetwork(const Network& network, int device, const cudaDeviceProp& card,
                             NetworkKernel kernel)
    : weights_(upload(arrange_weights(network, place_for_warps))),
      floats_(upload(arrange_floats(network))),
      launch_{.channels = network.channels,
              .blocks = static_cast<int>(network.layers.size() / 2),
              .has_context = layers_with_context(network),
              .has_value_head = network.value.has_value(),
              .weights = weights_.get(),
              .floats = floats_.get()},
      shared_bytes_(static_cast<int>(card.sharedMemPerBlockOptin)),
      multiprocessors_(card.multiProcessorCount),
      streams_(device, StreamPriority::kUrgent) {
  check(prepare_network(network.channels, shared_bytes_), "to load the network's kernel");
  if (kernel == NetworkKernel::kGeneral || card.major != kHopperGeneration ||
      network.channels != kHopperChannels)
    return;
  check(prepare_hopper_network(shared_bytes_), "to load the network's kernel");
  hopper_weights_ = upload(arrange_weights(network, place_for_hopper));
}

std::unique_ptr<NetworkBatch> DeviceNetwork::make_batch(int max_positions) {
  streams_.select_device();
  return std::make_unique<Batch>(*this, max_positions);
}

}  // namespace hayago::gpu
