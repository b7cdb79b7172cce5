// Tunes the playout weights so that playouts judge positions as the searches of a self-play match did.
#pragma once

#include <functional>
#include <string>

#include "kernels/batch.hpp"
#include "kernels/playout/balance/balancer.hpp"

namespace hayago::train {

struct BalanceSet {
  std::vector<BalanceSample> training;
  std::vector<BalanceSample> held_out;
};

// Throws std::runtime_error if a folder is no match's, or there is nothing to learn from.
BalanceSet read_matches(const std::vector<std::string>& folders);

struct BalancePlan {
  std::uint64_t positions = 0;
  float rate = 0;
};

// Splits each sum into launches that are too short to trip a display's watchdog.
std::unique_ptr<Balancer> in_short_launches(std::unique_ptr<Balancer> balancer, const BackendLimits& limits);

// `progress` gets the number of positions used so far, and the weights.
Weights balance(Balancer& balancer, Weights weights, std::span<const BalanceSample> samples,
                const BalancePlan& plan, const std::function<void(std::uint64_t, const Weights&)>& progress);

// The root of the mean squared distance between the playouts' win rate and the target.
double balance_error(Balancer& balancer, const Weights& weights, std::span<const BalanceSample> samples);

}  // namespace hayago::train
