// docs/ranks.md says how these numbers were set.
#include "engine/play/skill.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hayago {
namespace {

struct Rung {
  Rank rank;
  double attention;
  double temperature;
};

// Between two rungs, attention grows by the same factor with each rank.
constexpr std::array kRungs = {
    Rung{kWeakestRank, 0.008, 0.5}, Rung{Rank::kyu(17), 0.019, 0.5}, Rung{Rank::kyu(14), 0.029, 0.5},
    Rung{Rank::kyu(8), 0.064, 0.5}, Rung{Rank::kyu(5), 0.1, 0.5},    Rung{Rank::kyu(2), 0.22, 0.5},
    Rung{Rank::dan(2), 4, 0.1},
};
// For each rank above the last rung.
constexpr std::array kVisitsAboveRungs = {3, 4, 6};
static_assert(kRungs.back().rank.level + std::ssize(kVisitsAboveRungs) == kStrongestRank.level);

constexpr double kSwingOfStrongest = 30;
constexpr double kSwingPerRank = 5;

}  // namespace

Skill skill_of(Rank rank) {
  const double swing = kSwingOfStrongest + kSwingPerRank * (kStrongestRank.level - rank.level);
  if (const int above = rank.level - kRungs.back().rank.level; above > 0)
    return {.visits = kVisitsAboveRungs[above - 1], .swing = swing};

  const auto upper = std::find_if(kRungs.begin() + 1, kRungs.end(),
                                  [&](const Rung& rung) { return rung.rank.level >= rank.level; });
  const Rung& lower = *(upper - 1);
  const double share =
      static_cast<double>(rank.level - lower.rank.level) / (upper->rank.level - lower.rank.level);
  return {.attention = lower.attention * std::pow(upper->attention / lower.attention, share),
          .temperature = std::lerp(lower.temperature, upper->temperature, share),
          .swing = swing};
}

}  // namespace hayago
