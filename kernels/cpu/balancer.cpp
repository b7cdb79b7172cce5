// Balancing on one core: enough to test the gradient, while real training wants a GPU.
#include "kernels/cpu/philox.hpp"
#include "kernels/cpu/weight_map.hpp"
#include "kernels/playout/balance/gradient.hpp"

namespace hayago {
namespace {

using AnyRows = cpu::Rows<4, 7>;

struct Workspace {
  const PatternTables& tables;
  std::uint64_t seed;
  std::vector<float> sums = std::vector<float>(balance_sums::kSize);

  cpu::WeightMap<AnyRows> blank_weights() const { return cpu::WeightMap<AnyRows>(tables); }
  cpu::Random random(int /*which*/, std::uint64_t stream) const { return {seed, stream}; }
  void add(int index, float value) { sums[index] += value; }
};

class CpuBalancer final : public Balancer {
 public:
  std::vector<float> sum(const PatternTables& tables, std::span<const BalanceSample> samples,
                         std::uint64_t seed) override {
    Workspace workspace{tables, seed};
    for (std::size_t i = 0; i < samples.size(); ++i)
      add_balance_gradient<AnyRows>(samples[i], tables, i, workspace);
    return std::move(workspace.sums);
  }
};

}  // namespace

std::unique_ptr<Balancer> make_cpu_balancer() { return std::make_unique<CpuBalancer>(); }

}  // namespace hayago
