// The two move models as functions of their weights, and their fitting to game records.
#include "tools/train/fit.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"
#include "kernels/playout/heavy/prior.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::train {
namespace {

template <class Visit>
void for_each_motive(const Position& position, const MoveFeatures& move, Visit visit) {
  for (std::uint32_t bits = move.tactics; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
  if (position.last_move.is_pass()) return;
  const int step = step_motive(move.move.point().row - position.last_move.point().row,
                               move.move.point().column - position.last_move.point().column);
  if (step != kNoMotive) visit(step);
}

float total_boost(std::span<const float> weights, const Position& position, const MoveFeatures& move) {
  float total = 1;
  for_each_motive(position, move,
                  [&](int motive) { total += std::exp(weights[playout_layout::kBoost + motive]); });
  return total;
}

int acceptance_index(const MoveFeatures& move) {
  return playout_layout::kAcceptance + static_cast<int>(move.risk);
}

void weigh_for_playout(std::span<const float> weights, const MoveList& move_list,
                       std::span<float> move_weights) {
  const PatternClasses& classes = PatternClasses::instance();
  std::ranges::transform(move_list.moves(), move_weights.begin(), [&](const MoveFeatures& move) {
    const int pattern = classes.of(move.pattern);
    if (!classes.is_playable(pattern) || move.risk == Risk::kBlunder) return 0.0F;
    const float acceptance = move.risk == Risk::kNone ? 0 : weights[acceptance_index(move)];
    return std::exp(weights[pattern] + acceptance) * total_boost(weights, move_list.position, move);
  });
}

void add_playout_gradient(std::span<const float> weights, const MoveList& move_list,
                          std::span<const float> coefficients, std::span<float> gradient) {
  const PatternClasses& classes = PatternClasses::instance();
  for (int i = 0; i < move_list.move_count; ++i) {
    const MoveFeatures& move = move_list.storage[i];
    gradient[classes.of(move.pattern)] += coefficients[i];
    if (move.risk != Risk::kNone) gradient[acceptance_index(move)] += coefficients[i];
    for_each_motive(move_list.position, move, [&](int motive) {
      const int index = playout_layout::kBoost + motive;
      gradient[index] +=
          coefficients[i] * std::exp(weights[index]) / total_boost(weights, move_list.position, move);
    });
  }
}

float limit_playout_weight(int index, float weight) {
  const auto within = [&](float least, float most, float one) {
    return std::clamp(weight, std::log(least / one), std::log(most / one));
  };
  if (index < playout_layout::kBoost) return within(1, kMaxPatternWeight, kPatternWeightOne);
  // Professionals neither let a killable eye space stand nor bother to kill one, so their games teach no
  // nakade.
  constexpr float kMinNakadeBoost = 300;
  if (index == playout_layout::kBoost + tactic_motive(Tactic::kNakade, 1)) {
    return within(kMinNakadeBoost * (1 << kBoostShift), kMaxBoost, 1 << kBoostShift);
  }
  constexpr float kBoostRoundedToNothing = 0.5F;
  if (index < playout_layout::kAcceptance) return within(kBoostRoundedToNothing, kMaxBoost, 1 << kBoostShift);
  return within(kMinAcceptance, kAlwaysAccept, kAlwaysAccept);
}

void weigh_for_prior(std::span<const float> weights, const MoveList& move_list,
                     std::span<float> move_weights) {
  const PatternClasses& classes = PatternClasses::instance();
  const PriorFeatures features(move_list.position);
  std::ranges::transform(move_list.moves(), move_weights.begin(), [&](const MoveFeatures& move) {
    const int pattern = classes.of(move.pattern);
    return classes.is_playable(pattern) ? std::exp(features.logit(weights, move, pattern)) : 0.0F;
  });
}

void add_prior_gradient(std::span<const float> /*weights*/, const MoveList& move_list,
                        std::span<const float> coefficients, std::span<float> gradient) {
  const PatternClasses& classes = PatternClasses::instance();
  const PriorFeatures features(move_list.position);
  for (int i = 0; i < move_list.move_count; ++i) {
    gradient[classes.of(move_list.storage[i].pattern)] += coefficients[i];
    features.for_each(move_list.storage[i], [&](int index) { gradient[index] += coefficients[i]; });
  }
}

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

const Model kPlayoutModel{playout_layout::kSize, weigh_for_playout, add_playout_gradient,
                          limit_playout_weight};
const Model kPriorModel{prior_layout::kSize, weigh_for_prior, add_prior_gradient,
                        [](int /*index*/, float weight) { return weight; }};

Record to_record(const Game& game) {
  Record record{.start = game.start_board().position(game.start_color())};
  Color to_move = game.start_color();
  Board board = game.start_board();
  for (const PlayedMove& played : game.moves()) {
    if (played.color != to_move) board.play(to_move, record.moves.emplace_back(Move::pass()));
    // Playouts cannot follow a suicide or a retaken ko, but the moves before one are worth learning.
    if (board.check(played.color, played.move) != Legality::kLegal) break;
    board.play(played.color, played.move);
    record.moves.push_back(played.move);
    to_move = opponent(played.color);
  }
  return record;
}

Corpus read_corpus(const std::vector<std::string>& files, const std::function<void(std::string_view)>& warn) {
  Corpus corpus;
  std::size_t games = 0;
  const auto keep = [&](const SgfGame& sgf) {
    (++games % selfplay::kHeldOutEvery == 0 ? corpus.held_out : corpus.training)
        .push_back(to_record(sgf.game));
  };
  corpus.skipped = selfplay::read_games(files, {}, keep, warn);
  return corpus;
}

std::uint64_t export_corpus(const Corpus& corpus, int threads,
                            const std::function<void(std::string_view)>& write) {
  selfplay::ExampleWriter writer({.threads = threads}, write, {});
  for (const bool held_out : {false, true}) {
    for (const Record& record : held_out ? corpus.held_out : corpus.training) {
      selfplay::Record game{.start = record.start, .is_held_out = held_out};
      for (const Move move : record.moves)
        game.plies.push_back({.move = move, .is_example = !move.is_pass(), .policy = {{move, 1}}});
      writer.add([game = std::move(game)] { return game; });
    }
  }
  return writer.flush();
}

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
