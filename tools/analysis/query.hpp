// KataGo's analysis protocol: its queries, read and checked, and their answers.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/json.hpp"
#include "engine/go/game.hpp"
#include "engine/play/analyst.hpp"
#include "engine/play/options.hpp"
#include "engine/play/time_control.hpp"
#include "engine/search/request.hpp"
#include "gtp/streams.hpp"

namespace hayago::analysis {

inline constexpr int kMaxQueryMoves = 2000;  // Each turn replays its game.

// What the command line gives all queries, and each may override.
struct Settings {
  std::optional<Color> perspective = Color::kBlack;  // None for the player to move.
  std::uint64_t max_visits = 500;
  std::uint64_t max_playouts = kNoLimit;  // What KataGo calls a playout is a visit.
  double max_seconds = kForever;
  std::size_t max_variation = kNoLimit;  // Beyond its first move.
  double wide_root_noise = 0;
};

struct QueriedTurn {
  enum class State : std::uint8_t { kWaiting, kStarted, kTerminated };

  int number = 0;
  std::int64_t priority = 0;
};

struct Query {
  std::string id;
  Settings settings;
  Game start;
  std::vector<PlayedMove> moves;
  std::vector<MoveBan> bans;
  double first_report_seconds = kForever;
  double report_seconds = kForever;
  bool policy = false;
  bool pv_visits = false;
  bool ownership = false;
  bool ownership_stdev = false;
  bool moves_ownership = false;
  bool moves_ownership_stdev = false;

  std::vector<QueriedTurn> turns;  // The most urgent first.
  // Of each of those. This alone changes.
  mutable std::vector<std::atomic<QueriedTurn::State>> states;

  Game game_at(int turn) const;
};

// These throw JsonError.

// None if the field is missing.
std::optional<std::vector<int>> read_turn_numbers(const JsonField& field, int last);
// False for the many settings that only KataGo has.
bool apply_setting(const std::string& name, std::string_view value, Settings& settings);
// Calls `warn` with the field and a message, for what changes nothing.
Query read_query(const JsonField& object, const Settings& defaults, const EngineOptions& options,
                 const std::function<void(const std::string&, const std::string&)>& warn);

// Without a search, or before its first leaf, it says that there are no results.
Json describe_turn(const Query& query, int turn, const Analyst& analyst, const Search* search,
                   std::uint64_t leaves_per_visit);

struct ServerOptions {
  EngineOptions engine;
  Settings settings;
  std::uint64_t leaves_per_visit = 0;  // 0 suits the backend.
  bool quits_at_once = false;
};

// Answers until the input ends or nobody reads the output. Throws BackendError if there is no device.
void serve(const ServerOptions& options, gtp::Input& input, gtp::Output& output);

}  // namespace hayago::analysis
