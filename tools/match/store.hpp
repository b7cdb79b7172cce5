// A match's folder. A game counts once its line is in results.jsonl, which is written after its SGF file.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "tools/match/journal.hpp"
#include "tools/match/record.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {

bool holds_match(const std::filesystem::path& folder);
bool holds_results(const std::filesystem::path& folder);
// The files that hold a match's settings and games.
std::vector<std::string> match_files(const std::filesystem::path& folder);

// These leave the folder alone, so a match may be running in it. They throw std::runtime_error with the file,
// the line and the fault.
MatchSettings read_settings(const std::filesystem::path& folder);
Shard read_shard(const std::filesystem::path& folder);
RunFlags read_run_flags(const std::filesystem::path& folder);
std::vector<GameRecord> read_records(const std::filesystem::path& folder, const MatchSettings& settings);

class Store {
 public:
  // Starts a match in the folder, or resumes the one there if its settings are the same. A new folder
  // is marked as the shard's. Throws UsageError for other settings.
  Store(std::filesystem::path folder, const MatchSettings& settings, Shard shard = {},
        const RunFlags& run = {});

  // Both replace match.json in one step, and touch no other file.
  void remember(const RunFlags& run) const;
  void admit(std::span<const Entrant> newcomers, const RunFlags& run) const;

  const std::filesystem::path& folder() const { return folder_; }

  // For a shard's folder that takes in the games of others.
  void remove_shard_mark() const;

  // The games are on the disk once it returns.
  void add(std::span<const FinishedGame> games);
  // Returns the file.
  std::filesystem::path write_report(std::string_view html) const;

 private:
  std::filesystem::path folder_;
  Journal results_;
};

}  // namespace hayago::match
