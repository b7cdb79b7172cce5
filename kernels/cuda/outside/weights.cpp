#include "kernels/cuda/outside/weights.hpp"

#include "kernels/board/portability.hpp"

namespace hayago::gpu::steps {
namespace {

constexpr int parts_of(int whole, int part) { return (whole + part - 1) / part; }

// A convolution's weights as the kernels see them: by columns, and with zeros beyond the real channels.
class PaddedWeights {
 public:
  PaddedWeights(const outside::Convolve& step, int inputs) : step_(step), inputs_(inputs) {}

  int taps() const { return step_.side * step_.side; }
  int slabs() const { return parts_of(inputs_, kSlabChannels); }
  int outputs() const { return step_.outputs; }

  void append(std::vector<__half>& halves, int column, int tap, int first_input, int count) const {
    const int output = output_of_column(column);
    const bool is_real = output < step_.outputs && first_input < inputs_;
    const std::size_t first = (static_cast<std::size_t>(output) * taps() + tap) * inputs_ + first_input;
    for (int i = 0; i < count; ++i) halves.push_back(__float2half(is_real ? step_.weights[first + i] : 0));
  }

 private:
  const outside::Convolve& step_;
  int inputs_;
};

std::vector<__half> arrange_for_any_card(const PaddedWeights& weights) {
  std::vector<__half> halves;
  for (int first = 0; first < weights.outputs(); first += kSlabChannels) {
    for (int i = 0; i < weights.slabs() * weights.taps(); ++i) {
      // Four lanes share a column, and each has two inputs of every chunk: see RightTile.
      for (int lane = 0; lane < kSlabChunks * kWarpSize; ++lane) {
        for (int chunk = 0; chunk < kSlabChunks; ++chunk) {
          const int input = i / weights.taps() * kSlabChannels + chunk * kChunkChannels + lane % 4 * 2;
          weights.append(halves, first + lane / 4, i % weights.taps(), input, 2);
        }
      }
    }
  }
  halves.resize(halves.size() + std::size_t{kSlabChannels} * kSlabChannels);
  return halves;
}

std::vector<__half> arrange_for_hopper(const PaddedWeights& weights, int stage_chunks) {
  const int columns = hopper::block_columns(weights.outputs());
  std::vector<__half> halves;
  for (int first = 0; first < weights.outputs(); first += columns) {
    for (int stage = 0; stage < weights.slabs() * kSlabChunks; stage += stage_chunks) {
      for (int i = 0; i < weights.taps() * stage_chunks; ++i) {
        for (int column = first; column < first + columns; ++column)
          weights.append(halves, column, i / stage_chunks, (stage + i % stage_chunks) * kChunkChannels,
                         kChunkChannels);
      }
    }
  }
  return halves;
}

class Uploader {
 public:
  Uploader(const outside::Program& program, bool is_for_hopper)
      : channels_(program.tensors), is_for_hopper_(is_for_hopper) {
    for (const int channels : channels_) {
      places_.push_back(result_.workspace_chunks);
      result_.workspace_chunks += parts_of(channels, kSlabChannels) * kSlabChunks;
    }
    for (const outside::Step& step : program.steps)
      std::visit([&](const auto& each) { result_.steps.emplace_back(put(each)); }, step);
    result_.steps.emplace_back(put(program.heads));
  }

  Uploaded take() { return std::move(result_); }

 private:
  Tensor place(outside::Tensor tensor) const {
    return tensor == outside::kNoTensor ? kNoTensor : places_[tensor];
  }

  template <class T>
  const T* put(const std::vector<T>& values) {
    if (values.empty()) return nullptr;
    const auto bytes = std::as_bytes(std::span(values));
    std::byte* const memory = result_.memory.emplace_back(make_device_array<std::byte>(bytes.size())).get();
    copy_to_device(memory, bytes.data(), bytes.size());
    return reinterpret_cast<const T*>(memory);
  }

  Finish put(const outside::Finish& finish) {
    std::vector<float> biases = finish.biases;
    for (float& bias : biases) bias *= kStoredScale;
    return {finish.channels(), put(finish.scales), put(biases), finish.activation};
  }

  Dense put(const outside::Dense& layer) {
    const std::size_t outputs = layer.biases.size();
    const std::size_t inputs = layer.weights.size() / outputs;
    std::vector<float> by_output(layer.weights.size());
    for (std::size_t i = 0; i < by_output.size(); ++i)
      by_output[i] = layer.weights[i % inputs * outputs + i / inputs];
    return {static_cast<int>(inputs), layer.outputs(), put(by_output), put(layer.biases), layer.activation};
  }

  Unfold put(const outside::Unfold& step) const { return {.side = step.side, .target = place(step.target)}; }

  Convolve put(const outside::Convolve& step) {
    const PaddedWeights weights(step, channels_[step.source]);
    const __half* const arranged =
        put(is_for_hopper_ ? arrange_for_hopper(weights, hopper::stage_chunks(step.side))
                           : arrange_for_any_card(weights));
    return {.side = step.side,
            .slabs = weights.slabs(),
            .outputs = step.outputs,
            .weights = reinterpret_cast<const Chunk*>(arranged),
            .source = place(step.source),
            .addend = step.adds ? place(step.sums) : kNoTensor,
            .sums = step.keeps_sums ? place(step.sums) : kNoTensor,
            .finished = place(step.finished),
            .finish = put(step.finish),
            .is_gated = step.is_gated};
  }

  Pool put(const outside::Pool& step) {
    return {place(step.source), put(step.pooled), put(step.to_biases), put(step.kept), place(step.target)};
  }

  Normalise put(const outside::Normalise& step) {
    return {place(step.source), step.epsilon, step.is_over_board, put(step.finish), place(step.target)};
  }

  Attend put(const outside::Attend& step) {
    return {place(step.source), step.heads,       step.key_heads,
            step.key_width,     step.value_width, reinterpret_cast<const float2*>(put(step.frequencies)),
            place(step.target)};
  }

  Heads put(const outside::Heads& heads) {
    int longest = heads.policy.kept.channels();
    const auto put_layers = [&](const std::vector<outside::Dense>& layers) {
      std::vector<Dense> uploaded;
      for (const outside::Dense& layer : layers) {
        const Dense& dense = uploaded.emplace_back(put(layer));
        longest = std::max({longest, dense.inputs, dense.outputs});
      }
      return Heads::Layers{put(uploaded), static_cast<int>(uploaded.size())};
    };
    const Heads::Layers to_pass = put_layers(heads.to_pass);
    const Heads::Layers to_scalars = put_layers(heads.to_scalars);
    return {put(heads.policy),    put(heads.logits), to_pass, put(heads.value),
            put(heads.ownership), to_scalars,        longest};
  }

  const std::vector<int>& channels_;
  bool is_for_hopper_;
  std::vector<Tensor> places_;
  Uploaded result_;
};

}  // namespace

Uploaded upload(const outside::Program& program, bool is_for_hopper) {
  return Uploader(program, is_for_hopper).take();
}

}  // namespace hayago::gpu::steps
