// A board for reading ahead: moves are taken back, and nothing is allocated for them.
#include "engine/go/reading_board.hpp"

namespace hayago {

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

}  // namespace hayago
