#include "tools/match/statistics.hpp"

#include <cmath>

#include "engine/base/wilson.hpp"

namespace hayago::match {
namespace {

constexpr double kEloPerDecade = 400;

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

}  // namespace hayago::match
