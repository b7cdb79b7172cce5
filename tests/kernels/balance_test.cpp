// The balancing gradient.
#include <doctest/doctest.h>

#include <cmath>

#include "engine/go/notation.hpp"
#include "kernels/playout/balance/balancer.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/diagram.hpp"
#include "tests/support/gpu.hpp"

namespace hayago {
namespace {

// Black, to play, wins by taking the vital point B1, and otherwise has a worse chance.
std::vector<BalanceSample> nakade_samples(float target) {
  Position position = parse_diagram(R"(
      . X . X O . O
      X X X X O O .
      X X X X X O O
      X X X X X O .
      X X X X X O O
      O O O O X X O
      . . . O X O O)")
                          .position(Color::kBlack);
  position.last_move = parse_move("D1", 7).value();
  return {40, {prepare_start(position), 7.5, target}};
}

// With a boost that makes the vital point one choice among others.
PatternTables undecided_tables() {
  PatternTables tables = test::default_tables();
  tables.boost.fill(0);
  tables.boost[tactic_motive(Tactic::kNakade, 1)] = 1 << kBoostShift;
  return tables;
}

TEST_CASE("balancing favours the move that leads to the target") {
  const int nakade = balance_sums::kMotive + tactic_motive(Tactic::kNakade, 1);
  const auto balancer = make_cpu_balancer();
  CHECK(balancer->sum(undecided_tables(), nakade_samples(1), 1)[nakade] > 0);
  CHECK(balancer->sum(undecided_tables(), nakade_samples(0), 1)[nakade] < 0);
}

TEST_SUITE("gpu") {
  TEST_CASE("the GPU's balancing gradient is the CPU's") {
    if (test::cuda_or_skip() == nullptr) return;
    const std::vector<BalanceSample> samples{
        {prepare_start(test::game_after(9, 20, 1).position()), 0.5, 0.9F},
        {prepare_start(test::game_after(5, 4, 2).position()), 7, 0.2F},
        {prepare_start(test::game_after({13, 9}, 60, 3).position()), 7, 0.5F},
        {prepare_start(test::game_after({2, 25}, 10, 4).position()), 0.5, 0.7F}};
    const std::vector<float> expected = make_cpu_balancer()->sum(test::default_tables(), samples, 3);
    const std::vector<float> found = make_cuda_balancer(0)->sum(test::default_tables(), samples, 3);
    double size = 0;
    double difference = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      size += std::abs(expected[i]);
      difference += std::abs(found[i] - expected[i]);
    }
    CHECK(difference < 1e-4 * size);
  }
}

}  // namespace
}  // namespace hayago
