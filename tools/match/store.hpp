// A match's folder. A game counts once its line is in results.jsonl, which is written after its SGF file.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "engine/base/files.hpp"
#include "tools/match/record.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {

// What match.json holds.
struct StoredMatch {
  MatchSettings settings;
  Shard shard;
  RunFlags run;
};

// Both end in a newline. The record has no other.
std::string format_match(const StoredMatch& match);
std::string format_record(const GameRecord& record);
// Both throw std::runtime_error for text that is damaged, or of a later version.
StoredMatch parse_match(std::string_view text);
GameRecord parse_record(std::string_view line);

bool holds_match(const std::filesystem::path& folder);
bool holds_results(const std::filesystem::path& folder);

// These leave the folder alone, so a match may be running in it. They throw std::runtime_error with the file,
// the line and the fault.
StoredMatch read_match(const std::filesystem::path& folder);
std::vector<GameRecord> read_records(const std::filesystem::path& folder, const MatchSettings& settings);

class Store {
 public:
  // Starts a match in the folder, or resumes the one there if its settings are the same. A new folder
  // is marked as the shard's. Throws UsageError for other settings, and ForeignFile if the folder has
  // someone else's file where the match would write.
  Store(std::filesystem::path folder, const StoredMatch& match);

  // Both replace match.json in one step, and touch no other file.
  void remember(Shard shard, const RunFlags& run) const;
  void admit(std::span<const Entrant> newcomers, const RunFlags& run) const;

  const std::filesystem::path& folder() const { return folder_; }

  // The games are on the disk once it returns.
  void add(std::span<const FinishedGame> games);
  // Returns the file.
  std::filesystem::path write_report(std::string_view html) const;

 private:
  std::filesystem::path folder_;
  Journal results_;
};

}  // namespace hayago::match
