// The contestants and backends of a match. Both are costly to start, so they serve one game after another.
#pragma once

#include <mutex>
#include <vector>

#include "tools/match/contestant.hpp"
#include "tools/match/plan.hpp"

namespace hayago::match {

class Roster {
 public:
  // Opens the backends and tries each external engine, so that a mistake ends the match before it has any
  // results. Throws std::runtime_error.
  Roster(const Plan& plan, const Notify& notify, const StopFlag& stop);

  // Thread-safe. A player has as many contestants as it ever had games at once.
  std::unique_ptr<Contestant> take(int player);
  void put_back(int player, std::unique_ptr<Contestant> contestant);

  // Plays by the embedded weights, whatever the players use.
  Backend& referee_backend() const { return *referee_backend_.backend; }

 private:
  const LoadedBackend& backend_for(const EngineOptions& options);
  void try_out(int player);

  const Plan& plan_;
  Notify notify_;
  const StopFlag& stop_;
  std::vector<std::pair<EngineOptions, LoadedBackend>> backends_;
  LoadedBackend referee_backend_;
  std::mutex mutex_;
  std::vector<std::vector<std::unique_ptr<Contestant>>> idle_;  // By player.
};

}  // namespace hayago::match
