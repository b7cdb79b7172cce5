// Finishes a game as players do before they count territory.
#include "engine/go/dame_filling.hpp"

#include <algorithm>
#include <cstdlib>

namespace hayago {
namespace {

using Effect = AgreedBoard::Effect;

// What makes one neutral point more urgent than another, in points of border that it gains. Tuned on
// professional games; docs/rules.md has the method.
constexpr int kUrgencyOfForcing = 4;
constexpr int kUrgencyOfDeniedPoint = 4;
// A move makes what is known of the points this near out of date.
constexpr int kStaleDistance = 3;

class Filler {
 public:
  Filler(AgreedBoard& board, const FinalStatus& status) : board_(board), status_(status) {
    for (const Point point : living().points()) {
      if (!board.is_neutral(point) ||
          (touches_seki(point, Color::kBlack) && touches_seki(point, Color::kWhite))) {
        continue;
      }
      const bool is_between = board.touches(point, Color::kBlack) && board.touches(point, Color::kWhite);
      for (const Color color : {Color::kBlack, Color::kWhite}) {
        // Nobody pushes through an open border into what the other can hold.
        if (is_between || !status.sphere(opponent(color)).contains(point)) options(color).push_back({point});
      }
    }
  }

  void run(Color mover) {
    board_.answer_standing_threats(mover);
    board_.answer_standing_threats(opponent(mover));
    // Only when both have passed does either fill a point that needs a second move.
    for (int passes = 0; passes < 4; mover = opponent(mover)) {
      const std::optional<Point> dame = choose(mover, passes < 2 ? Effect::kQuiet : Effect::kWinsStones);
      passes = dame ? 0 : passes + 1;
      if (!dame) continue;
      board_.play(mover, *dame);
      board_.answer_threats(mover, *dame);
      if (board_.answer_threats(opponent(mover), *dame)) mover = opponent(mover);
    }
  }

 private:
  // Reading is dear, so an option keeps its appraisal until a stone lands nearby or it is about to be played.
  struct Option {
    Point point;
    Effect effect = Effect::kQuiet;
    int urgency = 0;
    int stones_nearby = -1;    // At the time of the appraisal,
    int stones_on_board = -1;  // as is this.

    auto rank() const { return std::pair(-static_cast<int>(std::max(effect, Effect::kQuiet)), urgency); }
  };

  const Board& living() const { return board_.living(); }
  std::vector<Option>& options(Color color) { return options_[static_cast<int>(color)]; }

  bool touches_seki(Point point, Color color) const {
    return std::ranges::any_of(living().neighbors(point), [&](Point stone) {
      return living().at(stone) == color && status_.seki.contains(stone);
    });
  }

  // It extends a living chain towards the opponent, and is not well inside what `color` can hold anyway.
  bool is_worth_filling(Color color, Point point) const {
    if (!board_.is_neutral(point) || board_.stones().at(point) || !board_.touches(point, color)) return false;
    if (board_.touches(point, opponent(color))) return true;
    const Neighbors around = living().neighbors(point);
    const auto is_held = [&](Point each) { return status_.sphere(color).contains(each); };
    if (is_held(point) && std::ranges::all_of(around, is_held)) return false;
    return std::ranges::any_of(around, [&](Point next) {
      return !living().at(next) && (board_.touches(next, opponent(color)) || !board_.touches(next, color));
    });
  }

  // The territory that a stone of `color` would close off.
  int enclosed_by(Color color, Point stone) const {
    int enclosed = 0;
    for (const Point start : living().neighbors(stone)) {
      if (living().at(start)) continue;
      std::vector<Point> region{start};
      PointSet seen;
      seen.insert(stone);
      seen.insert(start);
      std::size_t next = 0;
      for (; next < region.size() && !board_.touches(region[next], opponent(color)); ++next) {
        for (const Point point : living().neighbors(region[next])) {
          if (!living().at(point) && !seen.contains(point)) region.push_back(point);
          seen.insert(point);
        }
      }
      if (next == region.size()) enclosed += static_cast<int>(next);
    }
    return enclosed;
  }

  // The empty points that a stone of `color` would be its first to touch.
  int reached_by(Color color, Point stone) const {
    return static_cast<int>(std::ranges::count_if(living().neighbors(stone), [&](Point point) {
      return !living().at(point) && !board_.touches(point, color);
    }));
  }

  int stones_near(Point centre) const {
    int stones = 0;
    for (int rows = -kStaleDistance; rows <= kStaleDistance; ++rows) {
      const int reach = kStaleDistance - std::abs(rows);
      for (int columns = -reach; columns <= reach; ++columns) {
        const Point point{centre.row + rows, centre.column + columns};
        if (living().contains(point) && living().at(point)) ++stones;
      }
    }
    return stones;
  }

  int stones_on_board() const {
    return living().stone_count(Color::kBlack) + living().stone_count(Color::kWhite);
  }

  // Players who have stopped see no points left to make, so denying one comes before making one.
  Option appraise(Color color, Point point) {
    const Effect effect = board_.effect_of(color, point);
    int urgency = reached_by(color, point) + (effect == Effect::kForcesConnection ? kUrgencyOfForcing : 0);
    if (board_.touches(point, opponent(color))) {
      urgency += 1 + reached_by(opponent(color), point) +
                 kUrgencyOfDeniedPoint * enclosed_by(opponent(color), point);
    }
    return {point, effect, urgency, stones_near(point), stones_on_board()};
  }

  std::optional<Point> choose(Color color, Effect worst_effect) {
    const int stones = stones_on_board();
    std::vector<Option*> open;
    for (Option& option : options(color)) {
      if (!is_worth_filling(color, option.point)) continue;
      const bool is_last_look = worst_effect != Effect::kQuiet && option.stones_on_board != stones;
      if (is_last_look || option.stones_nearby != stones_near(option.point))
        option = appraise(color, option.point);
      open.push_back(&option);
    }
    if (open.empty()) return std::nullopt;
    for (;;) {
      Option& best = *std::ranges::max(open, {}, &Option::rank);
      if (best.stones_on_board == stones) {
        return best.effect <= worst_effect ? std::optional(best.point) : std::nullopt;
      }
      best = appraise(color, best.point);
    }
  }

  AgreedBoard& board_;
  const FinalStatus& status_;
  std::array<std::vector<Option>, 2> options_;
};

}  // namespace

void fill_dame(AgreedBoard& board, const FinalStatus& status, Color to_move) {
  Filler(board, status).run(to_move);
}

}  // namespace hayago
