// Fits a command to the match that its folder already holds.
#pragma once

#include "tools/match/plan.hpp"
#include "tools/match/standings.hpp"

namespace hayago::match {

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
