#include "tools/train/optimizer.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"

namespace hayago::train {
namespace {

// A pattern's own step counts for less than those of its two groups, which have seen more positions.
constexpr float kOwnPartRate = 0.5F;

}  // namespace

Optimizer::Optimizer(const Model& model, std::vector<float> weights, float damping)
    : model_(model), damping_(damping), weights_(std::move(weights)), history_(weights_.size()) {
  const PatternClasses& classes = PatternClasses::instance();
  std::map<std::pair<int, int>, int> numbers;
  const auto number = [&](int kind, const Pattern& pattern) {
    return numbers.try_emplace({kind, classes.of(pattern.code())}, numbers.size()).first->second;
  };
  for (int i = 0; i < classes.count(); ++i) {
    const Pattern& pattern = classes.example(i);
    groups_of_pattern_.push_back(
        {number(0, pattern.without_liberties()), number(1, pattern.without_diagonals())});
  }
  groups_.resize(numbers.size());
}

void Optimizer::ascend(std::span<float> gradient, float rate) {
  const auto step = [&](float& slope, float& history) {
    history += slope * slope;
    return rate * std::exchange(slope, 0.0F) / std::sqrt(history + damping_);
  };
  for (int i = 0; i < kPatternClassCount; ++i) {
    for (const int group : groups_of_pattern_[i]) groups_[group].gradient += gradient[i];
  }
  for (Group& group : groups_) group.step = step(group.gradient, group.history);

  for (int i = 0; i < model_.size; ++i) {
    float change = step(gradient[i], history_[i]);
    if (i < kPatternClassCount) {
      change = change * kOwnPartRate + groups_[groups_of_pattern_[i][0]].step +
               groups_[groups_of_pattern_[i][1]].step;
    }
    weights_[i] = model_.limit(i, weights_[i] + change);
  }
}

}  // namespace hayago::train
