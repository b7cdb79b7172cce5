// Searches the positions of a game: quickly, then with more care, then deeply where the figures jump. It
// keeps each result on the disk as it comes.
#pragma once

#include <functional>
#include <optional>

#include "engine/play/analyst.hpp"
#include "tools/review/files.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {

// The engine's defaults, but for those that suit a judge better than a player.
EngineOptions review_options(EngineOptions options);

// The mean visits for a position, at most, if the options set no limit.
std::uint64_t default_visits(const BackendLimits& limits, const ModelTraits& traits, BoardSize size);

// In visits.
struct Progress {
  double resumed = 0;  // Those that an earlier run had made.
  double searched = 0;
  double total = 0;
};

struct Observer {
  std::function<void(const Progress&)> progress;
  std::function<void(const Review&)> draft;  // After the quick pass, and after the careful one.
};

// The positions beside the largest jumps, of those that are not `deep` yet. There are `count` at most.
std::vector<std::size_t> pick_doubtful(const Review& review, const std::vector<bool>& deep,
                                       std::size_t count);

class Reviewer {
 public:
  // Waits for the devices.
  Reviewer(const EngineOptions& options, Notify notify);

  // Differs for whatever changes the searches: the game, the options, the network and the version.
  std::string key(const SgfGame& record) const;

  // Resumes from the file, and adds to it. After an exception the reviewer is of no more use.
  Review review_game(const SgfGame& record, std::optional<Color> side, Journal& file,
                     const Observer& observer);

 private:
  struct Work;

  std::uint64_t visits(BoardSize size) const;
  std::future<Assessment> submit(const Game& run, std::size_t turn, std::uint64_t visits);
  void search(Work& work, const std::vector<std::size_t>& places, std::uint64_t visits);

  EngineOptions options_;
  Analyst analyst_;
  std::uint64_t settings_hash_;
};

}  // namespace hayago::review
