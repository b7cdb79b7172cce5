#include "tools/train/fit.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"

namespace hayago::train {
namespace {

constexpr std::uint64_t kBatchPositions = 1024;
constexpr float kRate = 0.35F;
constexpr float kDamping = 4;
// Positions from one game are alike, so a visit takes only every so many.
constexpr std::size_t kStride = 7;
// Records on small boards are scarce and short, but they have weights of their own to fit.
constexpr int kSmallBoardRepeats = 10;

std::vector<const Record*> sampling_pool(const std::vector<Record>& games) {
  std::vector<const Record*> pool;
  for (const Record& game : games) {
    if (std::ranges::all_of(game.moves, &Move::is_pass)) continue;
    pool.insert(pool.end(),
                game.start.size.side() <= prior_layout::kLargestSmallBoard ? kSmallBoardRepeats : 1, &game);
  }
  if (pool.empty()) throw std::runtime_error("the files hold no moves to train on");
  return pool;
}

// A pattern's own step counts for less than those of its two groups, which have seen more positions.
constexpr float kOwnPartRate = 0.5F;

}  // namespace

std::vector<float> fit(const Model& model, const std::vector<Record>& games, std::uint64_t positions,
                       const std::function<void(std::uint64_t)>& progress) {
  const std::vector<const Record*> pool = sampling_pool(games);
  Optimizer optimizer(model, std::vector<float>(model.size), kDamping);
  std::vector<float> gradient(model.size);
  std::array<float, kMaxPoints> storage{};
  std::uint64_t used = 0;
  const auto learn = [&](const MoveList& move_list, int chosen) {
    ++used;
    const std::span<float> shares = std::span(storage).first(move_list.move_count);
    model.weigh(optimizer.weights(), move_list, shares);
    if (shares[chosen] == 0) return;
    const float total = std::reduce(shares.begin(), shares.end());
    for (float& share : shares) share /= -total;
    shares[chosen] += 1;
    model.add_gradient(optimizer.weights(), move_list, shares, gradient);
  };

  std::mt19937_64 random;  // NOLINT(cert-msc*): training is meant to repeat.
  while (used < positions) {
    const std::uint64_t end = used + kBatchPositions;
    while (used < end) {
      const Record& game = *pool[random() % pool.size()];
      for_each_example(game, random() % kStride, kStride, learn);
    }
    optimizer.ascend(gradient, kRate * fading(used - kBatchPositions, positions));
    progress(std::min(used, positions));
  }
  return optimizer.weights();
}

Accuracy measure_accuracy(const Model& model, std::span<const float> weights,
                          const std::vector<Record>& games, BoardSize size) {
  Accuracy accuracy;
  std::array<float, kMaxPoints> storage{};
  for (const Record& game : games) {
    if (game.start.size != size) continue;
    for_each_example(game, 0, 1, [&](const MoveList& move_list, int chosen) {
      const std::span<float> move_weights = std::span(storage).first(move_list.move_count);
      model.weigh(weights, move_list, move_weights);
      ++accuracy.positions;
      if (move_weights[chosen] < std::ranges::max(move_weights)) return;
      accuracy.predicted += 1.0 / static_cast<double>(std::ranges::count(move_weights, move_weights[chosen]));
    });
  }
  if (accuracy.positions > 0) accuracy.predicted /= static_cast<double>(accuracy.positions);
  return accuracy;
}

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
