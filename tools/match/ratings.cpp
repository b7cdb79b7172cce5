#include "tools/match/ratings.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hayago::match {
namespace {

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

}  // namespace hayago::match
