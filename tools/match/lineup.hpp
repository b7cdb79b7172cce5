// Turns the flags that name players into the players of a plan.
#pragma once

#include <string>
#include <vector>

#include "tools/match/plan.hpp"

namespace hayago::match {

// Stands for threads, memory or concurrency that the user left to the match.
inline constexpr int kAutomatic = 0;

struct Lineup {
  struct Entry {
    bool external = false;
    std::string text;  // NAME=OPTIONS or NAME=COMMAND.
  };

  Lineup();

  std::vector<Entry> entries;
  std::vector<std::string> variations;  // OPTION=VALUE,VALUE,...
  std::string baseline;
  EngineOptions common;  // What each player in this process starts from.
};

// Fills in the players, the baseline and the rules. Needs the plan's clock. Throws UsageError.
void enter_players(const Lineup& lineup, Plan& plan);

// Settles whatever is kAutomatic.
void share_machine(const EngineOptions& machine, Plan& plan);

}  // namespace hayago::match
