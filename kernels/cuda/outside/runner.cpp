#include "kernels/cuda/outside/runner.hpp"

namespace hayago::gpu::steps {
namespace {

constexpr int kLanes = 4;

using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming),
        "to create an event");
  return Event(event);
}

class RunnerBatch final : public outside::Batch {
 public:
  RunnerBatch(Runner& runner, std::size_t max_positions)
      : runner_(runner),
        max_positions_(max_positions),
        inputs_(make_mapped_array<outside::Input>(max_positions)),
        outputs_(make_mapped_array<outside::Output>(max_positions)) {}
  ~RunnerBatch() override { cudaEventSynchronize(done_.get()); }

  std::span<outside::Input> inputs() override { return {inputs_.get(), max_positions_}; }

  void submit(BoardSize size, int count) override {
    check_positions(size, count, max_positions_);
    runner_.start(size, inputs().first(count), outputs_.get(), done_.get());
  }

  // A failure counts as done, and is left for `wait` to report.
  bool is_done() override { return cudaEventQuery(done_.get()) != cudaErrorNotReady; }
  void wait() override { check(cudaEventSynchronize(done_.get()), "in the network"); }
  const outside::Output& output(int position) const override { return outputs_.get()[position]; }

 private:
  Runner& runner_;
  std::size_t max_positions_;
  MappedArray<outside::Input> inputs_;
  MappedArray<outside::Output> outputs_;
  Event done_ = make_event();
};

// For two full batches, since merged work can overshoot, and for any board.
int room_for(int full_batch) {
  const int cells = std::max(2 * full_batch * Cells{.size = BackendLimits::kTimedSize}.per_board(),
                             Cells{.size = kMaxBoardSize}.per_board());
  return Cells::kSpare + (cells + Cells::kMargin - 1) / Cells::kMargin * Cells::kMargin;
}

}  // namespace

Runner::Runner(const outside::Program& program, int device, bool is_on_hopper, int full_batch)
    : device_(device),
      is_on_hopper_(is_on_hopper),
      room_(room_for(full_batch)),
      program_(upload(program, is_on_hopper)),
      lanes_(kLanes) {
  if (is_on_hopper) check(hopper::prepare(), "to load the network's kernels");
  for (Lane& lane : lanes_) {
    lane.workspace = make_device_array<Chunk>(static_cast<std::size_t>(program_.workspace_chunks) * room_);
    lane.stream = make_stream(StreamPriority::kUrgent);
  }
}

std::unique_ptr<outside::Batch> Runner::make_batch(int max_positions) {
  check(cudaSetDevice(device_), "to select the GPU");
  return std::make_unique<RunnerBatch>(*this, max_positions);
}

void Runner::start(BoardSize size, std::span<const outside::Input> inputs, outside::Output* outputs,
                   cudaEvent_t done) {
  check(cudaSetDevice(device_), "to select the GPU");
  Lane& lane = lanes_[started_++ % lanes_.size()];
  const std::scoped_lock lock(lane.mutex);
  cudaStream_t stream = lane.stream.get();
  if (lane.size != size) {
    check(cudaMemsetAsync(lane.workspace.get(), 0, sizeof(Chunk) * program_.workspace_chunks * room_, stream),
          "to clear GPU memory");
    lane.size = size;
  }
  Cells cells{.size = size, .room = room_, .workspace = lane.workspace.get()};
  const auto count = static_cast<int>(inputs.size());
  for (int first = 0; first < count; first += cells.boards) {
    cells.boards = std::min(count - first, (room_ - Cells::kSpare) / cells.per_board());
    launch_steps(cells, &inputs[first], outputs + first, stream);
  }
  check(cudaEventRecord(done, stream), "to start the network");
}

void Runner::launch_steps(const Cells& cells, const outside::Input* inputs, outside::Output* outputs,
                          cudaStream_t stream) const {
  for (Step step : program_.steps) {
    if (auto* const unfold = std::get_if<Unfold>(&step)) unfold->inputs = inputs;
    if (auto* const heads = std::get_if<Heads>(&step)) heads->outputs = outputs;
    const auto* const convolve = std::get_if<Convolve>(&step);
    check(convolve != nullptr && is_on_hopper_
              ? hopper::launch(*convolve, cells, stream)
              : std::visit([&](const auto& each) { return launch(each, cells, stream); }, step),
          "to start the network");
  }
}

}  // namespace hayago::gpu::steps
