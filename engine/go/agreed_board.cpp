// A board on which the players agree what lives.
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

}  // namespace hayago
