#include "tools/match/results_format.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "engine/text/encoding.hpp"

namespace hayago::match {
namespace {

using Json = nlohmann::ordered_json;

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

int read_integer(const Json& json, const char* field, int min, int max) {
  const Json& value = json.at(field);
  require(value.is_number_integer() && value.get<double>() >= min && value.get<double>() <= max, field);
  return value.get<int>();
}

double thousandths(double value) { return std::round(value * 1000) / 1000; }

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

template <typename Read>
auto parse_versioned(std::string_view text, Read read) {
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxNesting)
        throw std::runtime_error(fmt::format("values are nested more than {} deep", kMaxNesting));
      return true;
    });
    if (json.at("version") != kFormatVersion) {
      throw std::runtime_error(fmt::format("the format is version {}, and this Hayago reads version {}",
                                           excerpt(dump(json.at("version"))), kFormatVersion));
    }
    return read(json);
  } catch (const Json::parse_error&) {
    throw std::runtime_error("this is not valid JSON");
  } catch (const Json::exception& error) {
    throw std::runtime_error(error.what());
  }
}

Json to_json(const MatchSettings& settings) {
  Json players = Json::array();
  for (const Entrant& player : settings.players) {
    players.push_back({{"name", player.name}, {player.external ? "command" : "options", player.definition}});
    if (!player.weights_checksum.empty()) players.back()["weights_checksum"] = player.weights_checksum;
    if (!player.engine_version.empty()) players.back()["engine_version"] = player.engine_version;
  }
  const TimeControl& time = settings.time;
  Json json = {{"version", kFormatVersion},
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
               {"time", {{"main", time.main_time}, {"period", time.period}, {"stones", time.count}}},
               {"seed", settings.seed},
               {"sprt", nullptr}};
  if (settings.baseline) json["gauntlet"] = settings.players[*settings.baseline].name;
  if (const auto& sprt = settings.sprt) {
    json["sprt"] = {{"elo0", sprt->elo0}, {"elo1", sprt->elo1}, {"alpha", sprt->alpha}, {"beta", sprt->beta}};
  }
  return json;
}

MatchSettings settings_from_json(const Json& json) {
  MatchSettings settings;
  for (const Json& player : json.at("players")) {
    if (player.at("name") == json.at("gauntlet")) settings.baseline = settings.players.size();
    const bool external = player.contains("command");
    settings.players.push_back({player.at("name"), external, player.at(external ? "command" : "options"),
                                player.value("weights_checksum", ""), player.value("engine_version", "")});
  }
  require(settings.players.size() >= 2 && settings.players.size() <= kMaxPlayers, "players");
  settings.size = read_integer(json, "size", kMinBoardSize, kMaxBoardSize);
  json.at("komi").get_to(settings.komi);
  const auto rules = parse_rules(json.at("rules").get<std::string>());
  require(rules.has_value(), "rules");
  settings.rules = *rules;
  settings.rules.compensation = read_enum<Compensation>(json, "handicap_compensation", kCompensationNames);
  settings.handicap = read_integer(json, "handicap", 0, kMaxPoints);
  settings.fixed_colors = json.contains("colors") && read_enum<bool>(json, "colors", kColorsNames);
  settings.opening_moves = read_integer(json, "opening_moves", 0, kMaxPoints);
  settings.max_moves = read_integer(json, "max_moves", 1, kMaxGameMoves);
  const Json& time = json.at("time");
  settings.time = TimeControl::canadian(time.at("main"), time.at("period"), time.at("stones"));
  json.at("seed").get_to(settings.seed);
  if (const Json& sprt = json.at("sprt"); !sprt.is_null()) {
    settings.sprt = Sprt{sprt.at("elo0"), sprt.at("elo1"), sprt.at("alpha"), sprt.at("beta")};
  }
  return settings;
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

// The first thing about a player, if any, that has changed behind the same command line.
std::optional<std::string> silent_change(const Entrant& stored, const Entrant& wanted) {
  if (stored.name != wanted.name || stored.definition != wanted.definition) return std::nullopt;
  if (stored.weights_checksum != wanted.weights_checksum) {
    return fmt::format("the weights file of {} had other contents", stored.name);
  }
  const bool is_known = !stored.engine_version.empty() && !wanted.engine_version.empty();
  if (!is_known || stored.engine_version == wanted.engine_version) return std::nullopt;
  return fmt::format(
      "{} was version '{}', not '{}' (to mix their games, delete its engine_version from match.json)",
      stored.name, stored.engine_version, wanted.engine_version);
}

MatchSettings without_versions(MatchSettings settings) {
  for (Entrant& player : settings.players) player.engine_version.clear();
  return settings;
}

}  // namespace

std::string sgf_path(int number) { return fmt::format("games/{:05}.sgf", number); }

std::string format_settings(const MatchSettings& settings, Shard shard) {
  Json json = to_json(settings);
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

MatchSettings parse_settings(std::string_view text) { return parse_versioned(text, settings_from_json); }

Shard parse_stored_shard(std::string_view settings_text) {
  return parse_versioned(settings_text, shard_from_json);
}

GameRecord parse_record(std::string_view line) { return parse_versioned(line, record_from_json); }

std::optional<std::string> first_difference(const MatchSettings& stored, const MatchSettings& wanted) {
  for (std::size_t player = 0; player < std::min(stored.players.size(), wanted.players.size()); ++player) {
    if (auto change = silent_change(stored.players[player], wanted.players[player])) return change;
  }
  const Json old_json = to_json(without_versions(stored));
  const Json new_json = to_json(without_versions(wanted));
  for (const auto& item : old_json.items()) {
    const std::string old_value = dump(item.value());
    const std::string new_value = dump(new_json.at(item.key()));
    if (old_value != new_value) return fmt::format("{} {}, not {}", item.key(), old_value, new_value);
  }
  return std::nullopt;
}

}  // namespace hayago::match
