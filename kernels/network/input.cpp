#include "kernels/network/input.hpp"

#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

class InputWriter {
 public:
  InputWriter(NetworkInput& input, int size, Symmetry symmetry)
      : input_(input), size_(size), symmetry_(symmetry) {
    std::fill_n(input.begin(), size * size, 1U << plane::kBoard);
  }

  void set(Move move, int plane) const {
    if (!move.is_pass()) input_[symmetry_(move.point(), size_).index(size_)] |= 1U << plane;
  }

  void set_liberties(Move move, int first_plane, int liberties) const {
    if (liberties <= plane::kCountedLiberties) set(move, first_plane + liberties - 1);
  }

 private:
  NetworkInput& input_;
  int size_;
  Symmetry symmetry_;
};

// The planes of the player who is to move after `path`. Returns the position there.
Position describe_player(const Start& start, std::span<const Move> path, int first_plane,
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

  for (const MoveFeatures& features : move_list.moves()) {
    const Move move = features.move;
    writer.set(move, first_plane + plane::kLegal);
    writer.set_liberties(move, first_plane + plane::kLibertiesAfter,
                         liberties[move.point().index(position.size)]);
    if (features.risk == Risk::kLadder) writer.set(move, first_plane + plane::kRunsIntoLadder);
    if (features.trapped > 0) writer.set(move, first_plane + plane::kTraps);
    if (features.rescued > 0) writer.set(move, first_plane + plane::kRescues);
    if (features.captured + features.trapped + features.rescued >= plane::kLargeStakeStones)
      writer.set(move, first_plane + plane::kLargeStake);
  }
  return position;
}

}  // namespace

void encode_input(const Start& start, RecentMoves recent, std::span<const Move> path, Symmetry symmetry,
                  NetworkInput& input) {
  const InputWriter writer(input, start.position.size, symmetry);
  const Position position = describe_player(start, path, plane::kMover, writer);
  const Move pass = Move::pass();
  describe_player(prepare_start(position), {&pass, 1}, plane::kOpponent, writer);

  writer.set(position.ko, plane::kKo);
  for (const Move move : path) recent.push(move);
  for (int age = 0; age < RecentMoves::kCount; ++age) writer.set(recent[age], plane::kRecent + age);
}

}  // namespace hayago
