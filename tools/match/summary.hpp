// The results so far: added up, and in words and tables for the terminal and for the report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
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

// The games that this run finished.
struct Throughput {
  int games = 0;
  std::uint64_t visits = 0;  // Of the players in this process.
  std::uint64_t playouts = 0;
  double seconds = 0;

  void add(const GameRecord& game) {
    ++games;
    visits += game.visits[0] + game.visits[1];
    playouts += game.playouts[0] + game.playouts[1];
  }
};

struct Rating {
  int player = 0;
  std::optional<Estimate> elo;
};

using TextTable = std::vector<std::vector<std::string>>;  // The first row is the heading.

std::vector<Rating> ranking(const Standings& standings);  // The strongest first.
std::string describe_terms(const MatchSettings& settings);
TextTable pairing_table(const Standings& standings);
TextTable player_table(const Standings& standings, const std::vector<Rating>& ratings);
// Sentences on what qualifies the numbers: duplicates, forfeits, unfair timing.
std::vector<std::string> remarks(const Standings& standings);

std::string format_summary(const Standings& standings);
std::string format_throughput(const Throughput& throughput);
std::string format_progress(const Standings& standings, const Throughput& throughput, int games_left);

// One page of HTML that needs no other file. The moves come from the SGF files in the match's folder.
std::string make_report(const Standings& standings, const std::filesystem::path& folder);

}  // namespace hayago::match
