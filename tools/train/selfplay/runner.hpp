// Plays many games at once on one scheduler, and hands over each as it ends.
#pragma once

#include <functional>

#include "engine/search/scheduler.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/train/selfplay/game.hpp"

namespace hayago::selfplay {

struct RunPlan {
  int concurrency = 1;
  Effort effort;
  SearchSettings settings;  // Its memory is that of all trees together.
  // The game with this number, or nothing once there are enough. Many threads call it at once.
  std::function<std::optional<Opening>(std::uint64_t, Random&)> opening;
  Shard shard;  // The games' numbers are dealt out in turn.
};

struct Totals {
  std::uint64_t games = 0;
  std::uint64_t moves = 0;
  std::uint64_t visits = 0;
};

// Calls `write` on this thread with whole lines. If it throws, or a search fails, the games in progress are
// given up.
Totals play_games(Scheduler& scheduler, const RunPlan& plan,
                  const std::function<void(std::string_view, const Totals&)>& write);

}  // namespace hayago::selfplay
