#include "tools/match/store.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "engine/base/files.hpp"
#include "engine/base/read_file.hpp"
#include "tools/match/difference.hpp"
#include "tools/match/results_format.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSettingsFile = "match.json";
constexpr const char* kResultsFile = "results.jsonl";
constexpr const char* kReportFile = "report.html";
constexpr std::size_t kMaxSettingsMib = 1;
constexpr std::size_t kMaxResultsMib = 8192;  // A 19x19 game takes 3 KB.

fs::path games_folder(const fs::path& folder) { return (folder / sgf_path(1)).parent_path(); }

fs::path with_subfolders(fs::path folder) {
  std::error_code error;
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

auto read_settings_file(const fs::path& folder, auto parse) {
  const fs::path file = folder / kSettingsFile;
  const std::string text = read_file(file, kMaxSettingsMib);
  try {
    return parse(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void write_settings(const fs::path& folder, const MatchSettings& settings, Shard shard, const RunFlags& run) {
  const std::string text = format_settings(settings, shard, run);
  if (text.size() > kMaxSettingsMib << 20) {
    throw std::runtime_error(fmt::format("the players' definitions take more than {} MiB", kMaxSettingsMib));
  }
  gtp::replace_file(folder / kSettingsFile, text);
  gtp::sync_folder(folder);
}

}  // namespace

bool holds_match(const fs::path& folder) {
  std::error_code unreachable;
  return fs::exists(folder / kSettingsFile, unreachable);
}

bool holds_results(const fs::path& folder) { return fs::exists(folder / kResultsFile); }

std::vector<std::string> match_files(const fs::path& folder) {
  std::vector<std::string> files = {folder / kSettingsFile, folder / kResultsFile};
  std::error_code absent;
  for (const auto& game : fs::directory_iterator(games_folder(folder), absent)) files.push_back(game.path());
  return files;
}

MatchSettings read_settings(const fs::path& folder) { return read_settings_file(folder, parse_settings); }

Shard read_shard(const fs::path& folder) { return read_settings_file(folder, parse_stored_shard); }

RunFlags read_run_flags(const fs::path& folder) { return read_settings_file(folder, parse_run_flags); }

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

Store::Store(fs::path folder, const MatchSettings& settings, Shard shard, const RunFlags& run)
    : folder_(with_subfolders(std::move(folder))), results_(folder_ / kResultsFile) {
  const fs::path results = folder_ / kResultsFile;
  if (holds_match(folder_)) {
    if (const auto difference = first_difference(read_settings(folder_), settings))
      refuse_folder(folder_, *difference);
    fs::resize_file(results, whole_lines(results).size());
  } else if (fs::is_empty(results)) {
    write_settings(folder_, settings, shard, run);
  } else {
    throw std::runtime_error(fmt::format("{} has results but no {}", folder_.string(), kSettingsFile));
  }
}

void Store::remember(const RunFlags& run) const {
  if (run != read_run_flags(folder_))
    write_settings(folder_, read_settings(folder_), read_shard(folder_), run);
}

void Store::admit(std::span<const Entrant> newcomers, const RunFlags& run) const {
  MatchSettings settings = read_settings(folder_);
  // They were planned before the folder was locked, and the games of later rounds would change their numbers.
  const int first_free = Schedule(settings).number(0, *newcomers.front().joined_after);
  for (const GameRecord& record : read_records(folder_, settings)) {
    if (record.number < first_free) continue;
    throw std::runtime_error(fmt::format("another match has just played in {}; try again", folder_.string()));
  }
  settings.players.insert(settings.players.end(), newcomers.begin(), newcomers.end());
  write_settings(folder_, settings, read_shard(folder_), run);
}

void Store::remove_shard_mark() const {
  if (!read_shard(folder_).is_whole())
    write_settings(folder_, read_settings(folder_), {}, read_run_flags(folder_));
}

void Store::add(std::span<const FinishedGame> games) {
  if (games.empty()) return;
  std::string lines;
  for (const FinishedGame& game : games) {
    gtp::replace_file(folder_ / sgf_path(game.record.number), game.sgf);
    lines += format_record(game.record);
  }
  gtp::sync_folder(games_folder(folder_));
  results_.append(lines);
}

fs::path Store::write_report(std::string_view html) const {
  gtp::replace_file(folder_ / kReportFile, html);
  return folder_ / kReportFile;
}

}  // namespace hayago::match
