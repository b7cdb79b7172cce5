// Why a move was bad, as far as the searches before and after it show; and which mistakes are one fight.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/go/notation.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

// Of a chain's ownership. They were chosen on other games than those that measure the claims.
constexpr double kHeld = 0.5;  // By the player, before the move.
constexpr double kLost = -0.5;
constexpr double kShaken = 0.5;  // A fall.
constexpr int kNear = 3;
constexpr int kFar = 6;
constexpr int kLongestLull = 20;  // In moves, between two mistakes of a fight.

int distance(Move a, Move b) {
  if (a.is_pass() || b.is_pass()) return kMaxPoints;
  return std::max(std::abs(a.point().row - b.point().row), std::abs(a.point().column - b.point().column));
}

double share_of(Color color, const std::vector<Point>& chain, const Assessment& position, BoardSize size) {
  double sum = 0;
  for (const Point point : chain)
    sum += position.ownership[(size.height - 1 - point.row) * size.width + point.column];
  return (color == Color::kBlack ? sum : -sum) / static_cast<double>(chain.size());
}

// Whether the answer stands between that chain and another of its colour.
bool cuts(Move answer, const std::vector<Point>& chain, const Board& board) {
  if (answer.is_pass()) return false;
  bool touches = false;
  bool touches_friend = false;
  for (const Point next : board.neighbors(answer.point())) {
    if (board.at(next) == board.at(chain.front()))
      (std::ranges::count(chain, next) > 0 ? touches : touches_friend) = true;
  }
  return touches && touches_friend;
}

bool is_same_fight(const Verdict& earlier, const Verdict& later) {
  if (earlier.best == later.best && !later.best.is_pass()) return true;
  if (later.number - earlier.number > kLongestLull) return false;
  return distance(earlier.best, later.best) <= 1 ||
         std::ranges::find_first_of(earlier.stones, later.stones) != earlier.stones.end();
}

}  // namespace

void find_reason(Verdict& move, const Assessment& before, const Assessment& after) {
  const Board& board = move.board;
  const Color color = move.played.color;
  const Move answer = after.best().line.front();
  Board next = board;
  next.play(color, move.played.move);
  std::array<std::vector<Point>, kReasonNames.size()> found;
  for (const std::vector<Point>& chain : board.blocks()) {
    const std::optional<Color> owner = board.at(chain.front());
    if (!owner) continue;
    const double held = share_of(color, chain, before, board.size());
    const double left = share_of(color, chain, after, board.size());
    Reason reason = Reason::kNone;
    if (held >= kHeld && left <= kLost) {
      reason = owner == color ? Reason::kDies : Reason::kLives;
    } else if (held - left >= kShaken && owner == color) {
      reason = next.at(chain.front()) && cuts(answer, next.block(chain.front()), next) ? Reason::kCut
                                                                                       : Reason::kWeak;
    } else if (held - left >= kShaken) {
      reason = Reason::kEased;
    }
    std::ranges::copy(chain, std::back_inserter(found[static_cast<int>(reason)]));
  }
  const auto stones = [&](Reason reason) -> const auto& { return found[static_cast<int>(reason)]; };
  if (stones(Reason::kDies).size() + stones(Reason::kLives).size() > 0) {
    move.reason =
        stones(Reason::kDies).size() >= stones(Reason::kLives).size() ? Reason::kDies : Reason::kLives;
  } else if (!stones(Reason::kCut).empty()) {
    move.reason = Reason::kCut;
  } else if (stones(Reason::kWeak).size() + stones(Reason::kEased).size() > 0) {
    move.reason =
        stones(Reason::kWeak).size() >= stones(Reason::kEased).size() ? Reason::kWeak : Reason::kEased;
  } else if (distance(move.played.move, move.best) >= kFar && distance(answer, move.best) <= kNear) {
    move.reason = Reason::kSmall;
  }
  if (move.reason != Reason::kNone) move.stones = stones(move.reason);
}

std::string explain(const Verdict& move, const Assessment& after) {
  const bool is_black = move.played.color == Color::kBlack;
  const bool is_own = move.reason != Reason::kLives && move.reason != Reason::kEased;
  const bool is_one = move.stones.size() == 1;
  const auto nearness = [&](Point stone) { return distance(Move(stone), move.best); };
  const std::string stones =
      move.stones.empty()
          ? ""
          : fmt::format("{}'s {} {}", is_own == is_black ? "Black" : "White",
                        is_one ? "stone at" : fmt::format("{} stones around", move.stones.size()),
                        format_point(std::ranges::min(move.stones, {}, nearness)));
  constexpr std::array<std::string_view, kReasonNames.size()> kSentences = {
      "",
      "{0} die{1}. After {4}, {2} would probably have lived.",
      "{0} live{1}. With {4}, {2} could probably have been taken.",
      "{3} cuts off {0} at {5}.",
      "This leaves {0} weak, and {3} plays {5}.",
      "This lets {0} off the hook. {4} would have kept up the pressure.",
      "This move is small. The bigger place is around {4}, and {3} gets there first with {5}."};
  return fmt::format(fmt::runtime(kSentences[static_cast<int>(move.reason)]), stones, is_one ? "s" : "",
                     is_one ? "it" : "they", is_black ? "White" : "Black", format_move(move.best),
                     format_move(after.best().line.front()));
}

void join_fights(std::vector<Verdict>& moves) {
  for (auto move = moves.begin(); move != moves.end(); ++move) {
    if (move->grade <= Grade::kGood) continue;
    const auto earlier = std::find_if(std::reverse_iterator(move), moves.rend(), [&](const Verdict& other) {
      return other.fight != 0 && is_same_fight(other, *move);
    });
    move->fight = earlier == moves.rend() ? move->number : earlier->fight;
  }
  for (Verdict& move : moves) {
    move.is_repeat = move.fight != 0 && std::ranges::any_of(moves, [&](const Verdict& other) {
                       return other.fight == move.fight && other.played.color == move.played.color &&
                              other.is_worse_than(move);
                     });
  }
}

}  // namespace hayago::review
