#include "engine/life/estimator.hpp"

#include <algorithm>
#include <utility>

namespace hayago {
namespace {

// The share of playouts in which a living chain, or a territory on average, must stay with its owner.
constexpr double kSecureShare = 0.67;
constexpr std::size_t kLargestOneSidedDame = 2;
constexpr std::size_t kLargestSekiSpace = 8;
constexpr int kSmallestOpenSpace = 5;  // In points that touch no stone.

bool touches_stone(const Board& board, Point point) {
  return std::ranges::any_of(board.neighbors(point),
                             [&](Point neighbor) { return board.at(neighbor).has_value(); });
}

// A chain in seki, or one of its eyes or shared liberties.
bool is_in_seki(const Board& board, const FinalStatus& status, const std::vector<Point>& block) {
  const auto is_seki_stone = [&](Point point) { return status.seki.contains(point); };
  if (board.at(block.front())) return is_seki_stone(block.front());
  return block.size() <= kLargestSekiSpace && std::ranges::any_of(block, [&](Point point) {
           return std::ranges::any_of(board.neighbors(point), is_seki_stone);
         });
}

// Dame lie between the walls and go to whoever fills them. A region that reaches further, or that mostly
// falls to one side, is a territory with a hole in its border.
bool is_dame(const Board& living, const Ownership& ownership, const std::vector<Point>& region) {
  if (!std::ranges::all_of(region, [&](Point point) { return touches_stone(living, point); })) return false;
  return region.size() <= kLargestOneSidedDame ||
         (ownership.mean_share(Color::kBlack, region) < kSecureShare &&
          ownership.mean_share(Color::kWhite, region) < kSecureShare);
}

}  // namespace

Settlement read_settlement(const Board& board, const Ownership& ownership) {
  Settlement settlement{.status = judge_stones(board, ownership), .is_settled = true};
  const Board living = without_dead_stones(board, settlement.status);
  const std::vector<std::optional<Color>> owners = area_owners(living);
  for (const std::vector<Point>& block : living.blocks()) {
    const bool in_seki = is_in_seki(living, settlement.status, block);
    if (const std::optional<Color> owner = owners[block.front().index(board.size())]) {
      // Single stones that can be taken in a ko or as the dame are filled do not keep a game going.
      const bool is_lone_stone = block.size() == 1 && living.at(block.front());
      const bool is_secure = 1 - ownership.mean_share(opponent(*owner), block) >= kSecureShare;
      if (!is_secure && !is_lone_stone && !in_seki) settlement.is_settled = false;
      continue;
    }
    if (in_seki) continue;
    if (!is_dame(living, ownership, block)) settlement.is_settled = false;
    std::ranges::copy_if(block, std::back_inserter(settlement.open_points),
                         [&](Point point) { return !board.at(point); });
  }
  const auto is_anyones = [&](Point point) {
    return !board.at(point) && !touches_stone(board, point) &&
           std::max(ownership.share(Color::kBlack, point), ownership.share(Color::kWhite, point)) <
               kSecureShare;
  };
  settlement.is_open =
      !settlement.is_settled && std::ranges::count_if(board.points(), is_anyones) >= kSmallestOpenSpace;
  return settlement;
}

Settlement StatusEstimator::glance(const Board& board, int playouts) {
  for (;;) {
    if (auto settlement = try_look(board, playouts)) return *std::move(settlement);
  }
}

const Settlement& StatusEstimator::study(const Board& board) {
  while (!try_study(board)) continue;
  return settlement_;
}

FinalStatus StatusEstimator::final_status(const Game& game) {
  return under_rules(study(game.board()).status, game.rules());
}

bool StatusEstimator::try_study(const Board& board) {
  if (studied_board_ == board) return true;
  std::optional<Settlement> settlement = try_look(board, kJudgingPlayouts);
  if (!settlement) return false;
  settlement_ = *std::move(settlement);
  studied_board_ = board;
  return true;
}

std::optional<Settlement> StatusEstimator::try_look(const Board& board, int playouts) {
  const std::optional<Ownership> ownership = sample_ownership(*evaluator_, board, playouts);
  return ownership ? std::optional(read_settlement(board, *ownership)) : std::nullopt;
}

}  // namespace hayago
