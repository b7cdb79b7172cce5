// A query of KataGo's analysis protocol, read and checked.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/play/options.hpp"
#include "engine/play/time_control.hpp"
#include "engine/search/request.hpp"

namespace hayago::analysis {

using Json = nlohmann::json;

inline constexpr int kMaxQueryMoves = 2000;  // Each turn that waits holds its history.

class FieldError : public std::runtime_error {
 public:
  FieldError(std::string name, const std::string& message)
      : std::runtime_error(message), field(std::move(name)) {}

  std::string field;
};

// What the command line gives all queries, and each may override.
struct Settings {
  std::optional<Color> perspective = Color::kBlack;  // None for the player to move.
  std::uint64_t max_visits = 500;
  double max_seconds = kForever;
  std::size_t max_variation = kNoLimit;  // Beyond its first move.
};

struct QueriedTurn {
  int number = 0;
  int priority = 0;
  SearchRequest request;  // Without its limits.
  PointSet legal_points;
};

struct Query {
  std::string id;
  Settings settings;
  double report_seconds = kForever;
  bool policy = false;
  bool pv_visits = false;
  bool ownership = false;
  bool ownership_stdev = false;
  bool moves_ownership = false;
  bool moves_ownership_stdev = false;

  std::vector<QueriedTurn> turns;
  std::vector<std::string> unknown_fields;
};

// These throw FieldError.

std::string read_text(const Json& object, const char* field);
// None if the field is missing.
std::optional<std::vector<int>> read_turn_numbers(const Json& object, const char* field, int last);
// Passes over the many settings that only KataGo has.
void apply_settings(const Json& object, Settings& settings);
Query read_query(const Json& object, const Settings& defaults, const EngineOptions& options);

}  // namespace hayago::analysis
