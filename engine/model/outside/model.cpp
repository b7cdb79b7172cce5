// A network in KataGo's format as a model. Nothing here is fitted to what such a network says.
#include <bit>

#include "engine/model/outside/encoder.hpp"
#include "engine/model/past.hpp"

namespace hayago {
namespace outside {
namespace {

// How far the search follows the optimistic policy, which favours moves that may do better than expected.
constexpr float kOptimismAtRoot = 0.2F;
constexpr float kOptimismBelowRoot = 1;

// A network whose sums overflow has nothing to say.
float bounded(float value) {
  constexpr float kLargest = 500;
  return std::abs(value) < kLargest ? value : 0;
}

void decode_value(const Output& output, const Multipliers& multipliers, const Question& question,
                  Evaluation& evaluation) {
  const auto scalar = [&](Output::Scalar which) -> double { return bounded(output.scalars[which]); };
  const Rules& rules = question.past->rules();
  const bool may_cycle = rules.ko == KoRule::kSimple || rules.counting == Counting::kTerritory;
  const double win = std::exp(scalar(Output::kWin));
  const double no_result = may_cycle ? std::exp(scalar(Output::kNoResult)) : 0;
  const double all = win + std::exp(scalar(Output::kLoss)) + no_result;
  // The scores are those of games that have a result, and the others count as draws.
  const double ends = 1 - no_result / all;
  const double lead = scalar(Output::kLead) * multipliers.lead;
  const double mean = scalar(Output::kScoreMean) * multipliers.score_mean;
  const double stdev = std::log1p(std::exp(scalar(Output::kScoreStdev))) * multipliers.score_stdev;

  GameTerms goal = question.terms;
  goal.komi += question.extra_komi;
  evaluation.value = {(win + no_result / 2) / all,
                      ends * lead + goal.komi_against(question.start.position.to_move)};
  evaluation.no_result = static_cast<float>(1 - ends);
  evaluation.gain_by_play = static_cast<float>(ends * (mean - lead));
  evaluation.area_stdev = static_cast<float>(std::sqrt(ends * (stdev * stdev + (1 - ends) * mean * mean)));
}

class OutsideBatch final : public ModelBatch {
 public:
  OutsideBatch(std::unique_ptr<Batch> batch, const Encoder& encoder, const Multipliers& multipliers)
      : batch_(std::move(batch)),
        inputs_(batch_->inputs()),
        moves_(inputs_.size()),
        encoder_(encoder),
        multipliers_(multipliers) {}

  void encode(int place, const Question& question) override {
    moves_[place] = encoder_.encode(question, inputs_[place]);
  }
  void submit(BoardSize size, int count) override { batch_->submit(size, count); }
  bool is_done() override { return batch_->is_done(); }
  void wait() override { batch_->wait(); }

  void decode(int place, const Question& question, Evaluation& evaluation) const override {
    const Output& output = batch_->output(place);
    const BoardSize size = question.start.position.size;
    const Symmetry::Strides strides = from_top(question.symmetry).strides(size);
    evaluation.moves = moves_[place];

    const float optimism = question.path.length == 0 ? kOptimismAtRoot : kOptimismBelowRoot;
    const auto logit = [&](int seen) {
      const float plain = output.logits[0][seen];
      return bounded(plain + optimism * (output.logits[1][seen] - plain));
    };
    evaluation.logits.resize(size.points() + 1);
    evaluation.ownership.resize(size.points());
    int index = 0;
    for (Point point; point.row < size.height; ++point.row) {
      for (point.column = 0; point.column < size.width; ++point.column, ++index) {
        const int seen = strides.index(point);
        evaluation.logits[index] = logit(seen);
        // This is tanh, at a third of the library's cost.
        evaluation.ownership[index] = 1 - 2 / (1 + std::exp(2 * bounded(output.ownership[seen])));
      }
    }
    evaluation.logits.back() = logit(size.points());
    decode_value(output, multipliers_, question, evaluation);
  }

 private:
  std::unique_ptr<Batch> batch_;
  std::span<Input> inputs_;
  std::vector<PointSet> moves_;
  const Encoder& encoder_;
  const Multipliers& multipliers_;
};

// On 19x19. See ModelTraits::cost.
double cost_of(const Program& program) {
  constexpr double kProductsOfUnit = 1.36e6;  // For each point.
  constexpr double kPoints = 361;
  double products = 0;
  for (const Step& step : program.steps) {
    if (const auto* convolve = std::get_if<Convolve>(&step))
      products += static_cast<double>(convolve->weights.size());
    if (const auto* attend = std::get_if<Attend>(&step))
      products += kPoints * attend->heads * (attend->key_width + attend->value_width);
  }
  return std::max(products / kProductsOfUnit, 1.0);
}

class OutsideModel final : public Model {
 public:
  explicit OutsideModel(const Program& program)
      : encoder_(program.area_assumes_suicide), multipliers_(program.multipliers), cost_(cost_of(program)) {}

  // KataGo's defaults for play, in win rates, which span half of its utility. It explores less where a node's
  // results agree, by about a fifth in a quiet position.
  ModelTraits traits(const BackendLimits& limits) const override {
    // Playouts get about a twentieth of the device's time, or as many as beside the built-in network.
    constexpr double kPlayoutsInCpuEvaluation = 20;
    constexpr double kPlayoutsForUsualCount = 40;
    const double evaluation = limits.is_cpu || limits.positions_per_second == 0
                                  ? kPlayoutsInCpuEvaluation * cost_
                                  : limits.playouts_per_second / limits.positions_per_second;
    return {.has_value = true,
            .is_outside = true,
            .exploration = 0.4,
            .first_play = 0.1,
            .most_lead_shift = 0.02,
            .playout_scale = std::max(evaluation / kPlayoutsForUsualCount, 1.0),
            .cost = cost_};
  }

  // A batch passes through the layers together, so a small one takes nearly as long as a full one. It leaves
  // early only if the card runs short. Many are pending, since some of their visits never reach the card. A
  // slow card is given less, so that a search stops promptly.
  Batching batching(const BackendLimits& limits, BoardSize size) const override {
    constexpr double kLongestSeconds = 0.1;
    constexpr int kFewestBatches = 8;
    constexpr int kMostBatches = 16;
    constexpr double kLargest = 2048;
    if (limits.is_cpu) return {1, 1};
    constexpr double kTimedPoints = BackendLimits::kTimedSize * BackendLimits::kTimedSize;
    const double filling = std::min(limits.resident_positions * kTimedPoints / size.points(), kLargest);
    const double in_time = kLongestSeconds / std::max(limits.seconds_per_position(size), 1e-9);
    return {static_cast<int>(std::clamp(in_time / kFewestBatches, 1.0, filling)),
            static_cast<int>(std::clamp(in_time, 2.0, kMostBatches * filling))};
  }

  std::unique_ptr<ModelBatch> make_batch(Backend& backend, int max_positions) const override {
    return std::make_unique<OutsideBatch>(backend.make_outside_batch(max_positions), encoder_, multipliers_);
  }

  std::uint64_t key_of_past(const Question& question) const override {
    const Rules& rules = question.past->rules();
    const Standing standing = question.past->after(question.path.moves());
    std::uint64_t key = hash_stones({.black = standing.repetitions, .size = question.start.position.size});
    for (const std::uint64_t part : std::initializer_list<std::uint64_t>{
             std::bit_cast<std::uint64_t>(standing.komi), standing.button_is_free, standing.passes > 0,
             static_cast<std::uint64_t>(rules.ko), static_cast<std::uint64_t>(rules.tax),
             rules.allows_suicide})
      key = mix_into_key(key, part);
    return key;
  }

  // Such a network judges an ordinary fight far better than playouts do, so there they only break ties. Its
  // known blind spot is a capturing race around a large group, which parts the two leads by a few board
  // widths.
  double playout_share(double filled, double disagreement) const override {
    constexpr double kUsual = 0.02;
    constexpr double kPerWidth = 0.1;
    constexpr double kOrdinaryWidths = 1;
    constexpr double kMostWidths = 2;
    return filled * (kUsual + kPerWidth * std::clamp(disagreement - kOrdinaryWidths, 0.0, kMostWidths));
  }

 private:
  Encoder encoder_;
  Multipliers multipliers_;
  double cost_;
};

}  // namespace
}  // namespace outside

std::unique_ptr<Model> make_outside_model(const outside::Program& program) {
  return std::make_unique<outside::OutsideModel>(program);
}

}  // namespace hayago
