// A player as the referee sees it: Hayago in this process, or a GTP engine in another.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "engine/go/game.hpp"
#include "engine/play/engine.hpp"
#include "engine/play/time_control.hpp"
#include "tools/match/record.hpp"

namespace hayago::match {

// Set, also from a signal handler, to abandon the games in progress.
using StopFlag = std::atomic<bool>;

// The contestant loses the game. The message has no subject: "played A1, but the point is occupied".
struct Forfeit : std::runtime_error {
  Forfeit(Ending how, const std::string& message) : std::runtime_error(message), ending(how) {}

  Ending ending;
};

struct Turn {
  Move move;
  bool resigns = false;
  std::optional<double> win_rate;  // The mover's.
  std::uint64_t visits = 0;
  std::uint64_t playouts = 0;
};

// Any call but `end_game` may throw Forfeit. Once the stop flag is set, what they return or throw is void.
class Contestant {
 public:
  virtual ~Contestant() = default;

  // `game` has its handicap stones, but no moves.
  virtual void start_game(const Game& game, const TimeControl& time, std::uint64_t seed) = 0;
  // Tells one build of the engine from another; empty if it has no way to. Called after `start_game`.
  virtual std::string version() = 0;
  // Called before each `choose`, off the clock.
  virtual void catch_up(const Game& game, const GameClock& clock) = 0;
  virtual Turn choose(const Game& game, const GameClock& clock) = 0;
  virtual void end_game(bool forfeited) = 0;
};

std::unique_ptr<Contestant> make_hayago_contestant(const EngineOptions& options, const SharedEngine& shared,
                                                   const StopFlag& stop);

// The engine starts with its first game. `timeout` bounds every reply that the game's clock does not.
std::unique_ptr<Contestant> make_external_contestant(const std::string& command, double timeout,
                                                     const StopFlag& stop);

// GTP's ways of asking for a move together with the engine's view of it.
struct AnalysisDialect {
  const char* command;
  const char* interval;
  double certain_win;
};

// The best first. KataGo reports when it has decided, but Pachi only at intervals, given in centiseconds.
inline constexpr std::array kAnalysisDialects = {AnalysisDialect{"kata-genmove_analyze", "", 1},
                                                 AnalysisDialect{"lz-genmove_analyze", " 10", 10'000}};

struct AnalyzedMove {
  std::string move;                // As `genmove` would have answered. The whole reply if that has no `play`.
  std::optional<double> win_rate;  // The mover's: of that move if it was searched, or else of the best.
};

AnalyzedMove parse_analyzed_move(const std::string& reply, const AnalysisDialect& dialect);

}  // namespace hayago::match
