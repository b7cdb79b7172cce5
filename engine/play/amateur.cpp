// What each rank notices on the board, and how it chooses among that.
#include "engine/play/amateur.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/play/endgame.hpp"
#include "engine/search/settings.hpp"
#include "kernels/network/liberties.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

struct Rung {
  Rank rank;
  double attention;
  double temperature;
};

// Between two rungs, attention grows by the same factor with each rank. docs/ranks.md says how they were set.
constexpr std::array kRungs = {
    Rung{kWeakestRank, 0.0038, 0.5}, Rung{Rank::kyu(17), 0.013, 0.5}, Rung{Rank::kyu(14), 0.025, 0.5},
    Rung{Rank::kyu(8), 0.056, 0.5},  Rung{Rank::kyu(5), 0.08, 0.5},   Rung{Rank::kyu(2), 0.125, 0.5},
    Rung{Rank::dan(3), 0.47, 0.38},  Rung{kStrongestRank, 3, 0.14},
};

constexpr double kSwingOfStrongest = 30;
constexpr double kSwingPerRank = 5;

// How many times sooner a move is noticed, less one: beside the opponent's last move or the player's own,
constexpr double kPullOfLastMove = 5;
constexpr double kPullOfOwnMove = 1;
constexpr double kReachOfPull = 3;  // In points.
// if the policy is sure of it,
constexpr double kPullOfCertainty = 4;
// and for each stone that it captures or saves from atari.
constexpr double kPullOfStoneInAtari = 6;
// Everyone has been shown how a game begins. Attention is this much higher on an empty board, and that fades
// over so many stones.
constexpr double kOpeningAttention = 1;
constexpr double kOpeningStones = 3;

// The least share of the best move's policy with which a move makes sense. Lower ones are the network's
// noise.
constexpr double kLeastShare = 0.0002;
// Moves that look absurd unless they are right need more.
constexpr double kLeastShareOnSecondLine = 0.002;
constexpr double kLeastShareOnFirstLine = 0.03;
constexpr double kLeastShareInTerritory = 0.03;
constexpr double kLeastShareOfSelfAtari = 0.3;
constexpr float kTerritoryOwnership = 0.9F;

double nearness(Point point, Move move) {
  if (move.is_pass()) return 0;
  const double distance = std::hypot(point.row - move.point().row, point.column - move.point().column);
  return std::exp(-std::pow(distance / kReachOfPull, 2));
}

class View {
 public:
  View(const Position& position, std::span<const float> ownership)
      : position_(position), ownership_(ownership), liberties_(prepare_start(position)) {
    MoveList list;
    list_moves(prepare_start(position), {}, list);
    for (const MoveFeatures& features : list.moves()) {
      const int saved = features.risk == Risk::kLadder ? 0 : features.rescued;
      stones_at_stake_[features.move.point().index(position.size)] = features.captured + saved;
    }
  }

  double salience(Point point, double prior) const {
    return (1 + kPullOfLastMove * nearness(point, position_.last_move) +
            kPullOfOwnMove * nearness(point, position_.previous_move)) *
           (1 + kPullOfCertainty * prior) *
           (1 + kPullOfStoneInAtari * stones_at_stake_[point.index(position_.size)]);
  }

  double least_share(Point point) const {
    const BoardSize size = position_.size;
    const bool decides_atari = stones_at_stake_[point.index(size)] > 0;
    if (!decides_atari && liberties_.after_move(point, position_.to_move) == 1) return kLeastShareOfSelfAtari;
    if (std::abs(ownership_[point.index(size)]) > kTerritoryOwnership) return kLeastShareInTerritory;
    if (decides_atari) return kLeastShare;
    const int line = point.line(size);
    return line == 1 ? kLeastShareOnFirstLine : line == 2 ? kLeastShareOnSecondLine : kLeastShare;
  }

 private:
  const Position& position_;
  std::span<const float> ownership_;
  LibertyMap liberties_;
  std::array<int, kMaxPoints> stones_at_stake_{};
};

constexpr SearchSettings kNetworkAlone{.prior = PriorSource::kNetwork, .tuning = kPlainNetwork};
constexpr float kPolicyToThinkOfPassing = 0.02F;
// A report lists this many of the policy's moves after the chosen one.
constexpr std::size_t kListedAlternatives = 8;

// With one evaluation, every move has the position's value.
std::vector<Candidate> list_candidates(Move chosen, std::span<const MovePrior> policy,
                                       const SearchReport& report) {
  std::vector<Candidate> candidates;
  for (const auto& [move, prior] : policy) {
    if (move != chosen && candidates.size() >= kListedAlternatives) continue;
    Candidate& candidate =
        *candidates.insert(move == chosen ? candidates.begin() : candidates.end(), report.candidates.front());
    candidate.move = candidate.variation.front() = move;
    candidate.visits = candidate.variation_visits.front() = move == chosen ? 1 : 0;
    candidate.prior = prior;
  }
  return candidates;
}

}  // namespace

Skill skill_of(Rank rank) {
  const auto upper = std::find_if(kRungs.begin() + 1, kRungs.end(),
                                  [&](const Rung& rung) { return rung.rank.level >= rank.level; });
  const Rung& lower = *(upper - 1);
  const double share =
      static_cast<double>(rank.level - lower.rank.level) / (upper->rank.level - lower.rank.level);
  return {.attention = lower.attention * std::pow(upper->attention / lower.attention, share),
          .temperature = std::lerp(lower.temperature, upper->temperature, share),
          .swing = kSwingOfStrongest + kSwingPerRank * (kStrongestRank.level - rank.level)};
}

// Each sensible move is noticed after a random wait. The player looks for a fixed time, or until the first.
Move choose_noticed_move(const Position& position, std::span<const MovePrior> policy,
                         std::span<const float> ownership, const Skill& skill, std::mt19937_64& random) {
  const MovePrior best = policy.front();
  if (best.move.is_pass()) return best.move;

  const View view(position, ownership);
  std::vector<MovePrior> sensible;
  std::vector<double> waits;
  for (const auto& [move, prior] : policy) {
    if (move.is_pass() || prior < view.least_share(move.point()) * best.prior) continue;
    sensible.push_back({move, prior});
    waits.push_back(std::exponential_distribution(view.salience(move.point(), prior))(random));
  }
  const double attention =
      skill.attention +
      kOpeningAttention * std::exp(-(position.black.size() + position.white.size()) / kOpeningStones);
  const double time = std::max(attention, std::ranges::min(waits));
  std::vector<double> weights;
  for (std::size_t i = 0; i < sensible.size(); ++i)
    weights.push_back(waits[i] <= time ? std::pow(sensible[i].prior, 1 / skill.temperature) : 0);
  return sensible[std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random)].move;
}

Amateur::Amateur(std::uint64_t seed)
    : search_(kNetworkAlone, std::make_shared<NodePool>(kMebibyte)), random_(seed) {}

Amateur::Thought Amateur::think(Scheduler& scheduler, SearchRequest request, const Skill& skill) {
  const bool shows_ownership = std::exchange(request.collect_ownership, true);
  request.max_visits = 0;
  search_.reset(random_());
  scheduler.run({&search_, request});

  Thought thought{search_.report(), search_.priors(), looks_open(search_)};
  std::vector<MovePrior>& policy = thought.policy;
  std::ranges::stable_sort(policy, std::greater(), &MovePrior::prior);
  thought.sees_end = !thought.looks_open && std::ranges::any_of(policy, [](MovePrior one) {
    return one.move.is_pass() && one.prior >= kPolicyToThinkOfPassing;
  });
  if (!policy.empty()) {
    const Move move = choose_noticed_move(request.position, policy, thought.report.ownership, skill, random_);
    thought.report.candidates = list_candidates(move, policy, thought.report);
  }
  if (!shows_ownership) thought.report.ownership = thought.report.ownership_stdev = {};
  return thought;
}

}  // namespace hayago
