// One run of `hayago match`: the match's settings, and what may change from one run to the next.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/command_line.hpp"
#include "tools/match/settings.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {

enum class Origin : std::uint8_t {
  kCommand,
  kFolder,
  kResting,  // From the folder, and not started in this run, so it need no longer exist.
};

struct Plan {
  MatchSettings settings;
  std::vector<std::optional<EngineOptions>> engines;  // By player; none for an external or resting engine.
  std::vector<Origin> origins;                        // By player.
  int newcomers = 0;  // So many of the last players are being added to the folder's match.
  RunFlags run;       // For the folder to remember.
  int games = 0;      // For each pairing.
  int concurrency = 1;
  Shard shard;
  double timeout = 0;  // Seconds that an external engine may take to reply.
  std::filesystem::path folder;
  Arguments variants;  // The names of the players whom --vary makes: OPTION=VALUE.
  Arguments merge;     // If not empty, the folders to merge in place of playing.

  // Whether the load on the machine changes how well a player plays.
  bool is_timed(int player) const;
};

// None if it printed the help instead. What the command leaves to the machine stays kAutomatic. Throws
// UsageError, or std::runtime_error for a damaged folder.
std::optional<Plan> parse_plan(const Arguments& arguments);

// Turns the flags that name players into the players of a plan.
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

// Of the weights and the network, where they come from files. Throws std::runtime_error.
std::string checksum_files(const EvaluatorOptions& options);

// Fits a command to the match that its folder already holds.
// It only reads the folder. The steps are in the order of their use, and throw UsageError where the command
// contradicts the folder.
class Resumption {
 public:
  // Throws std::runtime_error if the folder is damaged.
  Resumption(std::filesystem::path folder, Arguments arguments);

  bool gives(std::string_view flag) const;
  int rounds_begun() const { return standings_.rounds_begun(); }

  // These take from the folder what the command leaves out.
  void inherit_run(Plan& plan) const;
  void inherit_terms(MatchSettings& settings, Lineup& lineup) const;
  void recall_players(Lineup& lineup, bool founders_too) const;

  // Puts the plan's players in the folder's order, with the newcomers last.
  void seat_players(Plan& plan) const;
  // Lets the folder's players rest if they have no game to play, and checks the files of the others.
  void ready_players(Plan& plan) const;

 private:
  const MatchSettings& stored() const { return standings_.settings(); }
  // With those of `common` that the command has set.
  EngineOptions overridden(EngineOptions options, const EngineOptions& common) const;
  void require_same(MatchSettings wanted) const;
  void join(Plan& plan) const;

  std::filesystem::path folder_;
  Arguments arguments_;
  Standings standings_;
};

}  // namespace hayago::match
