// What defines a match. Games played under equal settings can be counted together.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/play/options.hpp"
#include "engine/play/time_control.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/match/statistics.hpp"

namespace hayago::match {

inline constexpr int kMaxPlayers = 256;
inline constexpr int kMaxGames = 1'000'000;  // Of a whole match.
inline constexpr int kMaxConcurrency = 1024;
inline constexpr double kShortestTimeout = 0.01;
inline constexpr double kMaxElo = 2000;
inline constexpr double kLeastErrorRate = 0.0001;
inline constexpr double kLargestErrorRate = 0.4;
inline constexpr std::array<std::string_view, 3> kCompensationNames = {"none", "n-1", "n"};

struct Entrant {
  std::string name;
  bool external = false;
  // An external engine's command line, or those of Hayago's options that can change a move.
  std::string definition;
  std::string weights_checksum;  // Of the file, if Hayago is given one.
  std::string engine_version;    // Empty if unknown.
  std::string directory;         // Where the paths in its definition start. Empty if unknown.
  // For a player who was added to a match: the rounds that had been begun. A round is a game of each pairing.
  std::optional<int> joined_after;
};

// The flags that may change from one run to the next. A folder remembers the last ones given.
struct RunFlags {
  std::optional<int> games;
  std::optional<int> concurrency;
  std::optional<double> timeout;

  friend bool operator==(const RunFlags&, const RunFlags&) = default;
};

struct MatchSettings {
  std::vector<Entrant> players;  // Those who were added come last.
  std::optional<int> baseline;   // The player whom all others meet in a gauntlet; none in a round robin.
  BoardSize size = 9;
  double komi = kDefaultKomi;
  Rules rules;
  int handicap = 0;
  bool fixed_colors = false;  // If so, the first player of a pairing always has Black.
  int opening_moves = 0;
  int max_moves = 0;
  TimeControl time;
  std::uint64_t seed = 1;
  std::optional<Sprt> sprt;
  std::string common_options;  // What a Hayago that is added starts from.

  Color first_mover() const { return handicap > 0 ? Color::kWhite : Color::kBlack; }
  // -1 if there is none of this name.
  int find_player(const std::string& name) const {
    const auto found = std::ranges::find(players, name, &Entrant::name);
    return found == players.end() ? -1 : static_cast<int>(found - players.begin());
  }
  // How many players the match began with.
  int founders() const {
    return static_cast<int>(
        std::ranges::count_if(players, [](const Entrant& one) { return !one.joined_after; }));
  }
  // The player whose rating is 0.
  int anchor() const { return baseline.value_or(founders() - 1); }
};

// Stands for threads, memory or concurrency that the user left to the match.
inline constexpr int kAutomatic = 0;

// What a definition leaves out.
EngineOptions default_player_options();

// Hayago's options as a folder keeps them, with nothing quoted: "--visits 100 --no-dynamic-komi". It is the
// same for every way of writing the same options. The device is left out, since shards differ in it.
std::string define(const EngineOptions& options);

struct Definition {
  EngineOptions options;
  std::string unknown;  // Its flags that this Hayago lacks, or that it does not take with those values.
};

Definition parse_definition(const std::string& text);

// The first setting in which the two differ: "komi 7.5, not 6.5". An unknown engine version equals any.
std::optional<std::string> first_difference(const MatchSettings& stored, const MatchSettings& wanted);

// Throws UsageError, for a folder that differs from what is wanted as the words say.
[[noreturn]] void refuse_folder(const std::filesystem::path& folder, const std::string& difference);

inline constexpr int kMaxSeconds = 1'000'000;

// The value of --time. Throws UsageError.
TimeControl parse_time(const std::string& text);
std::string describe_clock(const TimeControl& time);  // "600 s and 5 periods of 30 s", "no clock".

// One way of telling an engine of the clock.
struct ClockCommand {
  std::string name;
  std::string arguments;
  // Plain GTP has neither byo-yomi nor Fischer's clock. A Canadian period for one stone then stands in, which
  // never promises more time than there is.
  bool stands_in = false;
};

// The best first. None without a clock.
std::vector<ClockCommand> clock_commands(const TimeControl& time);
// The seconds and the count of `time_left`.
std::pair<int, int> time_left_of(const GameClock& clock, bool stands_in);

}  // namespace hayago::match
