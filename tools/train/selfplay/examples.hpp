// Turns self-play games into the examples that the trainer reads. docs/network.md has the format.
#pragma once

#include <filesystem>
#include <functional>

#include "tools/train/selfplay/record.hpp"

namespace hayago::selfplay {

// What the position before each move, and the last one, should be judged as, for Black. Later searches have
// seen more than this one, and the outcome has seen all but scatters widely: this is TD(lambda) between them.
std::vector<Estimate> value_targets(const Record& record);

struct ExportPlan {
  std::vector<std::filesystem::path> files;
  double share = 1;  // Of the positions. Those with a searched policy are always taken.
  std::uint64_t seed = 0;
  int threads = 1;
};

// Returns the number of examples. A line that is no game, such as one that was cut off, goes to `warn`.
std::uint64_t export_examples(const ExportPlan& plan, const std::function<void(std::string_view)>& write,
                              const std::function<void(std::string_view)>& warn);

}  // namespace hayago::selfplay
