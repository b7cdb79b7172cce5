// What defines a match. Games played under equal settings can be counted together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/time/time_control.hpp"
#include "tools/match/statistics.hpp"

namespace hayago::match {

inline constexpr int kMaxPlayers = 256;
inline constexpr int kMaxGames = 1'000'000;  // Of a whole match.

struct Entrant {
  std::string name;
  bool external = false;
  // An external engine's command line, or those of Hayago's options that can change a move.
  std::string definition;
  std::string weights_checksum;  // Of the file, if Hayago is given one.
  std::string engine_version;    // Empty if unknown.
};

// Part `index` of `count`, from 1.
struct Shard {
  int index = 1;
  int count = 1;

  bool is_whole() const { return count == 1; }
  friend bool operator==(Shard, Shard) = default;
};

struct MatchSettings {
  std::vector<Entrant> players;
  std::optional<int> baseline;  // The player whom all others meet in a gauntlet; none in a round robin.
  int size = 9;
  double komi = kDefaultKomi;
  Rules rules;
  int handicap = 0;
  bool fixed_colors = false;  // If so, the first player of a pairing always has Black.
  int opening_moves = 0;
  int max_moves = 0;
  TimeControl time;
  std::uint64_t seed = 1;
  std::optional<Sprt> sprt;

  Color first_mover() const { return handicap > 0 ? Color::kWhite : Color::kBlack; }
  // The player whose rating is 0.
  int anchor() const { return baseline.value_or(static_cast<int>(players.size()) - 1); }
};

}  // namespace hayago::match
