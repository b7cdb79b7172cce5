#include "engine/play/komi.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {
namespace {

// What a handicap stone is worth in playouts, which use it less well than a player does.
constexpr double kPointsPerHandicapStone = 8;
// White expects to have caught up by this progress: move 200 on 19x19.
constexpr double kCatchUpProgress = 0.55;
// A leader's charge steers its win rate to this. The step is this many standard deviations of the score for
// each unit of log-odds, and at least a point.
constexpr double kLeadersWinRate = 0.8;
constexpr double kStepInDeviations = 0.15;
constexpr double kHighestWinRate = 0.99;
// A charge never comes this close to the whole lead, and is dropped if the search sees itself losing.
constexpr double kKeptPoints = 2;
constexpr double kLowestWinRateToCharge = 0.5;

double log_odds(double win_rate) { return std::log(win_rate / (1 - win_rate)); }

double next_charge(double charge, const SearchReport& report) {
  if (report.win_rate < kLowestWinRateToCharge) return 0;
  const double excess = log_odds(std::min(report.win_rate, kHighestWinRate)) - log_odds(kLeadersWinRate);
  const double step = std::max(1.0, kStepInDeviations * report.score_stdev);
  return std::max(0.0,
                  std::floor(std::min(std::round(charge + step * excess), report.score_lead - kKeptPoints)));
}

double handicap_allowance(const Game& game) {
  const int handicap = game.handicap();
  if (handicap == 0) return 0;
  const double advantage = std::min<double>(kPointsPerHandicapStone * handicap, game.board().point_count()) -
                           game.komi() - game.rules().handicap_points(handicap);
  const double share_left = std::max(0.0, 1 - game_progress(game) / kCatchUpProgress);
  return std::floor(std::max(0.0, advantage) * share_left);
}

}  // namespace

double game_progress(const Game& game) {
  const Board& start = game.start_board();
  const auto moves = static_cast<double>(std::ssize(game.moves()) + start.stone_count() - game.handicap());
  return std::max(moves, 0.0) / start.point_count();
}

double DynamicKomi::extra(const Game& game, Color player) const {
  const std::optional<double> charge = current_charge(game, player);
  if (player == Color::kBlack) return charge.value_or(handicap_allowance(game));
  return charge > 0 ? -*charge : handicap_allowance(game);
}

void DynamicKomi::update(const Game& game, Color player, double extra, const SearchReport& report) {
  const double points = next_charge(player == Color::kBlack ? extra : -extra, report);
  charges_[static_cast<int>(player)] = {points, game.moves().size(), game.history().back(), game.komi()};
}

// A charge holds for the player's next turn only: not after an undo, a new position or a change of komi.
std::optional<double> DynamicKomi::current_charge(const Game& game, Color player) const {
  const std::optional<Charge>& charge = charges_[static_cast<int>(player)];
  if (!charge || charge->komi != game.komi()) return std::nullopt;
  const std::size_t now = game.moves().size();
  if (now <= charge->move_number || now > charge->move_number + 2) return std::nullopt;
  if (game.history()[charge->move_number] != charge->hash) return std::nullopt;
  return charge->points;
}

}  // namespace hayago
