// What the network sees of a position, in training and in play. Stored networks depend on every bit of it.
#pragma once

#include <array>
#include <span>

#include "kernels/board/position.hpp"

namespace hayago {

// A plane is one bit of each point's word.
namespace plane {

// These come twice: from kMover for the player to move, and from kOpponent as if the mover had passed.
inline constexpr int kStones = 0;
inline constexpr int kLiberties = 1;  // Stones whose chain has one, two or three.
inline constexpr int kLegal = 4;
inline constexpr int kLibertiesAfter = 5;  // Moves whose chain would have one, two or three.
inline constexpr int kRunsIntoLadder = 8;
inline constexpr int kTraps = 9;  // An atari with no way out, as at the start of a ladder that works.
inline constexpr int kRescues = 10;
inline constexpr int kLargeStake = 11;  // Captures, traps or rescues kLargeStakeStones or more.
inline constexpr int kPerPlayer = 12;

inline constexpr int kBoard = 0;  // Every point, which shows the network where the edge is.
inline constexpr int kMover = 1;
inline constexpr int kOpponent = kMover + kPerPlayer;
inline constexpr int kFourLiberties = kOpponent + kPerPlayer;  // Stones of either colour.
inline constexpr int kKo = kFourLiberties + 1;
inline constexpr int kRecent = kKo + 1;
inline constexpr int kCount = kRecent + RecentMoves::kCount;

inline constexpr int kCountedLiberties = 3;
inline constexpr int kLargeStakeStones = 3;

}  // namespace plane

static_assert(plane::kCount == 32);

// What the network is told of the game besides the board.
struct GameTerms {
  float komi = 0;  // Taken from Black's lead in area.
  bool counts_territory = false;
  bool passes_are_final = false;

  float komi_against(Color mover) const { return mover == Color::kBlack ? komi : -komi; }

  friend bool operator==(const GameTerms&, const GameTerms&) = default;
};

// From -0.5 on 9x9 to 0.5 on 19x19.
constexpr float size_feature(BoardSize size) { return static_cast<float>(size.side() - 14) / 10; }

struct NetworkInput {
  static constexpr int kScalars = 8;

  std::array<std::uint32_t, kMaxPoints> planes;  // By Point::index.
  std::array<float, kScalars> scalars;           // The terms, the colour, the size and a last pass.
};

// Writes the points' words as they are seen through a symmetry.
class PlaneWriter {
 public:
  PlaneWriter(std::span<std::uint32_t> planes, BoardSize size, Symmetry symmetry)
      : planes_(planes.data()), strides_(symmetry.strides(size)) {}

  std::uint32_t& at(Point point) const { return planes_[strides_.index(point)]; }
  template <class WordAt>
  void write_row(int row, int width, WordAt word_at) const {
    std::uint32_t* const first = &at({row, 0});
    const std::ptrdiff_t step = strides_.column;
    for (std::ptrdiff_t column = 0; column < width; ++column) first[column * step] = word_at(column);
  }
  void set(Move move, int plane) const {
    if (!move.is_pass()) at(move.point()) |= 1U << plane;
  }

 private:
  std::uint32_t* planes_;
  Symmetry::Strides strides_;
};

// What encoding finds out on its way, and a search needs too. It is not turned by the symmetry.
struct EncodedPosition {
  Position position;
  PointSet moves;  // Those worth searching.
};

// Describes the position after `path`, which must be legal, as seen through `symmetry`. `recent` leads to
// the start.
EncodedPosition encode_input(const Start& start, const GameTerms& terms, RecentMoves recent,
                             std::span<const Move> path, Symmetry symmetry, NetworkInput& input);

}  // namespace hayago
