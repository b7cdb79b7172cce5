#include "engine/go/scoring.hpp"

#include <algorithm>

#include "engine/go/agreed_board.hpp"

namespace hayago {
namespace {

int value_for_black(std::optional<Color> owner) {
  if (!owner) return 0;
  return *owner == Color::kBlack ? 1 : -1;
}

template <typename Predicate>
bool touches(const Board& board, const std::vector<Point>& block, Predicate matches) {
  return std::ranges::any_of(
      block, [&](Point point) { return std::ranges::any_of(board.neighbors(point), matches); });
}

std::optional<Color> area_owner(const Board& board, const std::vector<Point>& block) {
  if (const std::optional<Color> stone = board.at(block.front())) return stone;
  const bool black = touches(board, block, [&](Point point) { return board.at(point) == Color::kBlack; });
  const bool white = touches(board, block, [&](Point point) { return board.at(point) == Color::kWhite; });
  if (black == white) return std::nullopt;
  return black ? Color::kBlack : Color::kWhite;
}

// For a point in a region that filling could not close, as in a record that stops early.
std::optional<Color> likely_owner(const Board& board, const FinalStatus& status, Point point) {
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    const auto is_enemy = [&](Point neighbor) { return board.at(neighbor) == opponent(color); };
    if (status.sphere(color).contains(point) && !touches(board, {point}, is_enemy)) return color;
  }
  return std::nullopt;
}

int territory_difference(const Game& game, const FinalStatus& status) {
  AgreedBoard filled(game.board(), status);
  fill_dame(filled, status, game.to_move());
  const Board& board = filled.living();
  const auto prisoners = [&](Color captor) { return game.prisoners(captor) + filled.prisoners(captor); };
  int lead = prisoners(Color::kBlack) - prisoners(Color::kWhite);
  for (const std::vector<Point>& block : board.blocks()) {
    if (board.at(block.front())) continue;
    // What a seki encloses is no territory, and dead stones there are not taken off.
    if (game.rules().tax != Tax::kNone &&
        touches(board, block, [&](Point point) { return status.seki.contains(point); }))
      continue;
    const std::optional<Color> owner = area_owner(board, block);
    for (const Point point : block) {
      lead += value_for_black(owner ? owner : likely_owner(board, status, point));
      lead -= value_for_black(filled.stones().at(point));
    }
  }
  return lead;
}

}  // namespace

FinalStatus with_ruling(const FinalStatus& status, const Rules& rules) {
  if (rules.counting == Counting::kArea) return {.dead = status.dead, .seki = status.seki};
  const auto ruling = status.japanese_ruling.value_or(FinalStatus::Ruling{status.dead, status.seki});
  return {.dead = ruling.dead, .seki = ruling.seki, .spheres = status.spheres};
}

std::vector<std::vector<Point>> chains_with_status(const Board& board, const FinalStatus& status,
                                                   StoneStatus wanted) {
  std::vector<std::vector<Point>> chains = board.blocks();
  std::erase_if(chains, [&](const std::vector<Point>& block) {
    return !board.at(block.front()) || status.of(block.front()) != wanted;
  });
  return chains;
}

Board without_dead_stones(const Board& board, const FinalStatus& status) {
  Board living(board.size());
  for (const Point point : board.points()) {
    if (!status.dead.contains(point)) living.set(point, board.at(point));
  }
  return living;
}

std::vector<std::optional<Color>> area_owners(const Board& board) {
  std::vector<std::optional<Color>> owners(board.point_count());
  for (const std::vector<Point>& block : board.blocks()) {
    const std::optional<Color> owner = area_owner(board, block);
    for (const Point point : block) owners[point.index(board.size())] = owner;
  }
  return owners;
}

int area_difference(const Board& board) {
  int lead = 0;
  for (const std::optional<Color> owner : area_owners(board)) lead += value_for_black(owner);
  return lead;
}

int tax_difference(const Board& board, const PointSet& seki, const Rules& rules) {
  if (rules.tax == Tax::kNone) return 0;
  const std::vector<std::optional<Color>> owners = area_owners(board);
  Board areas(board.size());
  for (const Point point : board.points()) areas.set(point, owners[point.index(board.size())]);
  int tax = 0;
  for (const std::vector<Point>& group : areas.blocks()) {
    const auto eyes =
        static_cast<int>(std::ranges::count_if(group, [&](Point point) { return !board.at(point); }));
    const bool is_seki = std::ranges::any_of(group, [&](Point point) { return seki.contains(point); });
    const int sign = value_for_black(areas.at(group.front()));
    if (is_seki && rules.counting == Counting::kArea) tax += sign * eyes;
    if (!is_seki && rules.tax == Tax::kAll) tax += sign * std::min(eyes, 2);
  }
  return tax;
}

double white_bonus(const Game& game) {
  return game.komi() + game.rules().handicap_points(game.handicap()) - value_for_black(game.button()) / 2.0;
}

int surplus_of_stones(const Game& game) {
  const auto played = [&](Color color) {
    return game.board().stone_count(color) + game.prisoners(opponent(color));
  };
  return played(Color::kBlack) - played(Color::kWhite);
}

double final_score(const Game& game, const FinalStatus& status) {
  const Rules& rules = game.rules();
  const FinalStatus ruled = with_ruling(status, rules);
  const Board living = without_dead_stones(game.board(), ruled);
  const int points =
      rules.counting == Counting::kArea ? area_difference(living) : territory_difference(game, ruled);
  // If nobody has passed, the player to move would.
  const int button = rules.has_button && !game.button() ? value_for_black(game.to_move()) : 0;
  return points - tax_difference(living, ruled.seki, rules) + button / 2.0 - white_bonus(game);
}

}  // namespace hayago
