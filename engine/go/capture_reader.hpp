// Reads whether a chain that is short of liberties can be captured: ladders, nets, throw-ins, double atari.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/go/board.hpp"

namespace hayago {

// A board for reading ahead: moves are taken back, and nothing is allocated for them.
class ReadingBoard {
 public:
  using Spot = int;  // A point, in a grid with a border all round.
  static constexpr Spot kNowhere = 0;

  // A few distinct spots. Those that do not fit are dropped.
  class Spots {
   public:
    void add(Spot spot) {
      if (size_ < std::ssize(spots_) && !contains(spot)) spots_[size_++] = spot;
    }
    bool contains(Spot spot) const { return std::find(begin(), end(), spot) != end(); }
    int size() const { return size_; }
    const Spot* begin() const { return spots_.data(); }
    const Spot* end() const { return spots_.data() + size_; }

   private:
    std::array<Spot, 24> spots_;
    int size_ = 0;
  };

  // No ko is carried over.
  explicit ReadingBoard(const Board& board);

  static Spot spot(Point point) { return (point.row + 1) * kStride + point.column + 1; }
  static Point point(Spot spot) { return {spot / kStride - 1, spot % kStride - 1}; }
  static std::array<Spot, 4> around(Spot spot) {
    return {spot - kStride, spot - 1, spot + 1, spot + kStride};
  }

  bool is_empty(Spot spot) const { return contents_[spot] == kEmpty; }
  bool holds(Spot spot, Color color) const { return contents_[spot] == static_cast<Content>(color); }
  Spot ko() const { return turns_.empty() ? kNowhere : turns_.back().ko; }
  // What the last move took. There must be one.
  std::span<const Spot> captured() const {
    return std::span(captured_).subspan(turns_.back().earlier_captures);
  }

  // Stops looking once it has `enough`.
  Spots liberties(Spot stone, int enough);
  // One of `stones`, which are of one colour, for each of their chains that has no more than
  // `most_liberties`.
  Spots weak_chains(std::span<const Spot> stones, int most_liberties);
  // The same, for the enemy chains beside this one.
  Spots weak_neighbors(Spot stone, int most_liberties);
  void add_empty_neighbors(const Spots& spots, Spots& found) const;

  // False, with nothing played, if the spot is taken or the move is suicide. Ko is left to the caller.
  bool play(Color color, Spot spot);
  void undo();

 private:
  using Content = std::uint8_t;  // A Color, or one of these two.
  static constexpr Content kEmpty = 2;
  static constexpr Content kBorder = 3;
  static constexpr int kStride = kMaxBoardSize + 1;
  static constexpr int kSpots = kStride * (kMaxBoardSize + 2) + 1;

  struct Turn {
    Spot stone;
    Spot ko;
    std::size_t earlier_captures;
  };

  template <typename Visit>
  void walk_border(Spot stone, Visit wants_more);
  void remove_chain(Spot stone);

  std::array<Content, kSpots> contents_;
  std::array<std::uint32_t, kSpots> last_walk_{};  // The walk that last reached each spot.
  std::uint32_t walk_ = 0;
  std::vector<Turn> turns_;
  std::vector<Spot> captured_;
};

class CaptureReader {
 public:
  // A chain with more is taken to be safe.
  static constexpr int kMostLiberties = 3;

  // An attack also succeeds if the defender saves the chain only by losing another with a stone of `valued`.
  // Both arguments must outlive the reader, and may change between questions. Once it has tried `moves` moves
  // in all, it sees only atari.
  CaptureReader(ReadingBoard& board, const PointSet& valued, int moves)
      : board_(board), valued_(valued), moves_left_(moves) {}

  // With the attacker to move.
  bool can_capture(ReadingBoard::Spot target);

 private:
  using Spot = ReadingBoard::Spot;
  using Spots = ReadingBoard::Spots;

  bool attack(Spot target, int depth);
  bool defend(Spot target, Spot last_attack, int depth);
  bool takes_for_good(Spot target, Spot liberty);
  bool attack_beside(Spot last_attack, Spot target, int depth);
  Spots attacks(Spot target, const Spots& liberties, int depth);
  Spots defences(Spot target, const Spots& liberties, int depth);
  bool try_move(Color color, Spot spot);

  ReadingBoard& board_;
  const PointSet& valued_;
  int moves_left_;
  int give_up_at_ = 0;
  Color defender_ = Color::kBlack;
};

}  // namespace hayago
