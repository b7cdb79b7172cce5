// The CPU backend. A batch runs on the thread that waits for it, so callers bring their own threads.
#include <fstream>
#include <mutex>
#include <optional>
#include <vector>

#include "kernels/backends.hpp"
#include "kernels/cpu/network_batch.hpp"
#include "kernels/cpu/outside_batch.hpp"
#include "kernels/cpu/philox.hpp"
#include "kernels/cpu/routines.hpp"
#include "kernels/cpu/weight_map.hpp"
#include "kernels/playout/balance/gradient.hpp"

namespace hayago {
namespace {

std::string processor_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

class CpuBatch final : public Batch {
 public:
  CpuBatch(const PatternTables& tables, int max_leaves) : tables_(tables), leaves_(max_leaves) {}

  std::span<Leaf> leaves() override { return leaves_; }

  void submit(const PlayoutJob& job, int leaf_count) override {
    check_job(job, leaf_count, leaves_);
    job_ = job;
    const auto points = job.board_size().points();
    amaf_points_ = job.collect_amaf ? points : 0;
    owner_points_ = job.collect_ownership ? points : 0;
    totals_.assign(leaf_count, {});
    amaf_.assign(leaf_count * amaf_points_, {});
    ownership_.assign(leaf_count * owner_points_, {});
    played_ = 0;
  }

  bool is_done() override { return played_ == totals_.size(); }

  void wait() override {
    for (; played_ < totals_.size(); ++played_) {
      const cpu::LeafTask task{job_, tables_, leaves_[played_]};
      cpu::routines(job_.board_size())
          .play_leaf(task, {&totals_[played_], std::span(amaf_).subspan(played_ * amaf_points_, amaf_points_),
                            std::span(ownership_).subspan(played_ * owner_points_, owner_points_)});
    }
  }

  LeafResult result(int leaf) const override {
    return {totals_[leaf], std::span(amaf_).subspan(leaf * amaf_points_, amaf_points_),
            std::span(ownership_).subspan(leaf * owner_points_, owner_points_)};
  }

 private:
  const PatternTables& tables_;
  std::vector<Leaf> leaves_;
  PlayoutJob job_;
  std::size_t amaf_points_ = 0;
  std::size_t owner_points_ = 0;
  std::size_t played_ = 0;
  std::vector<LeafTotals> totals_;
  std::vector<AmafCount> amaf_;
  std::vector<OwnerCount> ownership_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Weights& weights, const cpu::NetworkLoops* loops)
      : patterns_(weights), program_(weights.outside), loops_(loops) {
    if (weights.network) network_.emplace(weights.network, *loops);
  }

  const BackendInfo& info() const override { return info_; }
  std::unique_ptr<Batch> make_batch(int max_leaves) override {
    return std::make_unique<CpuBatch>(patterns_.tables(), max_leaves);
  }
  std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) override {
    if (!network_) throw std::invalid_argument("the backend has no network");
    return network_->make_batch(max_positions);
  }
  std::unique_ptr<outside::Batch> make_outside_batch(int max_positions) override {
    if (!program_) return Backend::make_outside_batch(max_positions);
    // A large network takes a second and 500 MB, which a backend that only stands by is spared.
    std::call_once(is_packed_, [this] { packed_ = cpu::pack_program(program_, loops_); });
    return cpu::make_outside_batch(packed_, max_positions);
  }

 private:
  CompiledPatterns patterns_;
  std::optional<cpu::HostNetwork> network_;
  std::shared_ptr<const outside::Program> program_;
  const cpu::NetworkLoops* loops_;
  std::once_flag is_packed_;
  std::shared_ptr<const cpu::PackedProgram> packed_;
  BackendInfo info_{.name = "cpu", .device = processor_model()};
};

using AnyRows = cpu::Rows<4, 7>;

struct Workspace {
  const PatternTables& tables;
  std::uint64_t seed;
  std::vector<float> sums = std::vector<float>(balance_sums::kSize);

  cpu::WeightMap<AnyRows> blank_weights() const { return cpu::WeightMap<AnyRows>(tables); }
  cpu::Random random(int /*which*/, std::uint64_t stream) const { return {seed, stream}; }
  void add(int index, float value) { sums[index] += value; }
};

// On one core: enough to test the gradient, while real training wants a GPU.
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

std::shared_ptr<Backend> make_cpu_backend(const Weights& weights, NetworkKernel kernel) {
  const std::vector loops = cpu::usable_loops();
  return std::make_shared<CpuBackend>(weights,
                                      kernel == NetworkKernel::kGeneral ? loops.front() : loops.back());
}

std::unique_ptr<Balancer> make_cpu_balancer() { return std::make_unique<CpuBalancer>(); }

}  // namespace hayago
