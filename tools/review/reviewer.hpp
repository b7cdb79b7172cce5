// Searches the positions of a game, all at once, and keeps each result on the disk as it comes.
#pragma once

#include <functional>
#include <optional>

#include "engine/play/analyst.hpp"
#include "tools/review/files.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {

// The engine's defaults, but for those that suit a judge better than a player.
EngineOptions review_options(EngineOptions options);

// The visits for each position, if the options set no limit.
std::uint64_t default_visits(const BackendLimits& limits, bool has_value, BoardSize size);

struct Progress {
  std::size_t resumed = 0;  // Positions that an earlier run had searched.
  std::size_t searched = 0;
  std::size_t total = 0;
};

class Reviewer {
 public:
  // Waits for the devices.
  Reviewer(const EngineOptions& options, Notify notify);

  // Differs for whatever changes the searches: the game, the options, the network and the version.
  std::string key(const SgfGame& record) const;

  // Resumes from the file, and adds to it. After an exception the reviewer is of no more use.
  std::vector<Assessment> assess_game(const SgfGame& record, Journal& file,
                                      const std::function<void(const Progress&)>& report);

 private:
  std::uint64_t visits(BoardSize size) const;
  std::future<Assessment> submit(const Game& position, Color to_move, std::optional<Move> played);

  EngineOptions options_;
  Analyst analyst_;
  std::uint64_t settings_hash_;
};

}  // namespace hayago::review
