// Chooses between the search's move, a last useful move and a pass.
//
// The search cannot: once the game is decided, it values a pass, a move in its own territory and a hopeless
// invasion all the same.
#pragma once

#include <optional>

#include "engine/life/settlement.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// For the player to move.
struct Prospect {
  double win_rate = 0;
  double score_lead = 0;
};

class Endgame {
 public:
  // With `must_capture`, stones left on the board count as alive. The game must outlive this.
  Endgame(const Game& game, Color player, Settlement settlement, bool must_capture);

  bool is_settled() const { return settlement_.is_settled; }
  // Whether `choose` needs to know what the opponent could do after a pass.
  bool needs_reply_to_pass() const;
  Move choose(const SearchReport& report, std::optional<Prospect> after_pass) const;

 private:
  double counted_lead() const;
  bool loses_by_passing(const SearchReport& report, std::optional<Prospect> after_pass) const;
  std::optional<Move> useful_move(const SearchReport& report, bool must_gain = false) const;
  bool gains_points(Move move) const;
  bool wastes_a_point(Move move, const SearchReport& report) const;
  bool is_safe(Move move) const;

  const Game& game_;
  Color player_;
  Settlement settlement_;
  bool must_capture_;
  bool opponent_passed_;
  bool has_stones_to_capture_ = false;
  std::vector<Move> useful_moves_;  // On open points, and on the liberties of stones to capture.
};

}  // namespace hayago
