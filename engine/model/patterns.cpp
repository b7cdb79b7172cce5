// The playouts' patterns, as a model without a value. The thread that decodes a position works it out.
#include <limits>

#include "engine/model/model.hpp"
#include "kernels/network/policy.hpp"
#include "kernels/playout/heavy/prior.hpp"

namespace hayago {
namespace {

// Keeps the sums finite with any weights file.
constexpr float kMaxPatternLogit = 30;

class PatternBatch final : public ModelBatch {
 public:
  explicit PatternBatch(const Weights& weights) : weights_(weights) {}

  void encode(int /*place*/, const Question& /*question*/) override {}
  void submit(BoardSize /*size*/, int /*count*/) override {}
  bool is_done() override { return true; }
  void wait() override {}

  void decode(int /*place*/, const Question& question, Evaluation& evaluation) const override {
    MoveList list;
    list_moves(question.start, {}, list);
    const Position& position = list.position;
    const PriorFeatures features(position);
    const PatternClasses& classes = PatternClasses::instance();
    evaluation.moves = {};
    evaluation.logits.assign(position.size.points() + 1, -kMaxPatternLogit);
    for (const MoveFeatures& move : list.moves()) {
      const int pattern = classes.of(move.pattern);
      const bool is_plain = move.laddered == 0 && classes.is_playable(pattern);
      if (!is_plain && !is_worth_searching(move, position)) continue;
      const float logit = features.logit(weights_.prior, move, pattern);
      evaluation.moves.insert(move.move.point());
      evaluation.logits[move.move.point().index(position.size)] =
          std::clamp(logit, -kMaxPatternLogit, kMaxPatternLogit);
    }
    make_pass_rare(evaluation, position.size);
  }

 private:
  const Weights& weights_;
};

class PatternModel final : public Model {
 public:
  explicit PatternModel(std::shared_ptr<const Weights> weights) : weights_(std::move(weights)) {}

  ModelTraits traits(const BackendLimits& /*limits*/) const override {
    return {.exploration = 0.45, .expand_visits = 4};
  }
  Batching batching(const BackendLimits& /*limits*/, BoardSize /*size*/) const override { return {}; }
  std::unique_ptr<ModelBatch> make_batch(Backend& /*backend*/, int /*max_positions*/) const override {
    return std::make_unique<PatternBatch>(*weights_);
  }

 private:
  std::shared_ptr<const Weights> weights_;
};

}  // namespace

void make_pass_rare(Evaluation& evaluation, BoardSize size) {
  constexpr float kShareOfAverage = 0.05F;
  Odds odds;
  evaluation.logits.back() = std::numeric_limits<float>::lowest();
  find_odds(evaluation.logits, evaluation.moves, size, 1, odds);
  evaluation.logits.back() =
      odds.moves == 0
          ? 0
          : odds.highest_logit + std::log(kShareOfAverage * odds.sum / static_cast<float>(odds.moves + 1));
}

std::unique_ptr<Model> make_pattern_model(std::shared_ptr<const Weights> weights) {
  return std::make_unique<PatternModel>(std::move(weights));
}

}  // namespace hayago
