// The contestants and backends of a match. Both are costly to start, so they serve one game after another.
#pragma once

#include <mutex>
#include <vector>

#include "tools/match/contestant.hpp"
#include "tools/match/judge.hpp"
#include "tools/match/plan.hpp"

namespace hayago::match {

class Roster {
 public:
  // Opens the backends and tries each external engine, so that a mistake ends the match before it has any
  // results. Throws std::runtime_error.
  Roster(const Plan& plan, Notify notify, const StopFlag& stop,
         std::optional<LoadedBackend> given = std::nullopt);

  // The plan's, with the version of each player's engine.
  const MatchSettings& settings() const { return settings_; }

  // Thread-safe. A player has as many contestants as it ever had games at once.
  std::unique_ptr<Contestant> take(int player);
  void put_back(int player, std::unique_ptr<Contestant> contestant);

  // It plays by the embedded weights, whatever the players use.
  Judge make_judge();

 private:
  struct OpenEngine {
    EvaluatorOptions options;
    SharedEngine engine;
  };

  SharedEngine engine_for(const EvaluatorOptions& options);
  void try_out(int player);

  const Plan& plan_;
  MatchSettings settings_;
  Notify notify_;
  const StopFlag& stop_;
  std::optional<LoadedBackend> given_;
  std::vector<OpenEngine> engines_;
  EvaluatorOptions judge_options_;
  std::mutex mutex_;
  std::vector<std::vector<std::unique_ptr<Contestant>>> idle_;  // By player.
};

}  // namespace hayago::match
