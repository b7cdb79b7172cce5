// Hayago's own network as a model, with what has been fitted to it.
#include "kernels/network/network.hpp"

#include "engine/base/system.hpp"
#include "engine/model/model.hpp"

namespace hayago {
namespace {

class OwnNetworkBatch final : public ModelBatch {
 public:
  OwnNetworkBatch(std::unique_ptr<NetworkBatch> batch, bool has_value)
      : batch_(std::move(batch)), inputs_(batch_->inputs()), moves_(inputs_.size()), has_value_(has_value) {}

  // The card and other threads have used the batch's memory last, so each call starts to fetch the next
  // place.
  void encode(int place, const Question& question) override {
    if (place + 1 < std::ssize(inputs_)) {
      prefetch_bytes</*kToWrite=*/true>(&inputs_[place + 1], bytes_of_map(question));
      prefetch_bytes</*kToWrite=*/true>(&inputs_[place + 1].scalars, sizeof(NetworkInput::scalars));
      prefetch_bytes</*kToWrite=*/true>(&moves_[place + 1], sizeof(PointSet));
    }
    moves_[place] = encode_input(question.start, question.terms, question.recent_moves, {}, question.symmetry,
                                 inputs_[place])
                        .moves;
  }
  void submit(BoardSize size, int count) override { batch_->submit(size, count_ = count); }
  bool is_done() override { return batch_->is_done(); }
  void wait() override { batch_->wait(); }

  void decode(int place, const Question& question, Evaluation& evaluation) const override {
    const NetworkOutput& output = batch_->output(place);
    const Position& position = question.start.position;
    if (place + 1 < count_) {
      const NetworkOutput& next = batch_->output(place + 1);
      prefetch_bytes(&next.logits, bytes_of_map(question));
      prefetch_bytes(&next.ownership, bytes_of_map(question));
      prefetch_bytes(&next.scalars, sizeof next.scalars);
      prefetch_bytes(&moves_[place + 1], sizeof(PointSet));
    }
    evaluation.moves = moves_[place];
    turn_back(output.logits, question, evaluation.logits);
    evaluation.logits.push_back(has_value_ ? output.pass_logit() : 0);
    silence_overflow(evaluation.logits);
    if (!has_value_) return make_pass_rare(evaluation, position.size);

    GameTerms goal = question.terms;
    goal.komi += question.extra_komi;
    const NetworkValue value = read_value(output, position.size, goal.komi_against(position.to_move));
    evaluation.value = {value.win_rate, value.area_lead};
    evaluation.area_stdev = value.area_stdev;
    turn_back(output.ownership, question, evaluation.ownership);
    silence_overflow(evaluation.ownership);
  }

 private:
  // With a line more, since a map may start anywhere in one.
  static std::size_t bytes_of_map(const Question& question) {
    return sizeof(float) * (question.start.position.size.points() + 16);
  }

  static void turn_back(std::span<const float> seen, const Question& question, std::vector<float>& values) {
    const BoardSize size = question.start.position.size;
    const Symmetry::Strides strides = question.symmetry.strides(size);
    values.resize(size.points());
    const std::ptrdiff_t width = size.width;
    for (int row = 0; row < size.height; ++row) {
      const float* const from = &seen[strides.index({row, 0})];
      float* const to = &values[row * width];
#pragma GCC unroll 4
      for (std::ptrdiff_t column = 0; column < width; ++column) to[column] = from[column * strides.column];
    }
  }

  // A network whose sums overflow has nothing to say.
  static void silence_overflow(std::vector<float>& values) {
    constexpr float kLargest = 1e30F;
    int overflows = 0;
    for (const float value : values) overflows += std::abs(value) < kLargest ? 0 : 1;
    if (overflows > 0) std::ranges::fill(values, 0.0F);
  }

  std::unique_ptr<NetworkBatch> batch_;
  std::span<NetworkInput> inputs_;
  std::vector<PointSet> moves_;
  bool has_value_;
  int count_ = 0;
};

class OwnNetwork final : public Model {
 public:
  explicit OwnNetwork(bool has_value) : has_value_(has_value) {}

  ModelTraits traits(const BackendLimits& limits) const override {
    // The patterns all but solve smaller boards. A policy alone has not been tried below 9x9.
    const int least_side = has_value_ ? 7 : 9;
    // A wide gap in the lead is as often the playouts' mistake as the network's.
    if (has_value_)
      return {.has_value = true,
              .exploration = 0.5,
              .prior_temperature = 1.12,
              .first_play = 0.12,
              .bias_share = 0.4,
              .most_lead_shift = 0.05,
              .least_side = least_side};
    // An evaluation costs a CPU 20 to 30 playouts.
    return {.exploration = 1.5,
            .prior_temperature = 0.7,
            .expand_visits = limits.is_cpu ? 24.0 : 4.0,
            .least_side = least_side};
  }

  // A thread block holds one position, so a batch need only share the cost of a launch. A slow card is given
  // less: a search then stops promptly, and no launch trips a display's watchdog.
  Batching batching(const BackendLimits& limits, BoardSize size) const override {
    constexpr double kLongestSeconds = 0.05;
    constexpr int kBatchesPending = 48;
    constexpr double kFullPoints = 19 * 19;
    const double in_time = kLongestSeconds / std::max(limits.seconds_per_position(size), 1e-9);
    const auto pending = static_cast<int>(std::clamp(in_time, 1.0, 3.0 * limits.resident_positions));
    // A small board's flights are back sooner, and must be larger to pay for their launches.
    const double scale = std::clamp(kFullPoints / size.points(), 1.0, 2.0);
    const auto alone = static_cast<int>(std::clamp(in_time, 1.0, scale * pending));
    return {(alone + kBatchesPending - 1) / kBatchesPending, pending, pending / 3, alone};
  }

  std::unique_ptr<ModelBatch> make_batch(Backend& backend, int max_positions) const override {
    return std::make_unique<OwnNetworkBatch>(backend.make_network_batch(max_positions), has_value_);
  }

  // The network has learnt from hasty games, and a deeper search throws fewer leads away. See
  // docs/strength.md.
  double sharpness(double visits) const override {
    constexpr double kVisitsOfTraining = 12;
    constexpr double kGainPerDoubling = 0.22;
    constexpr double kHighest = 3;
    return has_value_ ? std::min(1 + kGainPerDoubling * std::log2(1 + visits / kVisitsOfTraining), kHighest)
                      : 1;
  }

  // Fitted to the results of its own games by tools/measure/playout_share.py.
  double playout_share(double filled, double disagreement) const override {
    constexpr double kScale = 0.05;
    constexpr double kMostDisagreement = 3;
    return has_value_ ? kScale * filled * (1 + std::min(disagreement, kMostDisagreement)) : 1;
  }

 private:
  bool has_value_;
};

}  // namespace

std::unique_ptr<Model> make_network_model(const Network& network) {
  return std::make_unique<OwnNetwork>(network.value.has_value());
}

}  // namespace hayago
