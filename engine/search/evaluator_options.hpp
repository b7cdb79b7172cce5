// The options that last as long as an evaluator. Players that agree on them can share one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hayago {

enum class BackendChoice : std::uint8_t { kAuto, kCuda, kCpu };

struct EvaluatorOptions {
  BackendChoice backend = BackendChoice::kAuto;
  std::vector<int> devices{0};  // Empty for all.
  std::string weights;          // A file; empty for the embedded weights.
  std::string network;          // A file; empty for the embedded network.

  friend bool operator==(const EvaluatorOptions&, const EvaluatorOptions&) = default;
};

}  // namespace hayago
