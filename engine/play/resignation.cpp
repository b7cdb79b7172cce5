#include "engine/play/resignation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/play/komi.hpp"
#include "engine/play/rank.hpp"

namespace hayago {
namespace {

// As game progress.
constexpr double kEarliestResignation = 0.15;
constexpr double kEarliestHandicapResignation = 0.4;
constexpr double kLastChance = 0.8;

// What White may hope to win back from an opponent who needs the stone.
constexpr double kPointsBehindHandicapStone = 14;
// A rank's swing is for this size. It leaves a game that is closer than the margin to be counted.
constexpr double kSizeOfSwing = 19;
constexpr double kAmateursMargin = 20;

// The win rate needs this many behind it, from one turn or from several in a row.
constexpr std::uint64_t kVisitsToResign = 100;
constexpr std::uint64_t kLeastWorthOfNetwork = 25;  // For a turn, in visits.

// The points that the opponent's mistakes may still bring. The search expects none.
double hope_in_points(const Game& game, Color player, const std::optional<Rank>& rank) {
  const double share_left = std::max(0.0, 1 - game_progress(game) / kLastChance);
  double points = player == Color::kWhite ? share_left * kPointsBehindHandicapStone * game.handicap() : 0;
  if (rank)
    points += (kAmateursMargin + share_left * skill_of(*rank).swing) * game.size().side() / kSizeOfSwing;
  return points;
}

// Dynamic komi that is charged to the player lowers its win rate, but leaves the lead as it is.
double real_win_rate(Color player, const Decision& decision) {
  const SearchReport& report = decision.report;
  const bool is_charged = player == Color::kBlack ? decision.extra_komi > 0 : decision.extra_komi < 0;
  if (!is_charged) return report.win_rate;
  return std::erfc(-report.score_lead / std::max(report.score_stdev, 1.0) / std::numbers::sqrt2) / 2;
}

}  // namespace

bool Resignation::is_due(const Game& game, Color player, const Decision& decision,
                         const MoveOptions& options) {
  Streak& streak = streaks_[static_cast<int>(player)];
  const std::size_t now = game.moves().size();
  if (now < streak.move_number || now > streak.move_number + 2) streak.visits = 0;
  streak.move_number = now;

  const bool is_hopeless = real_win_rate(player, decision) < options.resign_threshold &&
                           -decision.report.score_lead > hope_in_points(game, player, options.rank);
  const std::uint64_t worth = std::max(decision.visits, decision.used_values ? kLeastWorthOfNetwork : 0);
  streak.visits = is_hopeless ? streak.visits + worth : 0;

  const bool gave_handicap = player == Color::kWhite && game.handicap() > 0;
  // A game that has come to passing is counted.
  return streak.visits >= kVisitsToResign && !decision.move.is_pass() &&
         game_progress(game) >= (gave_handicap ? kEarliestHandicapResignation : kEarliestResignation);
}

}  // namespace hayago
