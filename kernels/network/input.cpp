#include "kernels/network/input.hpp"

#include <cmath>
#include <numbers>

#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

class InputWriter {
 public:
  InputWriter(NetworkInput& input, int size, Symmetry symmetry)
      : input_(input), size_(size), symmetry_(symmetry) {
    std::fill_n(input.planes.begin(), size * size, 1U << plane::kBoard);
  }

  void set(Move move, int plane) const {
    if (!move.is_pass()) input_.planes[symmetry_(move.point(), size_).index(size_)] |= 1U << plane;
  }

  void set_liberties(Move move, int first_plane, int liberties) const {
    if (liberties <= plane::kCountedLiberties) set(move, first_plane + liberties - 1);
  }

 private:
  NetworkInput& input_;
  int size_;
  Symmetry symmetry_;
};

// The planes of the player who is to move after `path`.
EncodedPosition describe_player(const Start& start, std::span<const Move> path, int first_plane,
                         const InputWriter& writer) {
  MoveList move_list;
  list_moves(start, path, move_list);
  const Position& position = move_list.position;
  LibertyCounts liberties;
  count_liberties(start, path, liberties);

  const PointSet& stones = position.to_move == Color::kBlack ? position.black : position.white;
  for (Point point; point.row < position.size; ++point.row) {
    for (point.column = 0; point.column < position.size; ++point.column) {
      if (!stones.contains(point)) continue;
      const int count = liberties[point.index(position.size)];
      writer.set(Move(point), first_plane + plane::kStones);
      writer.set_liberties(Move(point), first_plane + plane::kLiberties, count);
      if (count == plane::kCountedLiberties + 1) writer.set(Move(point), plane::kFourLiberties);
    }
  }

  EncodedPosition encoded{position};
  for (const MoveFeatures& features : move_list.moves()) {
    const Move move = features.move;
    if (is_worth_searching(features, position)) encoded.moves.insert(move.point());
    writer.set(move, first_plane + plane::kLegal);
    writer.set_liberties(move, first_plane + plane::kLibertiesAfter,
                         liberties[move.point().index(position.size)]);
    if (features.risk == Risk::kLadder) writer.set(move, first_plane + plane::kRunsIntoLadder);
    if (features.trapped > 0) writer.set(move, first_plane + plane::kTraps);
    if (features.rescued > 0) writer.set(move, first_plane + plane::kRescues);
    if (features.captured + features.trapped + features.rescued >= plane::kLargeStakeStones)
      writer.set(move, first_plane + plane::kLargeStake);
  }
  return encoded;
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
  const EncodedPosition encoded = describe_player(start, path, plane::kMover, writer);
  const Position& position = encoded.position;
  const Move pass = Move::pass();
  describe_player(prepare_start(position), {&pass, 1}, plane::kOpponent, writer);

  writer.set(position.ko, plane::kKo);
  for (const Move move : path) recent.push(move);
  for (int age = 0; age < RecentMoves::kCount; ++age) writer.set(recent[age], plane::kRecent + age);
  input.scalars = describe_game(position, terms);
  return encoded;
}

}  // namespace hayago
