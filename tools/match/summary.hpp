// The results in words and tables, for the terminal and for the report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/match/standings.hpp"

namespace hayago::match {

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
