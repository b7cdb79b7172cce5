// Simulation balancing (Silver and Tesauro, 2009): the gradient that moves the playouts' win rate in each of
// some positions towards a better estimate of its value.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/board/position.hpp"
#include "kernels/playout/heavy/pattern.hpp"
#include "kernels/playout/heavy/tables.hpp"

namespace hayago {

inline constexpr int kBalancePlayouts = 32;  // For each sample. Each is played twice.

struct BalanceSample {
  Start start;
  float komi = 0;
  float target = 0;  // Black's chances.
};

// The sums that a balancer returns: a slope for each pattern code and each motive, and the error.
namespace balance_sums {
inline constexpr int kMotive = kPatternCodes;
// The square of the win rate's distance from the target, less what the playouts' own noise adds to it.
inline constexpr int kSquaredError = kMotive + kMotives + 1;
inline constexpr int kSize = kSquaredError + 1;
}  // namespace balance_sums

class Balancer {
 public:
  virtual ~Balancer() = default;
  virtual std::vector<float> sum(const PatternTables& tables, std::span<const BalanceSample> samples,
                                 std::uint64_t seed) = 0;
};

std::unique_ptr<Balancer> make_cpu_balancer();
// Throws BackendError.
std::unique_ptr<Balancer> make_cuda_balancer(int device);

}  // namespace hayago
