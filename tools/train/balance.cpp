
#include <cmath>
#include <random>

#include "engine/go/sgf/sgf.hpp"
#include "engine/play/request.hpp"
#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"
#include "tools/match/store.hpp"
#include "tools/train/fit.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::train {
namespace {

constexpr std::uint64_t kBalanceBatchPositions = 8192;
constexpr float kBalanceDamping = 1;
// A position's target is its search's win rate, blended with the next one's target, as in TD(lambda). Later
// searches have seen through what this one's playouts got wrong.
constexpr double kLambda = 0.9;

// Leaves out the random opening, which has no win rates.
void add_samples(Game game, const match::GameRecord& result, std::vector<BalanceSample>& samples) {
  if (game.moves().size() != result.win_rates.size()) return;
  double target = result.black_points();
  while (game.undo()) {
    const std::optional<double> win_rate = result.win_rates[game.moves().size()];
    if (!win_rate) continue;
    target = kLambda * target + (1 - kLambda) * *win_rate;
    samples.push_back({prepare_start(game.position()), static_cast<float>(area_komi(game, game.to_move())),
                       static_cast<float>(target)});
  }
}

std::vector<float> to_gradient(const std::vector<float>& sums) {
  const PatternClasses& classes = PatternClasses::instance();
  std::vector<float> gradient(playout_layout::kSize);
  for (std::uint32_t code = 0; code < kPatternCodes; ++code) {
    if (sums[code] != 0) gradient[classes.of(code)] += sums[code];
  }
  std::copy_n(&sums[balance_sums::kMotive], kMotives, &gradient[playout_layout::kBoost]);
  return gradient;
}

struct SplittingBalancer final : Balancer {
  std::vector<float> sum(const PatternTables& tables, std::span<const BalanceSample> samples,
                         std::uint64_t seed) override {
    std::vector<float> sums(balance_sums::kSize);
    for (std::size_t first = 0; first < samples.size(); first += most_samples) {
      const auto part = samples.subspan(first, std::min(most_samples, samples.size() - first));
      std::ranges::transform(sums, inner->sum(tables, part, seed + first), sums.begin(), std::plus());
    }
    return sums;
  }

  std::unique_ptr<Balancer> inner;
  std::size_t most_samples = 1;
};

}  // namespace

std::unique_ptr<Balancer> in_short_launches(std::unique_ptr<Balancer> balancer, const BackendLimits& limits) {
  constexpr double kLongestSeconds = 0.1;  // On 19x19. A watchdog allows 2 s.
  auto splitter = std::make_unique<SplittingBalancer>();
  splitter->inner = std::move(balancer);
  splitter->most_samples +=
      static_cast<std::size_t>(kLongestSeconds * limits.playouts_per_second / (2 * kBalancePlayouts));
  return splitter;
}

BalanceSet read_matches(const std::vector<std::string>& folders) {
  BalanceSet set;
  std::size_t games = 0;
  for (const std::filesystem::path folder : folders) {
    for (const match::GameRecord& result : match::read_records(folder, match::read_match(folder).settings)) {
      if (match::is_forfeit(result.ending) || result.ending == match::Ending::kNoResult) continue;
      add_samples(read_sgf(read_sgf_file(folder / match::sgf_path(result.number))).game, result,
                  ++games % selfplay::kHeldOutEvery == 0 ? set.held_out : set.training);
    }
  }
  if (set.training.empty()) throw std::runtime_error("the matches hold no searched positions");
  return set;
}

Weights balance(Balancer& balancer, Weights weights, std::span<const BalanceSample> samples,
                const BalancePlan& plan, const std::function<void(std::uint64_t, const Weights&)>& progress) {
  Optimizer optimizer(kPlayoutModel, weights.playout, kBalanceDamping);
  std::mt19937_64 random;  // NOLINT(cert-msc*): training is meant to repeat.
  std::vector<BalanceSample> batch;
  for (std::uint64_t used = 0; used < plan.positions; used += batch.size()) {
    batch.resize(std::min(kBalanceBatchPositions, plan.positions - used));
    for (BalanceSample& sample : batch) sample = samples[random() % samples.size()];
    std::vector<float> gradient =
        to_gradient(balancer.sum(CompiledPatterns(weights).tables(), batch, random()));
    optimizer.ascend(gradient, plan.rate * fading(used, plan.positions));
    weights.playout = optimizer.weights();
    progress(used + batch.size(), weights);
  }
  return weights;
}

double balance_error(Balancer& balancer, const Weights& weights, std::span<const BalanceSample> samples) {
  const float sum = balancer.sum(CompiledPatterns(weights).tables(), samples, 0)[balance_sums::kSquaredError];
  return std::sqrt(std::max(sum / static_cast<double>(samples.size()), 0.0));
}

}  // namespace hayago::train
