#include "engine/analysis/candidates.hpp"

#include "engine/statistics/wilson.hpp"

namespace hayago {
namespace {

constexpr std::uint64_t kMinPlayouts = 16;
constexpr double kMinShareOfBest = 0.002;  // Of its playouts.
// A move that beats the best one's win rate by this margin needs this share of its playouts to be believed.
constexpr double kLuckyMargin = 0.01;
constexpr double kLuckyShareOfBest = 0.25;
constexpr double kConfidenceSigmas = 1.96;

bool is_reliable(const Candidate& candidate, const Candidate& best) {
  const double share = static_cast<double>(candidate.playouts) / static_cast<double>(best.playouts);
  if (candidate.playouts < kMinPlayouts || share < kMinShareOfBest) return false;
  return candidate.win_rate <= best.win_rate + kLuckyMargin || share >= kLuckyShareOfBest;
}

}  // namespace

std::vector<Candidate> reliable_candidates(const SearchReport& report, MoveCount count) {
  std::vector<Candidate> shown;
  for (const Candidate& candidate : report.candidates) {
    if (shown.size() == count.max) break;
    if (shown.empty() || shown.size() < count.min || is_reliable(candidate, shown.front())) {
      shown.push_back(candidate);
    }
  }
  return shown;
}

double lower_confidence_bound(const Candidate& candidate, const SearchReport& report) {
  const double leaves = std::max(static_cast<double>(candidate.playouts) / report.leaf_playouts, 1.0);
  return wilson_interval(std::clamp(candidate.win_rate, 0.0, 1.0), leaves, kConfidenceSigmas).low;
}

}  // namespace hayago
