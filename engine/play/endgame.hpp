// The one judgement of the end of a game, for play, analysis and review. It chooses between the search's
// move, a last useful move and a pass.
//
// The search cannot: once the game is decided, it values a pass, a move in its own territory and a hopeless
// invasion all the same.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/life/estimator.hpp"
#include "engine/search/search.hpp"

namespace hayago {

// For the player to move.
struct Prospect {
  double win_rate = 0;
  double score_lead = 0;
};

class Endgame {
 public:
  // Where passes are final, stones left on the board count as alive.
  Endgame(const SearchRequest& request, Settlement settlement);

  bool is_settled() const { return settlement_.is_settled; }
  // Whether `revise` needs to know what the opponent could do after a pass.
  bool needs_reply_to_pass() const;
  // The report with the move to play first. A pass that leaves nothing to play for has the result of the
  // count, and no other move is shown to do better.
  SearchReport revise(SearchReport report, std::span<const MovePrior> priors,
                      std::optional<Prospect> after_pass) const;

 private:
  using Options = std::span<const Candidate>;  // The search's best first, and those without visits last.

  Move choose(Options options, double deviation, std::optional<Prospect> after_pass) const;
  std::optional<Move> objection(const SearchReport& report, Options options) const;
  Move play_on(Options options, double deviation) const;
  double counted_lead() const;
  std::optional<Move> useful_move(Options options, double deviation, bool must_gain = false) const;
  bool gains_points(Move move) const;
  bool wastes_a_point(const Candidate& best) const;
  bool is_safe(Move move) const;

  Game game_;
  Color player_;
  Settlement settlement_;
  bool must_capture_;
  bool opponent_passed_;
  bool has_stones_to_capture_ = false;
  std::vector<Move> useful_moves_;  // On open points, and on the liberties of stones to capture.
  mutable std::optional<double> counted_lead_;
};

// Whether the model, at its first look, left too much of the board in doubt for the end to be near.
bool looks_open(const Search& search);

// The search's report, revised as play would revise it if the game is all but over. It may run playouts, and
// may be called from the search's callbacks.
SearchReport judged_report(const Search& search, StatusEstimator& estimator);

// The network must have a value.
using AskNetwork = std::function<Evaluation(const SearchRequest&, Symmetry)>;

// Black's lead: the middle one of the board's count, the network's estimate, and the count once the network
// has played what is left. Each goes wrong in its own way, and seldom two at once. `ask_for_move` is
// asked once for each of those moves.
double estimate_score(const Game& game, StatusEstimator& estimator, const AskNetwork& ask,
                      const AskNetwork& ask_for_move);

}  // namespace hayago
