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

ReadingBoard::ReadingBoard(const Board& board) {
  contents_.fill(kBorder);
  for (int row = 0; row < board.size().height; ++row) {
    for (int column = 0; column < board.size().width; ++column) {
      const std::optional<Color> stone = board.at({row, column});
      contents_[spot({row, column})] = stone ? static_cast<Content>(*stone) : kEmpty;
    }
  }
}

// Visits each spot beside the chain once, for as long as `wants_more` returns true.
template <typename Visit>
void ReadingBoard::walk_border(Spot stone, Visit wants_more) {
  std::array<Spot, kMaxPoints> chain;
  int size = 0;
  chain[size++] = stone;
  last_walk_[stone] = ++walk_;
  for (int next = 0; next < size; ++next) {
    for (const Spot neighbor : around(chain[next])) {
      if (last_walk_[neighbor] == walk_) continue;
      last_walk_[neighbor] = walk_;
      if (contents_[neighbor] == contents_[stone]) {
        chain[size++] = neighbor;
      } else if (!wants_more(neighbor)) {
        return;
      }
    }
  }
}

ReadingBoard::Spots ReadingBoard::liberties(Spot stone, int enough) {
  Spots found;
  walk_border(stone, [&](Spot neighbor) {
    if (is_empty(neighbor)) found.add(neighbor);
    return found.size() < enough;
  });
  return found;
}

ReadingBoard::Spots ReadingBoard::weak_neighbors(Spot stone, int most_liberties) {
  std::array<Spot, kMaxPoints> enemies;
  int count = 0;
  walk_border(stone, [&](Spot neighbor) {
    if (contents_[neighbor] < kEmpty) enemies[count++] = neighbor;
    return true;
  });
  return weak_chains(std::span(enemies).first(count), most_liberties);
}

ReadingBoard::Spots ReadingBoard::weak_chains(std::span<const Spot> stones, int most_liberties) {
  Spots weak;
  const std::uint32_t start = walk_;
  for (const Spot stone : stones) {
    const bool is_new = last_walk_[stone] <= start;
    if (is_new && liberties(stone, most_liberties + 1).size() <= most_liberties) weak.add(stone);
  }
  return weak;
}

void ReadingBoard::add_empty_neighbors(const Spots& spots, Spots& found) const {
  for (const Spot each : spots) {
    for (const Spot neighbor : around(each)) {
      if (is_empty(neighbor)) found.add(neighbor);
    }
  }
}

bool ReadingBoard::play(Color color, Spot spot) {
  if (!is_empty(spot)) return false;
  Turn turn{spot, kNowhere, captured_.size()};
  contents_[spot] = static_cast<Content>(color);
  bool is_surrounded = true;
  for (const Spot neighbor : around(spot)) {
    is_surrounded = is_surrounded && !is_empty(neighbor) && !holds(neighbor, color);
  }
  for (const Spot neighbor : around(spot)) {
    if (holds(neighbor, opponent(color)) && liberties(neighbor, 1).size() == 0) remove_chain(neighbor);
  }
  if (liberties(spot, 1).size() == 0) {
    contents_[spot] = kEmpty;
    return false;
  }
  if (is_surrounded && captured_.size() == turn.earlier_captures + 1) turn.ko = captured_.back();
  turns_.push_back(turn);
  return true;
}

void ReadingBoard::undo() {
  const Turn turn = turns_.back();
  turns_.pop_back();
  const auto victim = static_cast<Content>(opponent(static_cast<Color>(contents_[turn.stone])));
  for (; captured_.size() > turn.earlier_captures; captured_.pop_back()) contents_[captured_.back()] = victim;
  contents_[turn.stone] = kEmpty;
}

void ReadingBoard::remove_chain(Spot stone) {
  const Content victim = contents_[stone];
  contents_[stone] = kEmpty;
  captured_.push_back(stone);
  for (const Spot neighbor : around(stone)) {
    if (contents_[neighbor] == victim) remove_chain(neighbor);
  }
}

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
