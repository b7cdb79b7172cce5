// Hayago as a player: search, clock and judgement behind one interface, for GTP and for matches.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/base/clock.hpp"
#include "engine/go/game.hpp"
#include "engine/go/scoring.hpp"
#include "engine/play/decision.hpp"
#include "engine/play/engine.hpp"
#include "engine/play/komi.hpp"
#include "engine/play/options.hpp"
#include "engine/play/time_control.hpp"

namespace hayago {

// When to give up.
class Resignation {
 public:
  // Takes note of the thinking behind `player`'s move, and says whether to resign in its place.
  bool is_due(const Game& game, Color player, const Decision& decision, const MoveOptions& options);

 private:
  // A player's latest turns, all of which looked hopeless.
  struct Streak {
    std::uint64_t visits = 0;
    std::size_t move_number = 0;
  };

  std::array<Streak, 2> streaks_;
};

// For each move. An opponent who has walked away must not keep the machine busy for good.
inline constexpr double kMaxPonderSeconds = 600;

// On a clock, unless the options name a time. A correspondence game would allow days.
inline constexpr double kMaxSecondsPerMove = 60;

// The rule set that the options name, with their handicap compensation.
Rules rules_for(const EngineOptions& options);

// The caller keeps the Game, which has the rules and komi, and plays the chosen moves on it. One thread uses
// a player at a time. Whatever needs the backend waits for it to start, and throws BackendError if it failed
// and the options allow no fallback.
class Player {
 public:
  // Returns at once: unless given a backend to share, it opens one in the background. `notify` is called only
  // during the player's calls. Throws std::runtime_error for a bad weights file, and OptionError for a rank
  // that the network cannot play at.
  Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, Notify notify,
         const std::optional<LoadedBackend>& shared = std::nullopt);
  Player(const EngineOptions& options, std::shared_ptr<const Clock> clock, const SharedEngine& shared);

  const EngineOptions& options() const { return options_; }
  // The evaluator's options must stay as they are. Restarts the search only if the change needs it.
  // If it throws, the old options stay.
  void set_options(const EngineOptions& options);
  bool backend_is_ready() const { return engine_->evaluator().is_ready(); }
  // Waits for the backend.
  const BackendInfo& backend_info();

  // Forgets the tree and dynamic komi, and restarts both clocks. A seed replaces that of the options, at
  // less cost than `set_options`.
  void new_game(std::optional<std::uint64_t> seed = std::nullopt);
  void forget_tree() { engine_->new_game(options_.seed); }
  // Restarts both clocks.
  void set_time_control(const TimeControl& control);
  void set_time_left(Color color, double seconds, int count);
  const GameClock& game_clock(Color color) const { return game_clocks_[static_cast<int>(color)]; }

  // Never a suicide or a repetition.
  Decision genmove(const Game& game, Color color, const SearchControl& control = {},
                   MoveMode mode = MoveMode::kPlay);
  // Searches until `control.should_stop`, with no dynamic komi.
  SearchReport analyze(const Game& game, Color color, const SearchControl& control);
  // Grows the tree for the next `genmove` until `should_stop`, or for what is left of kMaxPonderSeconds.
  // Returns at once if the game is over, or the player has a rank.
  void ponder(const Game& game, const std::function<bool()>& should_stop);
  // Searches as long as a move without a clock may take, and decides nothing: for GoGui's analyze commands.
  SearchReport evaluate(const Game& game, Color color, const SearchControl& control = {});
  // By Point::index; 0 where the move is illegal.
  std::vector<float> priors(const Game& game, Color color);
  // Its own answer, with no search, whatever the options' prior.
  Evaluation ask_network(const SearchRequest& request, Symmetry symmetry);

  // Remembered for the last position, so that asking again is free.
  FinalStatus final_status(const Game& game) { return engine_->estimator().final_status(game); }
  double final_score(const Game& game);  // Black's lead.

 private:
  static constexpr double kLeastOverrun = 0.005;

  double extra_komi_for(const Game& game, Color color) const;
  std::optional<double> seconds_in_last_instants(const Game& game, Color color);
  double seconds_for_look(BoardSize size);

  EngineOptions options_;
  std::shared_ptr<const Clock> clock_;
  std::unique_ptr<Engine> engine_;
  std::array<GameClock, 2> game_clocks_;
  DynamicKomi dynamic_komi_;
  Resignation resignation_;
  std::optional<double> timed_look_;  // Seconds.
  double overrun_ = kLeastOverrun;
  double ponder_seconds_left_ = kMaxPonderSeconds;
};

}  // namespace hayago
