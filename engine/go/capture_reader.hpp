// Reads whether a chain that is short of liberties can be captured: ladders, nets, throw-ins, double atari.
#pragma once

#include "engine/go/reading_board.hpp"

namespace hayago {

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
