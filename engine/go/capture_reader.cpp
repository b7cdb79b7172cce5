// Reads whether a chain that is short of liberties can be captured.
#include "engine/go/capture_reader.hpp"

namespace hayago {
namespace {

// Depths count the attacker's moves. The deeper the line, the fewer kinds of move are tried.
constexpr int kDepthOfThreeLiberties = 1;
constexpr int kDepthOfQuietMoves = 2;
constexpr int kDepthOfOtherTargets = 3;
constexpr int kDeepestCapture = 12;
constexpr int kMovesPerQuestion = 600;

}  // namespace

bool CaptureReader::can_capture(Spot target) {
  defender_ = board_.holds(target, Color::kBlack) ? Color::kBlack : Color::kWhite;
  if (const Spots liberties = board_.liberties(target, 2); liberties.size() == 1) {
    return takes_for_good(target, *liberties.begin());
  }
  give_up_at_ = std::max(0, moves_left_ - kMovesPerQuestion);
  return attack(target, 0) && moves_left_ > give_up_at_;
}

bool CaptureReader::attack(Spot target, int depth) {
  const int most = depth < kDepthOfThreeLiberties ? kMostLiberties : 2;
  const Spots liberties = board_.liberties(target, most + 1);
  if (liberties.size() == 1) return takes_for_good(target, *liberties.begin());
  if (liberties.size() > most || depth >= kDeepestCapture) return false;
  for (const Spot move : attacks(target, liberties, depth)) {
    if (!try_move(opponent(defender_), move)) continue;
    const bool captures = !defend(target, move, depth);
    board_.undo();
    if (captures) return true;
  }
  return false;
}

bool CaptureReader::defend(Spot target, Spot last_attack, int depth) {
  const Spots liberties = board_.liberties(target, kMostLiberties + 1);
  if (liberties.size() > kMostLiberties) return true;
  for (const Spot move : defences(target, liberties, depth)) {
    if (!try_move(defender_, move)) continue;
    const bool holds = !attack(target, depth + 1) && !attack_beside(last_attack, target, depth + 1);
    board_.undo();
    if (holds) return true;
  }
  // Where any move costs a liberty, the best one may be none.
  return liberties.size() > 1 && !attack(target, depth + 1);
}

// A lone stone is not lost if taking it sets up a snapback.
bool CaptureReader::takes_for_good(Spot target, Spot liberty) {
  if (liberty == board_.ko() || !board_.play(opponent(defender_), liberty)) return false;
  const Spots left = board_.liberties(liberty, 2);
  const bool is_lone = std::ranges::none_of(ReadingBoard::around(target),
                                            [&](Spot neighbor) { return board_.is_empty(neighbor); });
  const bool is_snapback =
      left.size() == 1 && left.contains(target) && is_lone && board_.ko() == ReadingBoard::kNowhere;
  board_.undo();
  return !is_snapback;
}

bool CaptureReader::attack_beside(Spot last_attack, Spot target, int depth) {
  if (depth > kDepthOfOtherTargets) return false;
  const Spots own = board_.liberties(target, 3);
  return std::ranges::any_of(ReadingBoard::around(last_attack), [&](Spot other) {
    if (!board_.holds(other, defender_) || !valued_.contains(ReadingBoard::point(other))) return false;
    const Spots liberties = board_.liberties(other, 3);
    if (liberties.size() > 2) return false;
    const bool is_read_already =
        liberties.size() == own.size() &&
        std::ranges::all_of(liberties, [&](Spot each) { return own.contains(each); });
    return !is_read_already && attack(other, depth);
  });
}

CaptureReader::Spots CaptureReader::attacks(Spot target, const Spots& liberties, int depth) {
  Spots moves = liberties;
  if (depth >= kDepthOfQuietMoves) return moves;
  // The attacker may first have to save stones of its own, by running or by capturing.
  for (const Spot own : board_.weak_neighbors(target, 1)) {
    moves.add(*board_.liberties(own, 1).begin());
    for (const Spot prey : board_.weak_neighbors(own, 1)) moves.add(*board_.liberties(prey, 1).begin());
  }
  if (liberties.size() == 2) board_.add_empty_neighbors(liberties, moves);
  return moves;
}

CaptureReader::Spots CaptureReader::defences(Spot target, const Spots& liberties, int depth) {
  Spots moves;
  for (const Spot prey : board_.weak_neighbors(target, 1)) moves.add(*board_.liberties(prey, 1).begin());
  for (const Spot liberty : liberties) moves.add(liberty);
  if (liberties.size() == 1) return moves;
  for (const Spot prey : board_.weak_neighbors(target, liberties.size())) {
    for (const Spot liberty : board_.liberties(prey, liberties.size())) moves.add(liberty);
  }
  for (const Spot liberty : liberties) {
    for (const Spot prey : ReadingBoard::around(liberty)) {
      if (!board_.holds(prey, opponent(defender_))) continue;
      if (const Spots last = board_.liberties(prey, 2); last.size() == 1) moves.add(*last.begin());
    }
  }
  if (depth < kDepthOfQuietMoves) board_.add_empty_neighbors(liberties, moves);
  return moves;
}

bool CaptureReader::try_move(Color color, Spot spot) {
  if (moves_left_ <= give_up_at_ || spot == board_.ko()) return false;
  --moves_left_;
  return board_.play(color, spot);
}

}  // namespace hayago
