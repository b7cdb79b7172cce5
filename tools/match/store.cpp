#include "tools/match/store.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "tools/match/schedule.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {
namespace {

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
