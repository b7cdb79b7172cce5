#include "kernels/outside/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "kernels/outside/batch.hpp"
#include "kernels/outside/layers.hpp"

namespace hayago::outside {
namespace {

constexpr int kOldestVersion = 8;
constexpr int kNewestVersion = 17;
constexpr int kMostBlocks = 1000;  // Nested ones included.
constexpr int kDeepestNesting = 4;
constexpr int kMostChannelsInAll = 16 * kMostChannels;  // Bounds the memory that a position takes.
constexpr int kUnfoldStep = 32;
constexpr int kPooledParts = 3;

// From [input][output] to [output][input].
std::vector<float> by_output(const Filter& filter) {
  constexpr std::size_t kBand = 16;  // Inputs that fill a cache line of the result.
  const std::size_t outputs = filter.outputs;
  const std::size_t inputs = filter.weights.size() / outputs;
  std::vector<float> turned(filter.weights.size());
  for (std::size_t first = 0; first < inputs; first += kBand)
    for (std::size_t output = 0; output < outputs; ++output)
      for (std::size_t input = first; input < std::min(first + kBand, inputs); ++input)
        turned[output * inputs + input] = filter.weights[input * outputs + output];
  return turned;
}

// Gives each new output the weights of the old one that `choose` names, or zeros if there is none such.
template <class Choose>
Filter choose_outputs(const Filter& filter, int outputs, Choose choose) {
  Filter chosen{filter.side, filter.inputs, outputs};
  for (auto row = filter.weights.begin(); row != filter.weights.end(); row += filter.outputs)
    for (int i = 0; i < outputs; ++i)
      chosen.weights.push_back(choose(i) < filter.outputs ? row[choose(i)] : 0);
  return chosen;
}

Finish plain_finish(std::vector<float> scales, Activation activation = Activation::kNone) {
  std::vector<float> biases(scales.size());
  return {std::move(scales), std::move(biases), activation};
}

Dense plain_dense(Filter filter) { return {std::move(filter.weights), std::vector<float>(filter.outputs)}; }

// The first half of the pairs turn with the row and the rest with the column, each slower than the last.
std::vector<float> fixed_frequencies(const Attend& attend, float base) {
  const int half = attend.key_width / 4;
  std::vector<float> frequencies;
  for (int pair = 0; pair < attend.key_heads * 2 * half; ++pair) {
    const float frequency = std::pow(base, -static_cast<float>(pair % half) / static_cast<float>(half));
    const bool follows_row = pair / half % 2 == 0;
    frequencies.insert(frequencies.end(), {follows_row ? 0 : frequency, follows_row ? frequency : 0});
  }
  return frequencies;
}

// Lets results share a tensor if their lives do not overlap, and drops the sums that nothing reads. Seen from
// the last step back, a result takes a tensor where it is last read and frees it where it is made.
class TensorSharer {
 public:
  explicit TensorSharer(Program& program)
      : results_(std::exchange(program.tensors, {})),
        tensors_(program.tensors),
        places_(results_.size(), kNoTensor) {
    place(program.heads.policy.source);
    for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step)
      std::visit([this](auto& kind) { pass(kind); }, *step);
  }

 private:
  void place(Tensor& result) {
    Tensor& tensor = places_[result];
    if (tensor == kNoTensor) {
      const auto found = std::ranges::find(free_, results_[result], [&](Tensor t) { return tensors_[t]; });
      if (found == free_.end()) {
        tensor = static_cast<Tensor>(tensors_.size());
        tensors_.push_back(results_[result]);
      } else {
        tensor = *found;
        free_.erase(found);
      }
    }
    result = tensor;
  }

  void release(Tensor& result) {
    if (result == kNoTensor) return;
    result = places_[result];
    if (result != kNoTensor) free_.push_back(result);
  }

  void pass(Unfold& step) { release(step.target); }

  void pass(Convolve& step) {
    step.keeps_sums = places_[step.sums] != kNoTensor;
    place(step.source);
    if (step.adds)
      place(step.sums);
    else
      release(step.sums);
    release(step.finished);
  }

  template <class Other>
  void pass(Other& step) {
    place(step.source);
    release(step.target);
  }

  std::vector<int> results_;  // The channels of each.
  std::vector<int>& tensors_;
  std::vector<Tensor> places_;  // By result.
  std::vector<Tensor> free_;
};

// Each result gets a tensor of its own here. Between blocks, the last step is the Convolve that made or added
// to the trunk.
class ProgramReader {
 public:
  explicit ProgramReader(std::streambuf& bytes) : file_(bytes) {}

  Program read() && {
    read_header();
    const Tensor tip = read_trunk();
    read_heads(tip);
    file_.end();
    const TensorSharer sharer(program_);
    if (std::reduce(program_.tensors.begin(), program_.tensors.end()) > kMostChannelsInAll)
      throw std::runtime_error("its layers have too many different widths");
    return std::move(program_);
  }

 private:
  int version() const { return program_.version; }
  int channels(Tensor tensor) const { return program_.tensors[tensor]; }
  Convolve& last_convolve() { return std::get<Convolve>(program_.steps.back()); }
  Finish read_norm(int count) { return file_.batch_norm(count, version()); }

  int checked(int count) const {
    if (count % kChannelStep != 0 || count > kMostChannels)
      file_.fail(fmt::format("the number of channels must be a multiple of {} up to {}, not {}", kChannelStep,
                             kMostChannels, count));
    return count;
  }

  Tensor new_tensor(int count) {
    program_.tensors.push_back(checked(count));
    return static_cast<Tensor>(program_.tensors.size()) - 1;
  }

  // One filter with the outputs of both.
  Filter join(const Filter& first, const Filter& second) const {
    if (first.side != second.side) file_.fail("filters that share their input must have one size");
    Filter joined{first.side, first.inputs, first.outputs + second.outputs};
    joined.weights.reserve(first.weights.size() + second.weights.size());
    for (std::ptrdiff_t row = 0; row < std::ssize(first.weights) / first.outputs; ++row)
      for (const Filter* part : {&first, &second})
        joined.weights.insert(joined.weights.end(), part->weights.begin() + row * part->outputs,
                              part->weights.begin() + (row + 1) * part->outputs);
    return joined;
  }

  // Adds to `sums` if there are any.
  Tensor convolve(const Filter& filter, Tensor source, Tensor sums = kNoTensor) {
    if (filter.side > 3) file_.fail("only the first filter may be larger than 3x3");
    const bool adds = sums != kNoTensor;
    if (!adds) sums = new_tensor(filter.outputs);
    program_.steps.emplace_back(Convolve{filter.side, filter.outputs, by_output(filter), source, sums, adds});
    return sums;
  }

  Tensor finish_last(Finish finish, bool is_gated = false) {
    Convolve& step = last_convolve();
    step.finish = std::move(finish);
    step.is_gated = is_gated;
    return step.finished = new_tensor(is_gated ? step.outputs / 2 : step.outputs);
  }

  Tensor read_finish() { return finish_last(read_norm(last_convolve().outputs)); }

  template <class Kind>
  Tensor append(Kind step, int target_channels) {
    const Tensor target = step.target = new_tensor(target_channels);
    program_.steps.emplace_back(std::move(step));
    return target;
  }

  void read_header() {
    constexpr int kPlausible = 999;
    int planes = 0;
    int numbers = 0;
    try {
      program_.name = file_.word();
      program_.version = file_.integer("", 0, kPlausible);
      planes = file_.count("");
      numbers = file_.count("");
    } catch (const std::runtime_error&) {
      throw UnknownFormat();
    }
    if (version() < kOldestVersion || version() > kNewestVersion)
      throw std::runtime_error(fmt::format("its model version is {}, and Hayago runs versions {} to {}",
                                           version(), kOldestVersion, kNewestVersion));
    if (planes != Input::kPlanes || numbers != Input::kNumbers)
      throw std::runtime_error(fmt::format("it takes {} planes and {} numbers, where Go has {} and {}",
                                           planes, numbers, Input::kPlanes, Input::kNumbers));
    if (version() >= 13) {
      Multipliers& kept = program_.multipliers;
      float unused = 0;
      for (float* multiplier : {&unused, &kept.score_mean, &kept.score_stdev, &kept.lead, &unused,
                                &kept.value_error, &kept.score_error})
        *multiplier = file_.positive("a multiplier");
    }
    if (version() >= 15) {
      if (file_.integer("the metadata encoder's version", 0, kPlausible) != 0)
        throw std::runtime_error("it is a human-style network, whose metadata encoder Hayago does not run");
      program_.area_assumes_suicide = file_.flag("the flag for pass-alive areas");
      file_.spare_fields(6);
    }
  }

  // Returns the trunk's tip, finished.
  Tensor read_trunk() {
    file_.name();
    const int blocks = file_.integer("the number of blocks", 1, kMostBlocks);
    const int width = checked(file_.count("the number of channels"));
    for (int i = 0; i < 4; ++i) file_.word();  // Widths that the blocks state again.
    const bool has_rms_tip = version() >= 15 && file_.flag("the kind of the last normalisation");
    if (version() >= 15) file_.spare_fields(5);

    Filter stem = file_.convolution(Input::kPlanes, width);
    const Filter numbers = file_.matrix(Input::kNumbers, width);
    const int used = stem.side * stem.side * stem.inputs + numbers.inputs;
    stem.inputs = (used + kUnfoldStep - 1) / kUnfoldStep * kUnfoldStep;
    stem.weights.insert(stem.weights.end(), numbers.weights.begin(), numbers.weights.end());
    stem.weights.resize(static_cast<std::size_t>(stem.inputs) * width);
    const Tensor unfolded = append(Unfold{.side = std::exchange(stem.side, 1)}, stem.inputs);
    const Tensor trunk = convolve(stem, unfolded);

    read_blocks(blocks, trunk, 0);
    if (!has_rms_tip) return read_finish();
    Normalise tip = start_rms_norm(trunk);
    tip.is_over_board = file_.flag("the flag for the whole board");
    file_.integer("the size of a group of channels", 0, 0);
    tip.finish = {file_.floats(width), file_.floats(width), file_.activation(version())};
    return append(std::move(tip), width);
  }

  void read_blocks(int count, Tensor trunk, int depth) {
    if (depth > kDeepestNesting) file_.fail(fmt::format("blocks are nested over {} deep", kDeepestNesting));
    blocks_ += count;
    if (blocks_ > kMostBlocks) file_.fail(fmt::format("it has over {} blocks", kMostBlocks));
    for (int i = 0; i < count; ++i) {
      const std::string kind = file_.word();
      file_.name();
      if (kind == "transformer_attention_block") {
        read_attention(trunk);
      } else if (kind == "transformer_ffn_block") {
        read_feed_forward(trunk);
      } else {
        const Tensor branch = read_branch(kind, depth);
        convolve(file_.convolution(channels(branch), channels(trunk)), branch, trunk);
      }
    }
  }

  // A convolutional block, up to the input of its last convolution.
  Tensor read_branch(const std::string& kind, int depth) {
    const bool nests = kind == "nested_bottleneck_block";
    const bool pools = kind == "gpool_block";
    if (!nests && !pools && kind != "ordinary_block")
      file_.fail(fmt::format("the kind of block {} is unknown", kind));
    const int inner_blocks = nests ? file_.integer("the number of blocks", 1, kMostBlocks) : 0;
    const Tensor input = read_finish();
    Filter filter = file_.convolution(channels(input));
    if (pools) {
      const int kept = filter.outputs;
      Pool pool = read_pool(filter);
      pool.source = convolve(filter, input);
      return append(std::move(pool), kept);
    }
    const Tensor inner = convolve(filter, input);
    if (nests) read_blocks(inner_blocks, inner, depth + 1);
    return read_finish();
  }

  // The filter makes the kept channels, and is given the pooled ones too.
  Pool read_pool(Filter& filter) {
    const int kept = checked(filter.outputs);
    filter = join(filter, file_.convolution(filter.inputs));
    const int pooled = checked(filter.outputs - kept);
    return {.pooled = read_norm(pooled),
            .to_biases = plain_dense(file_.matrix(kPooledParts * pooled, kept)),
            .kept = read_norm(kept)};
  }

  Normalise start_rms_norm(Tensor trunk) {
    file_.name();
    file_.count("the number of channels", channels(trunk));
    return {.source = trunk, .epsilon = file_.positive("epsilon")};
  }

  Tensor read_block_norm(Tensor trunk) {
    Normalise norm = start_rms_norm(trunk);
    norm.finish = plain_finish(file_.floats(channels(trunk)));
    return append(std::move(norm), channels(trunk));
  }

  int read_head_width() {
    const int width = file_.integer("a head's width", Attend::kWidthStep, Attend::kMostWidth);
    if (width % Attend::kWidthStep != 0)
      file_.fail(fmt::format("a head's width must be a multiple of {}, not {}", Attend::kWidthStep, width));
    return width;
  }

  void read_attention(Tensor trunk) {
    Attend attend{.heads = file_.count("the number of heads"),
                  .key_heads = file_.count("the number of key heads"),
                  .key_width = read_head_width(),
                  .value_width = read_head_width()};
    if (attend.heads % attend.key_heads != 0) file_.fail("the key heads must divide the heads");
    const bool rotates = file_.flag("the flag for rotary positions");
    const bool has_learned = file_.flag("the flag for learned positions");
    const int width = channels(trunk);
    const int attended = checked(attend.heads * attend.value_width);

    const Tensor input = read_block_norm(trunk);
    Filter projections = file_.matrix(width, checked(attend.heads * attend.key_width));
    for (const int part : {attend.key_width, attend.value_width})
      projections = join(projections, file_.matrix(width, attend.key_heads * part));
    attend.source = convolve(projections, input);
    const Filter to_trunk = file_.matrix(attended, width);

    attend.frequencies.resize(static_cast<std::size_t>(attend.key_heads) * attend.key_width);
    if (rotates) file_.name();
    if (rotates && has_learned) {
      for (const int extent : {attend.key_heads, attend.key_width / 2, 2})
        file_.count("an extent of the frequencies", extent);
      attend.frequencies = file_.floats(attend.frequencies.size());
    } else if (rotates) {
      attend.frequencies = fixed_frequencies(attend, file_.positive("the base of the frequencies"));
    }
    convolve(to_trunk, append(std::move(attend), attended), trunk);
  }

  void read_feed_forward(Tensor trunk) {
    const int width = file_.count("the number of channels", channels(trunk));
    const int hidden = checked(file_.count("the number of hidden channels"));
    // The file would not say which activation such a block has.
    if (!file_.flag("the flag for SwiGLU")) file_.fail("a feed-forward block must use SwiGLU");
    const Tensor input = read_block_norm(trunk);
    const Filter activated = file_.matrix(width, hidden);
    const Filter both = join(activated, file_.matrix(width, hidden));
    convolve(choose_outputs(both, both.outputs, [&](int i) { return i / 2 + i % 2 * hidden; }), input);
    const Tensor gated =
        finish_last(plain_finish(std::vector<float>(both.outputs, 1), Activation::kSilu), true);
    convolve(file_.matrix(hidden, width), gated, trunk);
  }

  // Of a head's last layer, which looks at one point.
  Filter read_weighing(int inputs, int outputs) {
    Filter filter = file_.convolution(inputs, outputs);
    if (filter.side != 1) file_.fail("a head's last filter must be 1x1");
    return filter;
  }

  Dense read_hidden_layer(int inputs) {
    Filter filter = file_.matrix(inputs);
    return {std::move(filter.weights), file_.biases(filter.outputs), file_.activation(version())};
  }

  // Returns the filter that makes the head's channels.
  Filter read_policy_head(int width) {
    Heads& heads = program_.heads;
    file_.name();
    // Any after the first two predict each move's value.
    int policies = version() == 16 ? 4 : version() >= 12 ? 2 : 1;
    if (version() >= 17) {
      policies = file_.integer("the number of policies", 2, 4);
      file_.spare_fields(3);
    }
    const auto used_policies = [&](const Filter& all) {
      return choose_outputs(all, Heads::kPolicies, [&](int i) { return std::min(i, policies - 1); });
    };
    Filter filter = file_.convolution(width);
    heads.policy = read_pool(filter);
    heads.logits = by_output(used_policies(read_weighing(heads.policy.kept.channels(), policies)));
    int features = kPooledParts * heads.policy.pooled.channels();
    if (version() >= 15) features = heads.to_pass.emplace_back(read_hidden_layer(features)).outputs();
    heads.to_pass.push_back(plain_dense(used_policies(file_.matrix(features, policies))));
    return filter;
  }

  Filter read_value_head(int width) {
    Heads& heads = program_.heads;
    file_.name();
    if (version() >= 17) file_.spare_fields(3);
    Filter filter = file_.convolution(width);
    heads.value = read_norm(checked(filter.outputs));
    const int hidden =
        heads.to_scalars.emplace_back(read_hidden_layer(kPooledParts * filter.outputs)).outputs();

    const Filter outcomes = file_.matrix(hidden, Output::kScoreMean);
    std::vector<float> biases = file_.biases(outcomes.outputs);
    const Filter scores = file_.matrix(hidden, version() >= 9 ? 6 : 4);
    for (const float bias : file_.biases(scores.outputs)) biases.push_back(bias);
    biases.resize(Output::kScalars);
    heads.to_scalars.push_back(
        {choose_outputs(join(outcomes, scores), Output::kScalars, std::identity()).weights, biases});
    heads.ownership = read_weighing(filter.outputs, 1).weights;
    return filter;
  }

  void read_heads(Tensor tip) {
    const Filter policy = read_policy_head(channels(tip));
    program_.heads.policy.source = convolve(join(policy, read_value_head(channels(tip))), tip);
  }

  LayerReader file_;
  Program program_;
  int blocks_ = 0;
};

}  // namespace

Program read_program(std::istream& stream) { return ProgramReader(*stream.rdbuf()).read(); }

}  // namespace hayago::outside
