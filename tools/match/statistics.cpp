#include "tools/match/statistics.hpp"

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/base/wilson.hpp"

namespace hayago::match {
namespace {

constexpr double kEloPerDecade = 400;

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
constexpr int kMaxIterations = 200;
constexpr double kLargestStep = 1;  // Logits. Newton's method overshoots where results are lopsided.
constexpr double kConvergedStep = 1e-9;

// The anchor, and then everyone whom games link to it.
std::vector<int> linked_players(const Crosstable& crosstable, int anchor) {
  std::vector<int> linked = {anchor};
  for (std::size_t next = 0; next < linked.size(); ++next) {
    for (int other = 0; other < std::ssize(crosstable); ++other) {
      const bool have_met = crosstable[linked[next]][other].games() > 0;
      if (have_met && std::ranges::count(linked, other) == 0) linked.push_back(other);
    }
  }
  return linked;
}

Tally softened(Tally tally) {
  if (tally.games() > 0 && std::max(tally.wins, tally.losses) == tally.games()) ++tally.draws;
  return tally;
}

}  // namespace

double elo_from_win_rate(double win_rate) {
  return kEloPerDecade * (std::log10(win_rate) - std::log10(1 - win_rate));
}

double win_rate_from_elo(double elo) { return 1 / (1 + std::pow(10.0, -elo / kEloPerDecade)); }

Estimate estimate_win_rate(const Tally& tally) {
  if (tally.games() == 0) return {0.5, 0, 1};
  const double rate = tally.points() / tally.games();
  const auto [low, high] = wilson_interval(rate, tally.games(), kNormalQuantile95);
  return {rate, low, high};
}

Estimate estimate_elo(const Tally& tally) {
  const Estimate rate = estimate_win_rate(tally);
  return {elo_from_win_rate(rate.value), elo_from_win_rate(rate.low), elo_from_win_rate(rate.high)};
}

double Sprt::log_likelihood_ratio(const Tally& tally) const {
  const double rate0 = win_rate_from_elo(elo0);
  const double rate1 = win_rate_from_elo(elo1);
  return tally.points() * std::log(rate1 / rate0) +
         tally.reversed().points() * std::log((1 - rate1) / (1 - rate0));
}

double Sprt::lower_bound() const { return std::log(beta / (1 - alpha)); }

double Sprt::upper_bound() const { return std::log((1 - beta) / alpha); }

Sprt::Verdict Sprt::verdict(const Tally& tally) const {
  const double ratio = log_likelihood_ratio(tally);
  if (ratio >= upper_bound()) return Verdict::kAcceptElo1;
  return ratio <= lower_bound() ? Verdict::kAcceptElo0 : Verdict::kOpen;
}

std::vector<std::optional<Estimate>> fit_ratings(const Crosstable& crosstable, int anchor) {
  const std::vector<int> players = linked_players(crosstable, anchor);
  const int count = static_cast<int>(players.size());
  Eigen::VectorXd strength = Eigen::VectorXd::Zero(count);
  Eigen::LDLT<Eigen::MatrixXd> solver;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(count);
    Eigen::MatrixXd information = Eigen::MatrixXd::Zero(count, count);
    information(0, 0) = 1;  // With no gradient and no ties to the others, the anchor stays at 0.
    for (int a = 1; a < count; ++a) {
      for (int b = 0; b < count; ++b) {
        const Tally tally = softened(crosstable[players[a]][players[b]]);
        const double expected = win_rate_from_elo(kEloPerLogit * (strength[a] - strength[b]));
        const double variance = tally.games() * expected * (1 - expected);
        gradient[a] += tally.points() - tally.games() * expected;
        information(a, a) += variance;
        if (b > 0) information(a, b) -= variance;
      }
    }
    const Eigen::VectorXd step = solver.compute(information).solve(gradient);
    const double length = step.cwiseAbs().maxCoeff();
    if (length < kConvergedStep) break;
    strength += step * std::min(1.0, kLargestStep / length);
  }

  std::vector<std::optional<Estimate>> ratings(crosstable.size());
  ratings[anchor] = Estimate{};
  for (int a = 1; a < count; ++a) {
    Eigen::VectorXd covariances = Eigen::VectorXd::Unit(count, a);
    covariances = solver.solve(covariances);
    const double elo = kEloPerLogit * strength[a];
    const double radius = kEloPerLogit * kNormalQuantile95 * std::sqrt(covariances[a]);
    ratings[players[a]] = Estimate{elo, elo - radius, elo + radius};
  }
  return ratings;
}

std::string format_tally(const Tally& tally) {
  const std::string decisive = fmt::format("{}-{}", tally.wins, tally.losses);
  return tally.draws == 0 ? decisive : fmt::format("{}-{}", decisive, tally.draws);
}

std::string format_elo(double elo) { return std::round(elo) == 0 ? "0" : fmt::format("{:+.0f}", elo); }

std::string format_elo(const Estimate& elo) {
  return fmt::format("{} ({} to {})", format_elo(elo.value), format_elo(elo.low), format_elo(elo.high));
}

std::string format_win_rate(const Estimate& rate) {
  return fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * rate.value, 100 * rate.low, 100 * rate.high);
}

}  // namespace hayago::match
