#include "kernels/network/input.hpp"

#include <cmath>
#include <numbers>

#include "kernels/network/liberties.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

class InputWriter {
 public:
  InputWriter(NetworkInput& input, int size, Symmetry symmetry)
      : planes_(input.planes.data() + symmetry({0, 0}, size).index(size)),
        row_step_(symmetry({1, 0}, size).index(size) - symmetry({0, 0}, size).index(size)),
        column_step_(symmetry({0, 1}, size).index(size) - symmetry({0, 0}, size).index(size)) {}

  std::uint32_t& at(Point point) const {
    return planes_[point.row * row_step_ + point.column * column_step_];
  }
  void set(Move move, int plane) const {
    if (!move.is_pass()) at(move.point()) |= 1U << plane;
  }

 private:
  std::uint32_t* planes_;
  int row_step_;
  int column_step_;
};

std::uint32_t liberty_planes(int first_plane, int liberties) {
  return liberties <= plane::kCountedLiberties ? 1U << (first_plane + liberties - 1) : 0;
}

std::uint32_t move_planes(int player, int liberties) {
  return liberties == 0
             ? 0
             : 1U << (player + plane::kLegal) | liberty_planes(player + plane::kLibertiesAfter, liberties);
}

// Writes every point's stones and liberties. Finds the mover's legal moves, and the chains that are weak.
Start describe_points(const Position& position, const InputWriter& writer, PointSet& legal) {
  const LibertyMap liberties(position);
  const auto empty = [&](int row) {
    const std::uint32_t on_board = row < 0 || row == position.size ? 0 : (2U << position.size) - 2;
    return on_board & ~(position.black.words[row + 1] | position.white.words[row + 1]);
  };
  Start start{position};
  for (Point point; point.row < position.size; ++point.row) {
    // Many points touch no stone and no edge, and have four liberties without a look.
    const std::uint32_t row = empty(point.row);
    const std::uint32_t open = row & row << 1 & row >> 1 & empty(point.row - 1) & empty(point.row + 1);
    legal.words[point.row + 1] = open;
    for (point.column = 0; point.column < position.size; ++point.column) {
      std::uint32_t word = 1U << plane::kBoard;
      if ((open & 2U << point.column) != 0) {
        word |= move_planes(plane::kMover, 4) | move_planes(plane::kOpponent, 4);
      } else if (const std::optional<Color> stone = position.stone_at(point)) {
        const int player = stone == position.to_move ? plane::kMover : plane::kOpponent;
        const int count = liberties.of_stone(point);
        word |= 1U << (player + plane::kStones) | liberty_planes(player + plane::kLiberties, count);
        if (count == plane::kCountedLiberties + 1) word |= 1U << plane::kFourLiberties;
        if (count <= 2) start.weak.insert(point);
        if (count == 1) start.atari.insert(point);
      } else {
        const int own = Move(point) == position.ko ? 0 : liberties.after_move(point, position.to_move);
        word |= move_planes(plane::kMover, own) |
                move_planes(plane::kOpponent, liberties.after_move(point, opponent(position.to_move)));
        if (own > 0) legal.insert(point);
      }
      writer.at(point) = word;
    }
  }
  return start;
}

void describe_fights(const MoveList& list, int player, const InputWriter& writer) {
  for (const MoveFeatures& features : list.moves()) {
    const Move move = features.move;
    if (features.risk == Risk::kLadder) writer.set(move, player + plane::kRunsIntoLadder);
    if (features.trapped > 0) writer.set(move, player + plane::kTraps);
    if (features.rescued > 0) writer.set(move, player + plane::kRescues);
    if (features.captured + features.trapped + features.rescued >= plane::kLargeStakeStones)
      writer.set(move, player + plane::kLargeStake);
  }
}

std::array<float, NetworkInput::kScalars> describe_game(const Position& position, const GameTerms& terms) {
  constexpr float kKomiScale = 15;
  constexpr float kLargestKomiInput = 3;
  const float komi = terms.komi_against(position.to_move);
  // A full board's score has the parity of its points, so only every other point of komi changes a result.
  const float parity = std::sin(std::numbers::pi_v<float> * (komi - static_cast<float>(position.size % 2)));
  const auto flag = [](bool value) { return value ? 1.0F : 0.0F; };
  return {std::clamp(komi / kKomiScale, -kLargestKomiInput, kLargestKomiInput),
          parity,
          flag(position.to_move == Color::kWhite),
          flag(terms.counts_territory),
          flag(terms.passes_are_final),
          flag(position.passes > 0),
          flag(position.passes > 1),
          size_feature(position.size)};
}

}  // namespace

EncodedPosition encode_input(const Start& start, const GameTerms& terms, RecentMoves recent,
                             std::span<const Move> path, Symmetry symmetry, NetworkInput& input) {
  const InputWriter writer(input, start.position.size, symmetry);
  MoveList list;
  list_moves(start, path, list, Listing::kContested);
  EncodedPosition encoded{list.position};
  const Position& position = encoded.position;
  const Start here = describe_points(position, writer, encoded.moves);
  describe_fights(list, plane::kMover, writer);
  for (const MoveFeatures& features : list.moves()) {
    if (!is_worth_searching(features, position))
      encoded.moves.words[features.move.point().row + 1] &= ~(2U << features.move.point().column);
  }
  const Move pass = Move::pass();
  list_moves(here, {&pass, 1}, list, Listing::kContested);
  describe_fights(list, plane::kOpponent, writer);

  writer.set(position.ko, plane::kKo);
  for (const Move move : path) recent.push(move);
  for (int age = 0; age < RecentMoves::kCount; ++age) writer.set(recent[age], plane::kRecent + age);
  input.scalars = describe_game(position, terms);
  return encoded;
}

}  // namespace hayago
