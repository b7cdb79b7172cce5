#include "engine/go/agreed_board.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace hayago {
namespace {

// Tuned on professional games; docs/rules.md has the method.
constexpr int kReadMoves = 20000;
constexpr int kThreatDistance = 3;
constexpr int kLibertiesOfStandingThreat = 2;
constexpr int kPlentyOfLiberties = 8;
// Dead stones that capture a smaller chain deep inside a territory are still dead.
constexpr std::size_t kSmallestInnerChainToDefend = 8;

constexpr int kWeak = CaptureReader::kMostLiberties;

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

  // Players who have stopped see no points left to make, so denying one comes before making one.
  Option appraise(Color color, Point point) {
    const Effect effect = board_.effect_of(color, point);
    int urgency = reached_by(color, point) + (effect == Effect::kForcesConnection ? kUrgencyOfForcing : 0);
    if (board_.touches(point, opponent(color))) {
      urgency += 1 + reached_by(opponent(color), point) +
                 kUrgencyOfDeniedPoint * enclosed_by(opponent(color), point);
    }
    return {point, effect, urgency, stones_near(point), living().stone_count()};
  }

  std::optional<Point> choose(Color color, Effect worst_effect) {
    const int stones = living().stone_count();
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

AgreedBoard::AgreedBoard(const Board& board, const FinalStatus& status)
    : stones_(board),
      living_(without_dead_stones(board, status)),
      reading_(board),
      owners_(area_owners(living_)),
      reader_(reading_, defended_, kReadMoves) {
  const auto is_on_border = [&](Point stone) {
    return std::ranges::any_of(board.neighbors(stone), [&](Point point) {
      return owners_[point.index(board.size())] != board.at(stone);
    });
  };
  for (const std::vector<Point>& chain : chains_with_status(board, status, StoneStatus::kAlive)) {
    if (chain.size() < kSmallestInnerChainToDefend && std::ranges::none_of(chain, is_on_border)) continue;
    for (const Point stone : chain) defended_.insert(stone);
  }
}

bool AgreedBoard::touches(Point point, Color color) const {
  return std::ranges::any_of(living_.neighbors(point),
                             [&](Point stone) { return living_.at(stone) == color; });
}

AgreedBoard::Effect AgreedBoard::effect_of(Color color, Point point) {
  const Spot spot = ReadingBoard::spot(point);
  if (!try_move(color, spot)) return Effect::kUnplayable;
  Effect effect = Effect::kQuiet;
  Spots own;
  if (reader_.can_capture(spot)) {
    own.add(spot);
  } else {
    own = threatened_near(color, point);
  }
  if (own.size() > 0) {
    const std::optional<Answer> answer = best_answer(color, own);
    effect = Effect::kUnplayable;
    if (answer) effect = answer->is_dame ? Effect::kNeedsDame : Effect::kNeedsConnection;
  } else if (const Spots theirs = threatened_near(opponent(color), point); theirs.size() > 0) {
    const std::optional<Answer> answer = best_answer(opponent(color), theirs);
    effect = Effect::kWinsStones;
    if (answer) effect = answer->is_dame ? Effect::kQuiet : Effect::kForcesConnection;
  }
  reading_.undo();
  return effect;
}

void AgreedBoard::play(Color color, Point point) {
  prisoners_[static_cast<int>(color)] += stones_.play(color, Move(point)).enemy;
  reading_.play(color, ReadingBoard::spot(point));
  living_.set(point, color);
  owners_ = area_owners(living_);
  for (const Point stone : stones_.block(point)) defended_.insert(stone);
}

bool AgreedBoard::answer_threats(Color color, Point move) {
  bool has_moved = false;
  for (Spots threatened; (threatened = threatened_near(color, move)).size() > 0;) {
    if (const std::optional<Answer> answer = best_answer(color, threatened)) {
      play(color, ReadingBoard::point(answer->spot));
      has_moved = true;
    } else {
      given_up_.push_back(*threatened.begin());
    }
  }
  return has_moved;
}

void AgreedBoard::answer_standing_threats(Color color) {
  for (const Point stone : living_.points()) {
    const Spot spot = ReadingBoard::spot(stone);
    if (living_.at(stone) == color &&
        reading_.liberties(spot, kLibertiesOfStandingThreat + 1).size() <= kLibertiesOfStandingThreat &&
        is_threatened(spot)) {
      answer_threats(color, stone);
    }
  }
}

// Plays on the reading board alone, unless that would rescue dead stones or capture living ones.
bool AgreedBoard::try_move(Color color, Spot spot) {
  const auto is_own_dead = [&](Spot stone) {
    const Point point = ReadingBoard::point(stone);
    return reading_.holds(stone, color) && stones_.at(point) == color && !living_.at(point);
  };
  if (std::ranges::any_of(ReadingBoard::around(spot), is_own_dead) || !reading_.play(color, spot))
    return false;
  const auto is_living = [&](Spot stone) { return living_.at(ReadingBoard::point(stone)).has_value(); };
  if (std::ranges::none_of(reading_.captured(), is_living)) return true;
  reading_.undo();
  return false;
}

bool AgreedBoard::is_threatened(Spot stone) {
  const auto is_same_chain = [&](Spot other) {
    return living_.at(ReadingBoard::point(other)) == living_.at(ReadingBoard::point(stone)) &&
           reading_.weak_chains(std::array{other}, kWeak).size() == 1 &&
           reading_.weak_chains(std::array{other, stone}, kWeak).size() == 1;
  };
  return defended_.contains(ReadingBoard::point(stone)) && reader_.can_capture(stone) &&
         std::ranges::none_of(given_up_, is_same_chain);
}

AgreedBoard::Spots AgreedBoard::threatened_near(Color color, Point centre) {
  std::vector<Spot> stones;
  for (int rows = -kThreatDistance; rows <= kThreatDistance; ++rows) {
    const int reach = kThreatDistance - std::abs(rows);
    for (int columns = -reach; columns <= reach; ++columns) {
      const Point point{centre.row + rows, centre.column + columns};
      if (living_.contains(point) && living_.at(point) == color) stones.push_back(ReadingBoard::spot(point));
    }
  }
  Spots threatened;
  for (const Spot stone : reading_.weak_chains(stones, kWeak)) {
    if (is_threatened(stone)) threatened.add(stone);
  }
  return threatened;
}

AgreedBoard::Spots AgreedBoard::possible_answers(Spot stone) {
  const Spots liberties = reading_.liberties(stone, kWeak);
  Spots moves = liberties;
  for (const Spot enemy : reading_.weak_neighbors(stone, kWeak)) {
    for (const Spot liberty : reading_.liberties(enemy, kWeak)) moves.add(liberty);
  }
  reading_.add_empty_neighbors(liberties, moves);
  return moves;
}

// It saves the first chain. The best one saves the most others, then costs no point, then is the most solid.
std::optional<AgreedBoard::Answer> AgreedBoard::best_answer(Color color, const Spots& threatened) {
  const Spot first = *threatened.begin();
  std::optional<Answer> best;
  std::tuple<int, bool, int> best_merit;
  for (const Spot spot : possible_answers(first)) {
    const Point point = ReadingBoard::point(spot);
    if (owners_[point.index(living_.size())] == opponent(color) || !try_move(color, spot)) continue;
    if (!reader_.can_capture(first) && !reader_.can_capture(spot)) {
      const auto others_saved = std::count_if(threatened.begin() + 1, threatened.end(),
                                              [&](Spot other) { return !reader_.can_capture(other); });
      const bool is_dame = is_neutral(point) && touches(point, opponent(color));
      const std::tuple merit{static_cast<int>(others_saved), is_dame,
                             reading_.liberties(first, kPlentyOfLiberties).size()};
      if (!best || merit > best_merit) {
        best = {spot, is_dame};
        best_merit = merit;
      }
    }
    reading_.undo();
  }
  return best;
}

void fill_dame(AgreedBoard& board, const FinalStatus& status, Color to_move) {
  Filler(board, status).run(to_move);
}

}  // namespace hayago
