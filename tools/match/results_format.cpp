#include "tools/match/results_format.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "engine/base/encoding.hpp"
#include "tools/match/clocks.hpp"

namespace hayago::match {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
// For settings that a reader of the first would take amiss: added players, byo-yomi and Fischer's clock.
constexpr int kExtendedVersion = 2;
constexpr std::array<std::string_view, 3> kCompensationNames = {"none", "n-1", "n"};
constexpr std::array<std::string_view, 2> kColorsNames = {"alternate", "fixed"};
// Ours nest three deep. The library recurses when it copies or prints.
constexpr int kMaxNesting = 16;

void require(bool holds, std::string_view field) {
  if (!holds) throw std::runtime_error(fmt::format("'{}' is not valid", field));
}

template <typename Enum>
Enum read_enum(const Json& json, const char* field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, json.at(field).get<std::string>());
  require(found != names.end(), field);
  return static_cast<Enum>(found - names.begin());
}

double read_number(const Json& json, const char* field, double min, double max) {
  const Json& value = json.at(field);
  require(value.is_number() && value.get<double>() >= min && value.get<double>() <= max, field);
  return value.get<double>();
}

int read_integer(const Json& json, const char* field, int min, int max) {
  require(json.at(field).is_number_integer(), field);
  return static_cast<int>(read_number(json, field, min, max));
}

double thousandths(double value) { return std::round(value * 1000) / 1000; }

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

template <typename Read>
auto parse_versioned(std::string_view text, int newest, Read read) {
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxNesting)
        throw std::runtime_error(fmt::format("values are nested more than {} deep", kMaxNesting));
      return true;
    });
    if (json.at("version") != kFormatVersion && json.at("version") != newest) {
      throw std::runtime_error(fmt::format("the format is version {}, and this Hayago reads up to version {}",
                                           excerpt(dump(json.at("version"))), newest));
    }
    return read(json);
  } catch (const Json::parse_error&) {
    throw std::runtime_error("this is not valid JSON");
  } catch (const Json::exception& error) {
    const std::string message = error.what();  // "[json.exception.out_of_range.403] key 'komi' not found"
    throw std::runtime_error(message.substr(message.find(' ') + 1));
  }
}

// The names of its fields tell the system.
Json clock_to_json(const TimeControl& time) {
  if (time.system == TimeSystem::kFischer) return {{"main", time.main_time}, {"increment", time.period}};
  const char* const count = time.system == TimeSystem::kByoYomi ? "periods" : "stones";
  return {{"main", time.main_time}, {"period", time.period}, {count, time.count}};
}

TimeControl clock_from_json(const Json& json) {
  const auto seconds = [&](const char* field) { return read_number(json, field, 0, kMaxSeconds); };
  if (json.contains("increment")) return TimeControl::fischer(seconds("main"), seconds("increment"));
  if (json.contains("periods"))
    return TimeControl::byo_yomi(seconds("main"), seconds("period"),
                                 read_integer(json, "periods", 1, kMaxPoints));
  return TimeControl::canadian(seconds("main"), seconds("period"),
                               read_integer(json, "stones", 0, kMaxPoints));
}

Json to_json(const MatchSettings& settings) {
  Json players = Json::array();
  for (const Entrant& player : settings.players) {
    players.push_back({{"name", player.name}, {player.external ? "command" : "options", player.definition}});
    if (!player.weights_checksum.empty()) players.back()["weights_checksum"] = player.weights_checksum;
    if (!player.engine_version.empty()) players.back()["engine_version"] = player.engine_version;
    if (!player.directory.empty()) players.back()["directory"] = player.directory;
    if (player.joined_after) players.back()["joined_after"] = *player.joined_after;
  }
  const TimeSystem system = settings.time.system;
  const bool is_extended = settings.players.back().joined_after || system == TimeSystem::kByoYomi ||
                           system == TimeSystem::kFischer;
  Json json = {{"version", is_extended ? kExtendedVersion : kFormatVersion},
               {"players", players},
               {"gauntlet", nullptr},
               {"size", settings.size},
               {"komi", settings.komi},
               {"rules", format_rules(settings.rules)},
               {"handicap", settings.handicap},
               {"handicap_compensation", kCompensationNames[static_cast<int>(settings.rules.compensation)]},
               {"colors", kColorsNames[settings.fixed_colors ? 1 : 0]},
               {"opening_moves", settings.opening_moves},
               {"max_moves", settings.max_moves},
               {"time", clock_to_json(settings.time)},
               {"seed", settings.seed},
               {"sprt", nullptr}};
  if (!settings.common_options.empty()) json["common_options"] = settings.common_options;
  if (settings.baseline) json["gauntlet"] = settings.players[*settings.baseline].name;
  if (const auto& sprt = settings.sprt) {
    json["sprt"] = {{"elo0", sprt->elo0}, {"elo1", sprt->elo1}, {"alpha", sprt->alpha}, {"beta", sprt->beta}};
  }
  return json;
}

void read_players(const Json& json, MatchSettings& settings) {
  const Json& players = json.at("players");
  require(players.is_array() && players.size() >= 2 && players.size() <= kMaxPlayers, "players");
  std::optional<int> joined_after;
  for (const Json& player : players) {
    const int earlier = static_cast<int>(settings.players.size());
    const bool is_baseline = player.at("name") == json.at("gauntlet");
    if (is_baseline) settings.baseline = earlier;
    if (joined_after || player.contains("joined_after")) {
      require(earlier >= 2 && !is_baseline, "joined_after");
      const int pairings = json.at("gauntlet").is_null() ? earlier * (earlier + 1) / 2 : earlier;
      joined_after = read_integer(player, "joined_after", joined_after.value_or(0), kMaxGames / pairings);
    }
    const bool external = player.contains("command");
    require(settings.find_player(player.at("name")) < 0, "name");
    settings.players.push_back({player.at("name"), external, player.at(external ? "command" : "options"),
                                player.value("weights_checksum", ""), player.value("engine_version", ""),
                                player.value("directory", ""), joined_after});
  }
  require(settings.baseline || json.at("gauntlet").is_null(), "gauntlet");
}

MatchSettings settings_from_json(const Json& json) {
  MatchSettings settings;
  read_players(json, settings);
  settings.size = read_integer(json, "size", kMinBoardSize, kMaxBoardSize);
  settings.komi = read_number(json, "komi", -kMaxPoints, kMaxPoints);
  const auto rules = parse_rules(json.at("rules").get<std::string>());
  require(rules.has_value(), "rules");
  settings.rules = *rules;
  settings.rules.compensation = read_enum<Compensation>(json, "handicap_compensation", kCompensationNames);
  settings.handicap = read_integer(json, "handicap", 0, kMaxPoints);
  settings.fixed_colors = json.contains("colors") && read_enum<bool>(json, "colors", kColorsNames);
  settings.opening_moves = read_integer(json, "opening_moves", 0, kMaxPoints);
  settings.max_moves = read_integer(json, "max_moves", 1, kMaxGameMoves);
  settings.time = clock_from_json(json.at("time"));
  json.at("seed").get_to(settings.seed);
  if (const Json& sprt = json.at("sprt"); !sprt.is_null()) {
    settings.sprt =
        Sprt{read_number(sprt, "elo0", -kMaxElo, kMaxElo), read_number(sprt, "elo1", -kMaxElo, kMaxElo),
             read_number(sprt, "alpha", kLeastErrorRate, kLargestErrorRate),
             read_number(sprt, "beta", kLeastErrorRate, kLargestErrorRate)};
  }
  settings.common_options = json.value("common_options", "");
  return settings;
}

RunFlags run_flags_from_json(const Json& json) {
  RunFlags run;
  if (json.contains("games")) run.games = read_integer(json, "games", 1, kMaxGames);
  if (json.contains("concurrency")) run.concurrency = read_integer(json, "concurrency", 1, kMaxConcurrency);
  if (json.contains("timeout")) run.timeout = read_number(json, "timeout", kShortestTimeout, kMaxSeconds);
  return run;
}

Shard shard_from_json(const Json& json) {
  if (!json.contains("shard")) return {};
  const int count = read_integer(json.at("shard"), "count", 1, kMaxGames);
  return {read_integer(json.at("shard"), "index", 1, count), count};
}

GameRecord record_from_json(const Json& json) {
  GameRecord record;
  record.number = read_integer(json, "game", 1, kMaxGames);
  json.at("black").get_to(record.black);
  json.at("white").get_to(record.white);
  json.at("result").get_to(record.result);
  require(record.result == "0" || record.result == kVoidResult || record.result.starts_with("B+") ||
              record.result.starts_with("W+"),
          "result");
  record.ending = read_enum<Ending>(json, "reason", kEndingNames);
  record.detail = json.value("detail", "");
  record.moves = read_integer(json, "moves", 0, kMaxGameMoves);
  json.at("seconds").get_to(record.seconds);
  json.at("playouts").get_to(record.playouts);
  json.at("fair_timing").get_to(record.fair_timing);
  json.at("fingerprint").get_to(record.fingerprint);
  json.at("board").get_to(record.board);
  for (const Json& rate : json.at("win_rates")) {
    record.win_rates.push_back(rate.is_null() ? std::nullopt : std::optional(rate.get<double>()));
  }
  // Before the field, no external engine reported any, and only those have no playouts.
  record.referee_win_rates = json.value("referee_win_rates", record.playouts[0] + record.playouts[1] == 0);
  return record;
}

}  // namespace

std::string sgf_path(int number) { return fmt::format("games/{:05}.sgf", number); }

std::string format_settings(const MatchSettings& settings, Shard shard, const RunFlags& run) {
  Json json = to_json(settings);
  if (run.games) json["games"] = *run.games;
  if (run.concurrency) json["concurrency"] = *run.concurrency;
  if (run.timeout) json["timeout"] = *run.timeout;
  if (!shard.is_whole()) json["shard"] = {{"index", shard.index}, {"count", shard.count}};
  return dump(json, 2) + '\n';
}

std::string format_record(const GameRecord& record) {
  Json json = {{"version", kFormatVersion},      {"game", record.number},
               {"black", record.black},          {"white", record.white},
               {"result", record.result},        {"moves", record.moves},
               {"sgf", sgf_path(record.number)}, {"reason", ending_name(record.ending)}};
  if (!record.detail.empty()) json["detail"] = record.detail;
  json["seconds"] = {thousandths(record.seconds[0]), thousandths(record.seconds[1])};
  json["playouts"] = record.playouts;
  json["fair_timing"] = record.fair_timing;
  json["fingerprint"] = record.fingerprint;
  json["board"] = record.board;
  Json& rates = json["win_rates"] = Json::array();
  for (const auto& rate : record.win_rates) rates.push_back(rate ? Json(thousandths(*rate)) : Json());
  json["referee_win_rates"] = record.referee_win_rates;
  return dump(json) + '\n';
}

MatchSettings parse_settings(std::string_view text) {
  return parse_versioned(text, kExtendedVersion, settings_from_json);
}

Shard parse_stored_shard(std::string_view settings_text) {
  return parse_versioned(settings_text, kExtendedVersion, shard_from_json);
}

RunFlags parse_run_flags(std::string_view settings_text) {
  return parse_versioned(settings_text, kExtendedVersion, run_flags_from_json);
}

GameRecord parse_record(std::string_view line) {
  return parse_versioned(line, kFormatVersion, record_from_json);
}

}  // namespace hayago::match
