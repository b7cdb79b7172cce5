// A finished game with its labels, the line of JSON that stores it, and the examples that the trainer reads.
// docs/selfplay.md and docs/network.md have the formats.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/files.hpp"
#include "engine/search/search.hpp"

namespace hayago::selfplay {

inline constexpr int kMaxPolicyMoves = 16;

// One move of the game. Values are for Black.
struct Ply {
  Move move;
  bool is_example = false;        // Whether the position before it is to be learnt from.
  std::optional<Estimate> value;  // Of that position, by the search.
  std::vector<MovePrior> policy;  // What the network should learn there. The moves left out share the rest.
};

struct Record {
  Position start;
  GameTerms terms;
  std::vector<Ply> plies;  // Of alternating colours.
  Estimate outcome;
  std::vector<float> ownership;  // By Point::index, from -1 to 1 for Black.
  bool is_held_out = false;
};

// With its line end.
std::string format_record(const Record& record);
// Throws std::runtime_error with the fault. Whether the moves are legal is not checked.
Record parse_record(std::string_view line);

// What the position before each move, and the last one, should be judged as, for Black. Later searches have
// seen more than this one, and the outcome has seen all but scatters widely: this is TD(lambda) between them.
std::vector<Estimate> value_targets(const Record& record);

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
  // Returns the number of examples.
  std::uint64_t finish();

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

}  // namespace hayago::selfplay
