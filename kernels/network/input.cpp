#include "kernels/network/input.hpp"

#include <cmath>
#include <numbers>

#include "kernels/network/liberties.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

class InputWriter {
 public:
  InputWriter(NetworkInput& input, BoardSize size, Symmetry symmetry)
      : planes_(input.planes.data()), strides_(symmetry.strides(size)) {}

  std::uint32_t& at(Point point) const { return planes_[strides_.index(point)]; }
  void set(Move move, int plane) const {
    if (!move.is_pass()) at(move.point()) |= 1U << plane;
  }

 private:
  std::uint32_t* planes_;
  Symmetry::Strides strides_;
};

// By a count of liberties, of which 0 means no stone or no move.
using PlanesByLiberties = std::array<std::uint32_t, LibertyMap::kMany + 1>;

constexpr PlanesByLiberties planes_by_liberties(int any, int first_counted, std::uint32_t with_four = 0) {
  PlanesByLiberties planes{};
  for (int count = 1; count <= LibertyMap::kMany; ++count)
    planes[count] = 1U << any | (count <= plane::kCountedLiberties ? 1U << (first_counted + count - 1) : 0);
  planes[plane::kCountedLiberties + 1] |= with_four;
  return planes;
}

template <int kPlayer>
constexpr PlanesByLiberties kStonePlanes =
    planes_by_liberties(kPlayer + plane::kStones, kPlayer + plane::kLiberties, 1U << plane::kFourLiberties);
template <int kPlayer>
constexpr PlanesByLiberties kMovePlanes =
    planes_by_liberties(kPlayer + plane::kLegal, kPlayer + plane::kLibertiesAfter);

// Writes every point's stones and liberties. Finds the mover's legal moves, and the chains that are weak.
Start describe_points(const Position& position, InputWriter writer, PointSet& legal) {
  const LibertyMap liberties(position);
  const Color mover = position.to_move;
  const BoardSize size = position.size;
  Start start{position};
  for (int row = 0; row < size.height; ++row) {
    std::uint32_t weak = 0;
    std::uint32_t atari = 0;
    std::uint32_t moves = 0;
    for (Point point{row, size.width - 1}; point.column >= 0; --point.column) {
      const int own = liberties.of_stone(point, mover);
      const int other = liberties.of_stone(point, opponent(mover));
      const int after = liberties.after_move(point, mover);
      writer.at(point) = 1U << plane::kBoard | kStonePlanes<plane::kMover>[own] |
                         kStonePlanes<plane::kOpponent>[other] | kMovePlanes<plane::kMover>[after] |
                         kMovePlanes<plane::kOpponent>[liberties.after_move(point, opponent(mover))];
      weak = weak << 1 | (own + other == 1 || own + other == 2);
      atari = atari << 1 | (own + other == 1);
      moves = moves << 1 | (after > 0);
    }
    start.weak.words[row + 1] = weak << 1;
    start.atari.words[row + 1] = atari << 1;
    legal.words[row + 1] = moves << 1;
  }
  if (!position.ko.is_pass()) {
    writer.at(position.ko.point()) &=
        ~kMovePlanes<plane::kMover>[liberties.after_move(position.ko.point(), mover)];
    legal.erase(position.ko.point());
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
  const float parity =
      std::sin(std::numbers::pi_v<float> * (komi - static_cast<float>(position.size.points() % 2)));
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
    if (!is_worth_searching(features, position)) encoded.moves.erase(features.move.point());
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
