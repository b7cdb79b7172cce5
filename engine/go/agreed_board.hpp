// A board on which the players agree what lives. Moves may not change that, and threats to it have answers.
#pragma once

#include <optional>
#include <vector>

#include "engine/go/capture_reader.hpp"
#include "engine/go/scoring.hpp"

namespace hayago {

class AgreedBoard {
 public:
  // What one more stone leads to.
  enum class Effect : std::uint8_t {
    kForcesConnection,  // The opponent has to add a stone to its own territory.
    kQuiet,
    kNeedsDame,        // The mover has to follow it up on a neutral point,
    kNeedsConnection,  // or in its own territory.
    kWinsStones,       // The opponent has no answer, so it would have played here first.
    kUnplayable,
  };

  AgreedBoard(const Board& board, const FinalStatus& status);
  AgreedBoard(const AgreedBoard&) = delete;

  const Board& stones() const { return stones_; }
  const Board& living() const { return living_; }
  int prisoners(Color captor) const { return prisoners_[static_cast<int>(captor)]; }
  bool is_neutral(Point point) const { return !owners_[point.index(living_.size())]; }
  bool touches(Point point, Color color) const;  // A living stone.

  Effect effect_of(Color color, Point point);
  // The move must not be unplayable.
  void play(Color color, Point point);

  // These add the stones that `color` needs, near a move or wherever a chain is almost in atari.
  bool answer_threats(Color color, Point move);  // False if it needs none.
  void answer_standing_threats(Color color);

 private:
  using Spot = ReadingBoard::Spot;
  using Spots = ReadingBoard::Spots;

  struct Answer {
    Spot spot;
    bool is_dame;
  };

  bool try_move(Color color, Spot spot);
  bool is_threatened(Spot stone);
  Spots threatened_near(Color color, Point centre);
  Spots possible_answers(Spot stone);
  std::optional<Answer> best_answer(Color color, const Spots& threatened);

  Board stones_;
  Board living_;
  ReadingBoard reading_;  // The same as `stones_`, except while a move is tried.
  std::vector<std::optional<Color>> owners_;
  std::array<int, 2> prisoners_{};
  PointSet defended_;           // The stones whose loss would matter.
  std::vector<Spot> given_up_;  // One stone of each chain that no move could save.
  CaptureReader reader_;
};

// Finishes a game as players do before they count territory: they fill the neutral points in turn, and add
// the stones inside their own territory that this forces.
// `status` is the one that `board` was made with.
void fill_dame(AgreedBoard& board, const FinalStatus& status, Color to_move);

}  // namespace hayago
