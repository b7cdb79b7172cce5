// The bench of the network alone.
#pragma once

#include "tools/bench/measure.hpp"

namespace hayago::bench {

struct InferenceRow {
  BackendInfo backend;
  BoardSize size;
  int threads = 0;
  std::uint64_t positions = 0;
  double seconds = 0;

  double rate() const { return static_cast<double>(positions) / seconds; }
};

// Evaluates the task's position over and over, for its seconds.
InferenceRow measure_inference(Backend& backend, const Task& task);

}  // namespace hayago::bench
