// The folder, and the JSON of its match.json and results.jsonl.
#include "tools/match/store.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>
#include <sstream>

#include "engine/base/json.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {
namespace {

constexpr int kSettingsVersion = 2;  // Version 1 lacks added players, byo-yomi and Fischer's clock.
constexpr int kRecordVersion = 1;
constexpr std::array<std::string_view, 2> kColorsNames = {"alternate", "fixed"};

double thousandths(double value) { return std::round(value * 1000) / 1000; }

JsonField parse_versioned(std::string_view text, int newest) {
  JsonField json = JsonField::parse(text);
  if (const int version = json["version"].integer(1); version > newest) {
    throw std::runtime_error(
        fmt::format("the format is version {}, and this Hayago reads up to version {}", version, newest));
  }
  return json;
}

// The names of its fields tell the system.
Json clock_to_json(const TimeControl& time) {
  if (time.system == TimeSystem::kFischer) return {{"main", time.main_time}, {"increment", time.period}};
  const char* const count = time.system == TimeSystem::kByoYomi ? "periods" : "stones";
  return {{"main", time.main_time}, {"period", time.period}, {count, time.count}};
}

TimeControl clock_from_json(const JsonField& json) {
  const auto seconds = [&](const char* field) { return json[field].number(0, kMaxSeconds); };
  if (json["increment"]) return TimeControl::fischer(seconds("main"), seconds("increment"));
  if (json["periods"])
    return TimeControl::byo_yomi(seconds("main"), seconds("period"), json["periods"].integer(1, kMaxPoints));
  return TimeControl::canadian(seconds("main"), seconds("period"), json["stones"].integer(0, kMaxPoints));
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
  Json json = {{"version", kSettingsVersion},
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

void read_players(const JsonField& json, MatchSettings& settings) {
  const std::vector<JsonField> players = json["players"].items();
  if (players.size() < 2 || players.size() > kMaxPlayers)
    json["players"].refuse(fmt::format("from 2 to {}", kMaxPlayers));
  const JsonField gauntlet = json["gauntlet"];
  std::optional<int> joined_after;
  for (const JsonField& player : players) {
    const int earlier = static_cast<int>(settings.players.size());
    const std::string name = player["name"].text();
    if (settings.find_player(name) >= 0) player["name"].refuse("unique");
    if (gauntlet && gauntlet.text() == name) settings.baseline = earlier;
    if (const JsonField round = player["joined_after"]; joined_after || round) {
      if (earlier < 2 || settings.baseline == earlier)
        round.refuse("absent for a player that a match began with");
      const int pairings = gauntlet ? earlier : earlier * (earlier + 1) / 2;
      joined_after = round.integer(joined_after.value_or(0), kMaxGames / pairings);
    }
    const bool external = static_cast<bool>(player["command"]);
    settings.players.push_back({name, external, player[external ? "command" : "options"].text(),
                                player["weights_checksum"].text_or(""), player["engine_version"].text_or(""),
                                player["directory"].text_or(""), joined_after});
  }
  if (gauntlet && !settings.baseline) gauntlet.refuse("a player's name");
}

MatchSettings settings_from_json(const JsonField& json) {
  MatchSettings settings;
  read_players(json, settings);
  settings.size = json["size"].json().get<BoardSize>();
  settings.komi = json["komi"].number(-kMaxPoints, kMaxPoints);
  const auto rules = parse_rules(json["rules"].text());
  if (!rules) json["rules"].refuse("a known rule set");
  settings.rules = *rules;
  settings.rules.compensation =
      static_cast<Compensation>(json["handicap_compensation"].choice(kCompensationNames));
  settings.handicap = json["handicap"].integer(0, kMaxPoints);
  settings.fixed_colors = json["colors"] && json["colors"].choice(kColorsNames) == 1;
  settings.opening_moves = json["opening_moves"].integer(0, kMaxPoints);
  settings.max_moves = json["max_moves"].integer(1, kMaxGameMoves);
  settings.time = clock_from_json(json["time"]);
  settings.seed = json["seed"].count();
  if (const JsonField sprt = json["sprt"]) {
    settings.sprt = Sprt{sprt["elo0"].number(-kMaxElo, kMaxElo), sprt["elo1"].number(-kMaxElo, kMaxElo),
                         sprt["alpha"].number(kLeastErrorRate, kLargestErrorRate),
                         sprt["beta"].number(kLeastErrorRate, kLargestErrorRate)};
  }
  settings.common_options = json["common_options"].text_or("");
  return settings;
}

namespace fs = std::filesystem;

constexpr const char* kSettingsFile = "match.json";
constexpr const char* kResultsFile = "results.jsonl";
constexpr const char* kReportFile = "report.html";
constexpr std::size_t kMaxSettingsMib = 1;
constexpr std::size_t kMaxResultsMib = 8192;  // A 19x19 game takes 3 KB.

fs::path games_folder(const fs::path& folder) { return (folder / sgf_path(1)).parent_path(); }

FileKind holding(std::string name, std::string mark) {
  return {std::move(name),
          [mark = std::move(mark)](std::string_view text) { return text.find(mark) != std::string::npos; }};
}

FileKind report_kind() { return holding("a match's report", "<title>Hayago match</title>"); }
FileKind game_kind() { return holding("a game of a match", "[Hayago match, game "); }

// Before anything is written, so that a refusal leaves the folder as it was.
fs::path prepared(fs::path folder) {
  report_kind().require(folder / kReportFile);
  std::error_code error;
  if (!holds_match(folder)) {
    FileKind{"part of a match, which would have a match.json", [](std::string_view) { return false; }}
        .require(folder / kResultsFile);
    for (const fs::path& game : fs::directory_iterator(games_folder(folder), error)) {
      const auto number = parse_number<int>(game.stem().string());
      if (number && game == folder / sgf_path(*number)) game_kind().require(game);
    }
  }
  fs::create_directories(games_folder(folder), error);
  if (error) throw std::system_error(error, "cannot create the folder " + folder.string());
  return folder;
}

// A crash can leave a last line without its newline. That game was never counted, and is played again.
std::string whole_lines(const fs::path& file) {
  std::string text = read_file(file, kMaxResultsMib);
  text.erase(text.rfind('\n') + 1);
  return text;
}

void write_match(const fs::path& folder, const StoredMatch& match) {
  const std::string text = format_match(match);
  if (text.size() > kMaxSettingsMib << 20) {
    throw std::runtime_error(fmt::format("the players' definitions take more than {} MiB", kMaxSettingsMib));
  }
  Draft(folder / kSettingsFile, holding("the settings of a match", "\"players\"")).publish(text);
  sync_folder(folder);
}

}  // namespace

std::string sgf_path(int number) { return fmt::format("games/{:05}.sgf", number); }

std::string format_match(const StoredMatch& match) {
  const auto& [settings, shard, run] = match;
  Json json = to_json(settings);
  if (run.games) json["games"] = *run.games;
  if (run.concurrency) json["concurrency"] = *run.concurrency;
  if (run.timeout) json["timeout"] = *run.timeout;
  if (!shard.is_whole()) json["shard"] = {{"index", shard.index}, {"count", shard.count}};
  return format_json(json, 2) + '\n';
}

std::string format_record(const GameRecord& record) {
  Json json = {{"version", kRecordVersion},      {"game", record.number},
               {"black", record.black},          {"white", record.white},
               {"result", record.result},        {"moves", record.moves},
               {"sgf", sgf_path(record.number)}, {"reason", ending_name(record.ending)}};
  if (!record.detail.empty()) json["detail"] = record.detail;
  json["seconds"] = {thousandths(record.seconds[0]), thousandths(record.seconds[1])};
  json["visits"] = record.visits;
  json["playouts"] = record.playouts;
  json["fair_timing"] = record.fair_timing;
  json["fingerprint"] = record.fingerprint;
  json["board"] = record.board;
  Json& rates = json["win_rates"] = Json::array();
  for (const auto& rate : record.win_rates) rates.push_back(rate ? Json(thousandths(*rate)) : Json());
  json["referee_win_rates"] = record.referee_win_rates;
  return format_json(json) + '\n';
}

StoredMatch parse_match(std::string_view text) {
  const JsonField json = parse_versioned(text, kSettingsVersion);
  StoredMatch match{settings_from_json(json)};
  if (const JsonField shard = json["shard"]) {
    match.shard.count = shard["count"].integer(1, kMaxGames);
    match.shard.index = shard["index"].integer(1, match.shard.count);
  }
  if (json["games"]) match.run.games = json["games"].integer(1, kMaxGames);
  if (json["concurrency"]) match.run.concurrency = json["concurrency"].integer(1, kMaxConcurrency);
  if (json["timeout"]) match.run.timeout = json["timeout"].number(kShortestTimeout, kMaxSeconds);
  return match;
}

GameRecord parse_record(std::string_view line) {
  const JsonField json = parse_versioned(line, kRecordVersion);
  GameRecord record{.number = json["game"].integer(1, kMaxGames),
                    .black = json["black"].text(),
                    .white = json["white"].text(),
                    .result = json["result"].text(),
                    .ending = static_cast<Ending>(json["reason"].choice(kEndingNames)),
                    .detail = json["detail"].text_or(""),
                    .moves = json["moves"].integer(0, kMaxGameMoves),
                    .fingerprint = json["fingerprint"].text(),
                    .fair_timing = json["fair_timing"].flag()};
  if (record.result != "0" && record.result != kVoidResult && !record.result.starts_with("B+") &&
      !record.result.starts_with("W+")) {
    json["result"].refuse("as in SGF");
  }
  for (const int side : {0, 1}) {
    record.seconds[side] = json["seconds"].items(2)[side].number(0);
    if (json["visits"]) record.visits[side] = json["visits"].items(2)[side].count();
    record.playouts[side] = json["playouts"].items(2)[side].count();
  }
  for (const JsonField& row : json["board"].items()) record.board.push_back(row.text());
  for (const JsonField& rate : json["win_rates"].items())
    record.win_rates.push_back(rate ? std::optional(rate.number(0, 1)) : std::nullopt);
  // Where the field is absent, no external engine reported any, and only those have no playouts.
  const JsonField by_referee = json["referee_win_rates"];
  record.referee_win_rates = by_referee ? by_referee.flag() : record.playouts[0] + record.playouts[1] == 0;
  return record;
}

bool holds_match(const fs::path& folder) {
  std::error_code unreachable;
  return fs::exists(folder / kSettingsFile, unreachable);
}

bool holds_results(const fs::path& folder) { return fs::exists(folder / kResultsFile); }

StoredMatch read_match(const fs::path& folder) {
  const fs::path file = folder / kSettingsFile;
  const std::string text = read_file(file, kMaxSettingsMib);
  try {
    return parse_match(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::vector<GameRecord> read_records(const fs::path& folder, const MatchSettings& settings) {
  const fs::path file = folder / kResultsFile;
  const Schedule schedule(settings);
  std::istringstream lines(whole_lines(file));
  std::vector<GameRecord> records;
  std::set<int> numbers;
  int line_number = 1;
  for (std::string line; std::getline(lines, line); ++line_number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const GameRecord& record = records.emplace_back(parse_record(line));
      const Fixture fixture = schedule.fixture(record.number);
      if (record.black != settings.players[fixture.black].name ||
          record.white != settings.players[fixture.white].name) {
        throw std::runtime_error("the game is not of this match");
      }
      if (!numbers.insert(record.number).second) throw std::runtime_error("the game is listed twice");
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}, line {}: {}", file.string(), line_number, error.what()));
    }
  }
  return records;
}

Store::Store(fs::path folder, const StoredMatch& match)
    : folder_(prepared(std::move(folder))),
      results_(folder_ / kResultsFile, "another match is running in " + folder_.string() +
                                           "; give each match or shard its own --out") {
  if (!holds_match(folder_)) {
    write_match(folder_, match);
    return;
  }
  if (const auto difference = first_difference(read_match(folder_).settings, match.settings))
    refuse_folder(folder_, *difference);
  fs::resize_file(results_.file(), whole_lines(results_.file()).size());
}

void Store::remember(Shard shard, const RunFlags& run) const {
  const StoredMatch stored = read_match(folder_);
  if (shard != stored.shard || run != stored.run) write_match(folder_, {stored.settings, shard, run});
}

void Store::admit(std::span<const Entrant> newcomers, const RunFlags& run) const {
  MatchSettings settings = read_match(folder_).settings;
  // They were planned before the folder was locked, and the games of later rounds would change their numbers.
  const int first_free = Schedule(settings).number(0, *newcomers.front().joined_after);
  for (const GameRecord& record : read_records(folder_, settings)) {
    if (record.number < first_free) continue;
    throw std::runtime_error(fmt::format("another match has just played in {}; try again", folder_.string()));
  }
  settings.players.insert(settings.players.end(), newcomers.begin(), newcomers.end());
  write_match(folder_, {settings, {}, run});
}

void Store::add(std::span<const FinishedGame> games) {
  if (games.empty()) return;
  std::string lines;
  for (const FinishedGame& game : games) {
    Draft(folder_ / sgf_path(game.record.number), game_kind()).publish(game.sgf);
    lines += format_record(game.record);
  }
  sync_folder(games_folder(folder_));
  results_.append(lines);
}

fs::path Store::write_report(std::string_view html) const {
  Draft(folder_ / kReportFile, report_kind()).publish(html);
  return folder_ / kReportFile;
}

}  // namespace hayago::match
