// One run of `hayago match`: the match's settings, and what may change from one run to the next.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tools/cli/command_line.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {

struct Plan {
  MatchSettings settings;
  std::vector<std::optional<EngineOptions>> engines;  // By player; none for an external engine.
  int games = 0;                                      // For each pairing.
  int concurrency = 1;
  Shard shard;
  double timeout = 120;  // Seconds that an external engine may take to reply.
  std::filesystem::path folder;
  Arguments merge;  // If not empty, the folders to merge in place of playing.

  // Whether the load on the machine changes how well a player plays.
  bool is_timed(int player) const;
};

// None if it printed the help instead. `machine` has the threads and memory that all games share. Throws
// UsageError.
std::optional<Plan> parse_plan(const Arguments& arguments, const EngineOptions& machine);

}  // namespace hayago::match
