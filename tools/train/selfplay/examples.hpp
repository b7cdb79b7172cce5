// Turns finished games into the examples that the trainer reads. docs/network.md has the format.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/files.hpp"
#include "tools/train/selfplay/openings.hpp"

namespace hayago::selfplay {

FileKind examples_kind();

struct ExportPlan {
  double share = 1;  // Of the positions. Those with a searched policy are always taken.
  std::uint64_t seed = 0;
  int threads = 1;
};

// Hands a file of examples to `write` in pieces, in the same order with any number of threads.
class ExampleWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  ExampleWriter(const ExportPlan& plan, Sink write, Sink warn);

  // `make` runs on another thread, and the message of its std::runtime_error goes to `warn`. A record with no
  // ownership teaches only its policies.
  void add(std::function<Record()> make);
  // A line that is no game, such as one that was cut off, goes to `warn`.
  void add_file(const std::filesystem::path& games);
  // Writes all that has been added. Returns the number of examples so far.
  std::uint64_t flush();

 private:
  struct Chunks {
    std::map<BoardSize, std::pair<std::uint32_t, std::string>> by_size;  // The count of rows, and the rows.
    std::vector<std::string> warnings;
  };

  void start_task();
  void write_oldest();

  ExportPlan plan_;
  Sink write_;
  Sink warn_;
  std::mt19937_64 seeds_;
  std::vector<std::function<Record()>> waiting_;
  std::deque<std::future<Chunks>> tasks_;
  std::uint64_t examples_ = 0;
};

// Mixes the moves of source games into other examples, each game once. They teach the policy alone: people
// resign when far behind, so their results would teach that every game is close.
class RecordMixer {
 public:
  // The sources must outlive it, and the writers' work.
  RecordMixer(const std::vector<SourceGame>& sources, double share, std::uint64_t seed);

  // Adds games until they make their share of all that the writer has.
  void top_up(ExampleWriter& writer);

 private:
  const std::vector<SourceGame>& sources_;
  double share_;
  std::vector<std::size_t> waiting_;  // Numbers of sources.
  std::uint64_t mixed_ = 0;           // Examples.
};

}  // namespace hayago::selfplay
