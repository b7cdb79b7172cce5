#include "engine/play/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "engine/base/wilson.hpp"

namespace hayago {
namespace {

constexpr std::uint64_t kMinVisits = 16;
constexpr double kMinShareOfBest = 0.002;  // Of its visits.
// A move that beats the best one's win rate by this margin needs this share of its visits to be believed.
constexpr double kLuckyMargin = 0.01;
constexpr double kLuckyShareOfBest = 0.25;
constexpr double kConfidenceSigmas = 1.96;

bool is_reliable(const Candidate& candidate, const Candidate& best) {
  const double share = static_cast<double>(candidate.visits) / static_cast<double>(best.visits);
  if (candidate.visits < kMinVisits || share < kMinShareOfBest) return false;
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

double tempered_lead(const Candidate& candidate, const SearchReport& report) {
  const Candidate& best = report.candidates.front();
  if (candidate.score_lead <= best.score_lead) return candidate.score_lead;
  return std::lerp(best.score_lead, candidate.score_lead,
                   std::min(static_cast<double>(candidate.visits) / static_cast<double>(best.visits), 1.0));
}

double lower_confidence_bound(const Candidate& candidate, const SearchReport& report) {
  const double visits = std::max(static_cast<double>(candidate.visits), 1.0);
  return wilson_interval(report.calibrated(candidate.win_rate), visits, kConfidenceSigmas).low;
}

MoveBan ban_all_but(const MoveBan& allowed, BoardSize size) {
  MoveBan ban{allowed.color, {Move::pass()}, allowed.depth};
  for (int index = 0; index < size.points(); ++index) ban.moves.emplace_back(Point::from_index(index, size));
  std::erase_if(ban.moves, [&](Move move) { return std::ranges::count(allowed.moves, move) > 0; });
  return ban;
}

std::vector<float> raw_policy(const Evaluation& evaluation, const Game& game) {
  const std::vector<float>& logits = evaluation.logits;
  std::vector<float> policy(logits.size());
  std::vector<int> rated{game.size().points()};
  for (const Point point : game.board().points()) {
    const Move move(point);
    if (game.check(game.to_move(), move) != Legality::kLegal ||
        game.forbids_repetition(game.to_move(), move)) {
      policy[point.index(game.size())] = -1;
    } else {
      rated.push_back(point.index(game.size()));
    }
  }
  const float highest = logits[std::ranges::max(rated, {}, [&](int index) { return logits[index]; })];
  float sum = 0;
  for (const int index : rated) sum += policy[index] = std::exp(logits[index] - highest);
  for (const int index : rated) policy[index] /= sum;
  return policy;
}

std::vector<float> from_top_left(std::span<const float> by_index, BoardSize size) {
  std::vector<float> values;
  for (int row = size.height - 1; row >= 0; --row)
    std::ranges::copy(by_index.subspan(Point{row, 0}.index(size), size.width), std::back_inserter(values));
  return values;
}

}  // namespace hayago
