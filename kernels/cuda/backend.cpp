// The CUDA backend: each batch in flight is one launch on a stream of its own.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "kernels/backends.hpp"
#include "kernels/cuda/network_batch.hpp"
#include "kernels/cuda/outside/runner.hpp"
#include "kernels/cuda/playout_kernel.hpp"
#include "kernels/cuda/queues.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/playout/heavy/pattern.hpp"

namespace hayago {
namespace gpu {
namespace {

// A search that wants AMAF counts fills the card with playouts, so the network must be able to pass them.
// Other playouts are few, and get the room beside the built-in network's blocks only if they go first.
struct PlayoutStreams {
  StreamPool with_amaf;
  StreamPool others;
};

class CudaBatch final : public Batch {
 public:
  CudaBatch(int resident_blocks, PlayoutStreams& streams, const PatternTables& tables, int max_leaves)
      : resident_blocks_(resident_blocks),
        max_leaves_(max_leaves),
        leaves_(make_mapped_array<Leaf>(max_leaves)),

        staged_roots_(make_mapped_array<PlayoutRoot>(max_leaves)),
        roots_(make_device_array<PlayoutRoot>(max_leaves)),
        launch_{.tables = tables, .roots = roots_.get(), .leaves = leaves_.get()},
        streams_(streams) {}

  std::span<Leaf> leaves() override { return {leaves_.get(), max_leaves_}; }

  void submit(const PlayoutJob& job, int leaf_count) override {
    check_job(job, leaf_count, leaves());
    cudaStream_t stream = stream_.begin(job.collect_amaf ? streams_.with_amaf : streams_.others);
    upload_roots(job.roots, stream);
    const int points = job.board_size().points();
    launch_.layout = {job.collect_amaf ? points : 0, job.collect_ownership ? points : 0};
    launch_.grid = {job.board_size()};

    launch_.seed = job.seed;
    reserve_records(max_leaves_ * launch_.layout.stride());

    // A block waits on the bus when it starts and ends, so in a large batch each plays several playouts.
    const int most = std::ranges::max(leaves().first(leaf_count), {}, &Leaf::playouts).playouts;
    const int blocks_per_leaf = std::clamp(kMaxWaves * resident_blocks_ / leaf_count, 1, most);
    check(launch_playouts(launch_, job.kind, leaf_count, blocks_per_leaf, stream), "to start playouts");
  }

  bool is_done() override { return stream_.is_done(); }
  void wait() override { stream_.wait("during playouts"); }

  LeafResult result(int leaf) const override {
    const RecordLayout& layout = launch_.layout;
    const std::uint32_t* record = records_.get() + static_cast<std::size_t>(leaf) * layout.stride();
    return {*reinterpret_cast<const LeafTotals*>(record),
            std::span(reinterpret_cast<const AmafCount*>(record + RecordLayout::kAmaf), layout.amaf_points),
            std::span(reinterpret_cast<const OwnerCount*>(record + layout.ownership()), layout.owner_points)};
  }

 private:
  static constexpr int kMaxWaves = 2;

  // Most batches bring back totals alone, in a fortieth of the largest records' room.
  void reserve_records(std::size_t words) {
    if (words <= record_words_) return;
    records_ = make_mapped_array<std::uint32_t>(words);
    sums_ = make_device_array<std::uint32_t>(words);
    launch_.records = records_.get();
    launch_.sums = sums_.get();
    record_words_ = words;
  }

  // The batches of a lone search share their root, and so remain one driver call each.
  void upload_roots(std::span<const PlayoutRoot> roots, cudaStream_t stream) {
    if (std::ranges::equal(roots, std::span(staged_roots_.get(), roots.size()))) return;
    std::ranges::copy(roots, staged_roots_.get());
    check(cudaMemcpyAsync(roots_.get(), staged_roots_.get(), roots.size_bytes(), cudaMemcpyHostToDevice,
                          stream),
          "to copy to the GPU");
  }

  int resident_blocks_;
  std::size_t max_leaves_;
  std::size_t record_words_ = 0;
  MappedArray<Leaf> leaves_;
  MappedArray<std::uint32_t> records_;
  DeviceArray<std::uint32_t> sums_;
  MappedArray<PlayoutRoot> staged_roots_;
  DeviceArray<PlayoutRoot> roots_;
  PlayoutLaunch launch_;
  PlayoutStreams& streams_;
  StreamLoan stream_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Weights& weights, int device, NetworkKernel kernel)
      : streams_{{device, StreamPriority::kNormal},
                 {device, weights.network ? StreamPriority::kMostUrgent : StreamPriority::kNormal}} {
    const cudaDeviceProp card = open_device(device);
    int blocks = 0;
    check(resident_blocks_per_multiprocessor(blocks), "to load the playout kernel");
    info_ = {.name = "cuda",
             .device = card.name,
             .limits = {.resident_playouts = blocks * card.multiProcessorCount,
                        .resident_positions = kResidentPositions * card.multiProcessorCount,
                        .batches_in_flight = 2,
                        .is_cpu = false},
             .pci_address =
                 fmt::format("{:08x}:{:02x}:{:02x}.0", card.pciDomainID, card.pciBusID, card.pciDeviceID),
             .driver_mib = driver_mib()};

    const CompiledPatterns compiled(weights);
    patterns_ = make_device_array<std::uint32_t>(kPatternCodes);
    copy_to_device(patterns_.get(), compiled.tables().patterns, kPatternCodes);
    tables_ = compiled.tables();
    tables_.patterns = patterns_.get();

    BackendLimits& limits = info_.limits;
    if (weights.network) {
      network_.emplace(*weights.network, device, card, kernel);
      limits.positions_per_second = time_network(*this, limits.resident_positions);
    } else if (weights.outside) {
      // Several such batches fill the card together, and small ones keep their tensors in its cache.
      limits.resident_positions = (card.multiProcessorCount + 1) / 2;
      const bool is_on_hopper = kernel == NetworkKernel::kFastest && card.major == kHopperGeneration;
      outside_.emplace(*weights.outside, device, is_on_hopper, limits.resident_positions);
      limits.positions_per_second = time_outside_network(*this, limits.resident_positions);
    } else {
      return;
    }
    limits.playouts_per_second = time_playouts(*this, limits.resident_playouts);
  }

  const BackendInfo& info() const override { return info_; }

  std::unique_ptr<Batch> make_batch(int max_leaves) override {
    streams_.others.select_device();
    return std::make_unique<CudaBatch>(info_.limits.resident_playouts, streams_, tables_, max_leaves);
  }

  std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) override {
    if (!network_) throw std::invalid_argument("the backend has no network");
    return network_->make_batch(max_positions);
  }

  std::unique_ptr<outside::Batch> make_outside_batch(int max_positions) override {
    return outside_ ? outside_->make_batch(max_positions) : Backend::make_outside_batch(max_positions);
  }

 private:
  BackendInfo info_;
  DeviceArray<std::uint32_t> patterns_;
  PatternTables tables_;
  PlayoutStreams streams_;
  std::optional<DeviceNetwork> network_;
  std::optional<steps::Runner> outside_;
};

}  // namespace
}  // namespace gpu

std::shared_ptr<Backend> make_cuda_backend(const Weights& weights, int device, NetworkKernel kernel) {
  return std::make_shared<gpu::CudaBackend>(weights, device, kernel);
}

int count_cuda_devices() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess ? devices : 0;
}

bool built_with_cuda() { return true; }

}  // namespace hayago
