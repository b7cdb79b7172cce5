// Plays a match's missing games, many at once. Contestants and backends are costly to start, so they serve
// one game after another.
#pragma once

#include <mutex>
#include <vector>

#include "tools/cli/console.hpp"
#include "tools/match/contestant.hpp"
#include "tools/match/plan.hpp"
#include "tools/match/referee.hpp"
#include "tools/match/store.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {

class Roster {
 public:
  // Opens the backends and tries each external engine, so that a mistake ends the match before it has any
  // results. `machine` has the threads and the memory that all games share. Throws std::runtime_error, or
  // UsageError for a variant whose option has no effect.
  Roster(Plan plan, const EngineOptions& machine, Notify notify, const StopFlag& stop,
         std::optional<LoadedBackend> given = std::nullopt);

  // With the version of each player's engine, and nothing left automatic.
  const Plan& plan() const { return plan_; }

  // Thread-safe. A player has as many contestants as it ever had games at once.
  std::unique_ptr<Contestant> take(int player);
  void put_back(int player, std::unique_ptr<Contestant> contestant);

  // It plays by the embedded weights, whatever the players use.
  Referee make_referee() const { return {plan_.settings, judges_evaluator_, stop_}; }

 private:
  SharedEngine engine_for(const EvaluatorOptions& options);
  // With a scheduler only if the player's leaves may wait for those of other games.
  SharedEngine engine_of(int player);
  int card_games();
  std::shared_ptr<Evaluator> open_for_judges();
  void try_out(int player);

  Plan plan_;
  EngineOptions machine_;
  Notify notify_;
  const StopFlag& stop_;
  std::optional<LoadedBackend> given_;
  std::vector<std::pair<EvaluatorOptions, SharedEngine>> engines_;
  std::shared_ptr<Evaluator> judges_evaluator_;
  std::mutex mutex_;
  std::vector<std::vector<std::unique_ptr<Contestant>>> idle_;  // By player.
};

// Settles whatever is kAutomatic. `machine` has the threads and the memory of all games together. If the
// cards do all the work, `card_games` is the number of games that suits them.
void share_machine(const EngineOptions& machine, Plan& plan, int card_games = 0);

// Returns when no game is left or `stop` is set. Games run on threads of their own, and the caller's thread
// does all the writing, so that no game waits for the disk. A failure sets `stop`, and is then rethrown.
Throughput play_games(Roster& roster, Store& store, Standings& standings, Console& console, StopFlag& stop);

}  // namespace hayago::match
