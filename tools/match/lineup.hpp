// Turns the flags that name players into the players of a plan.
#pragma once

#include <string>
#include <vector>

#include "tools/match/plan.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {

struct Lineup {
  struct Entry {
    bool external = false;
    std::string text;  // NAME=OPTIONS or NAME=COMMAND.
    // In place of the text, for a player whom the folder supplies.
    std::optional<Entrant> stored;
    EngineOptions stored_options;
  };

  // Whether the command has a player or a variant of this name.
  bool names(const std::string& name) const;

  std::vector<Entry> entries;
  std::vector<std::string> variations;  // OPTION=VALUE,VALUE,...
  std::string baseline;
  EngineOptions common = default_player_options();  // What each player in this process starts from.
  std::optional<EngineOptions> inherited;  // Takes its place once a folder's have been laid under it.
};

// Without players, Hayago plays itself; variants or a lone engine need a Hayago to meet. Throws UsageError.
void complete(Lineup& lineup);

// Fills in the players, the baseline and the rules. Needs the plan's clock. Throws UsageError.
void enter_players(const Lineup& lineup, Plan& plan);

// Of the weights and the network, where they come from files. Throws std::runtime_error.
std::string checksum_files(const EvaluatorOptions& options);

}  // namespace hayago::match
