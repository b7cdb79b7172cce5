// Writes game records as the network's training examples. docs/network.md has the file's format.
#pragma once

#include <functional>
#include <string_view>

#include "tools/train/examples.hpp"

namespace hayago::train {

// Hands the file to `write` in pieces, in the same order with any number of threads. Returns the number of
// examples.
std::uint64_t export_examples(const Corpus& corpus, int threads,
                              const std::function<void(std::string_view)>& write);

}  // namespace hayago::train
