// The results so far, added up.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/match/record.hpp"
#include "tools/match/schedule.hpp"
#include "tools/match/statistics.hpp"

namespace hayago::match {

struct PairingResult {
  Pairing pairing;
  Tally tally;
  // The test takes games in the schedule's order, an opening's two at a time, and its first verdict stands.
  // So it favours neither short games nor a colour, and a resumed match comes to the same end.
  Tally tested;
  Sprt::Verdict verdict = Sprt::Verdict::kOpen;
};

class Standings {
 public:
  explicit Standings(MatchSettings settings, std::vector<GameRecord> records = {});

  // The game must be new.
  void add(GameRecord record);

  const MatchSettings& settings() const { return settings_; }
  const std::string& name(int player) const { return settings_.players[player].name; }
  const Schedule& schedule() const { return schedule_; }
  const std::map<int, GameRecord>& games() const { return games_; }
  const std::vector<PairingResult>& pairings() const { return pairings_; }
  bool is_decided(int pairing) const { return pairings_[pairing].verdict != Sprt::Verdict::kOpen; }
  int rounds_begun() const { return rounds_begun_; }
  // The games that are still to be played, in order.
  std::vector<Fixture> missing(int games_per_pairing, Shard shard) const;
  Crosstable crosstable() const;
  // Maps each game that repeats the moves of an earlier one to that one. Forfeits are left out.
  std::map<int, int> duplicates() const;

 private:
  double points_of_player(int game) const;
  void advance_test(int pairing);

  MatchSettings settings_;
  Schedule schedule_;
  std::map<int, GameRecord> games_;
  std::vector<PairingResult> pairings_;
  int rounds_begun_ = 0;
};

}  // namespace hayago::match
