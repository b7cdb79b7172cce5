#include "tools/match/judge.hpp"

#include "engine/life/final_status.hpp"

namespace hayago::match {
namespace {

constexpr int kCurvePlayouts = 64;  // A position. A rough curve, at a small part of what a game costs.

std::vector<std::optional<double>> playout_win_rates(Game game, Backend& backend) {
  const std::unique_ptr<Batch> batch = backend.make_batch(1);
  const double komi = game.komi() + game.rules().handicap_points(game.handicap());
  std::vector<std::optional<double>> rates(game.moves().size());
  for (auto rate = rates.rbegin(); rate != rates.rend(); ++rate, game.undo()) {
    batch->leaves()[0] = {};
    batch->submit(
        {.root = game.position(), .komi = static_cast<float>(komi), .leaf_playouts = kCurvePlayouts}, 1);
    batch->wait();
    *rate = batch->result(0).totals.black_half_wins / (2.0 * kCurvePlayouts);
  }
  return rates;
}

}  // namespace

template <typename Work>
auto Judge::with_fallback(Work work) {
  try {
    return work(*source_.get());
  } catch (const BackendError& error) {
    sampler_.reset();
    if (!source_.fall_back(error)) throw;
  }
  return work(*source_.get());
}

FinalStatus Judge::final_status(const Game& game) {
  if (!game.rules().removes_dead_stones) return {};
  return with_fallback([&](Backend& backend) {
    if (!sampler_) sampler_ = std::make_unique<OwnershipSampler>(backend);
    return under_rules(judge_stones(game.board(), sampler_->sample(game.board(), kJudgingPlayouts)),
                       game.rules());
  });
}

std::vector<std::optional<double>> Judge::win_rates(const Game& game) {
  return with_fallback([&](Backend& backend) { return playout_win_rates(game, backend); });
}

}  // namespace hayago::match
