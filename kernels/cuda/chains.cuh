// The light playouts' board on the device. See light/playout.hpp for the contract.
//
// The warp is eight groups of four lanes. Each group tries a point, a lane for each direction, and the first
// group that may play there makes the move with what it has just read.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/random.cuh"
#include "kernels/playout/light/grid.hpp"

namespace hayago::light {

// Holds boards of up to kMaxSize. The arrays of the largest would halve the blocks that run at once.
template <int kMaxSize>
class DeviceChains {
  using Rows = gpu::Rows;
  static constexpr int kLabelsPerLane = sizeof(uint4) / sizeof(std::uint16_t);
  static constexpr int kLabelsPerPass = kLabelsPerLane * gpu::kWarpSize;
  static constexpr int kLength = Grid{kMaxSize}.length();
  static constexpr int kPasses = (kLength + kLabelsPerPass - 1) / kLabelsPerPass;
  static constexpr std::uint32_t kNoLabel = 0xffffffff;
  static_assert(kCandidates * kDirections == gpu::kWarpSize);

 public:
  struct alignas(uint4) Shared {
    std::array<std::uint16_t, std::size_t{kPasses} * kLabelsPerPass> labels;
    std::array<std::uint32_t, kLength> sums;
    std::array<std::uint16_t, std::size_t{kMaxSize} * kMaxSize> empties;
    // Who played first on a point, noted only when that stone is captured, since moves are far more common.
    // kBorder marks a stone from before the playout.
    std::array<Content, kLength> first;
  };

  HAYAGO_WARP DeviceChains(Shared& shared, Grid grid)
      : shared_(shared),
        grid_(grid),
        side_(grid_.side(gpu::lane() % kDirections)),
        diagonal_(grid_.diagonal(gpu::lane() % kDirections)) {
    for (int pass = 0; pass < kPasses; ++pass) label_vector(pass) = {};
    __syncwarp();
    for (int point = gpu::lane(); point < grid_.length(); point += gpu::kWarpSize) {
      vacate(point);
      if (!grid_.contains(grid_.cell(point))) shared_.labels[point] = make_label(point, kBorder);
    }
    __syncwarp();
  }

  HAYAGO_WARP int empty_count() const { return empty_count_; }
  HAYAGO_WARP void set_ko(int point) { ko_ = point; }

  HAYAGO_WARP void place(int point, Content mover) {
    const View view = look(point);
    empty_count_ = 0;
    play(view, mover, gpu::lane() < kDirections, gpu::lane() == 0, [] {});
  }

  HAYAGO_WARP void start_playout() {
    __syncwarp();
    empty_count_ = 0;
    for (int base = 0; base < grid_.length(); base += gpu::kWarpSize) {
      const int point = base + gpu::lane();
      const bool empty = point < grid_.length() && content(shared_.labels[point]) == kEmpty;
      if (point < grid_.length()) shared_.first[point] = empty ? kEmpty : kBorder;
      append(empty, point);
    }
    __syncwarp();
  }

  template <Content kMover>
  HAYAGO_WARP bool play_random(int range, gpu::Random& random) {
    const int slot = static_cast<int>(random.one_of_next<kCandidates>(group(), range));
    const std::uint16_t last_listed = shared_.empties[empty_count_ - 1];
    const View view = look(shared_.empties[slot]);
    const std::uint32_t willing = __ballot_sync(gpu::kAllLanes, is_playable<kMover>(view));
    if (willing == 0) return false;

    const std::uint32_t up_to_me = willing << (gpu::kWarpSize - 1 - gpu::lane());
    const bool acts = up_to_me != 0 && up_to_me << kDirections == 0;
    const bool leads = up_to_me == 1U << (gpu::kWarpSize - 1);
    --empty_count_;
    play(view, kMover, acts, leads, [&] { shared_.empties[slot] = last_listed; });
    return true;
  }

  template <Content kMover>
  HAYAGO_WARP int bring_playable_to_front() {
    int found = 0;
    for (int base = 0; base < empty_count_; base += kCandidates) {
      const int slot = base + group();
      const int point = shared_.empties[slot < empty_count_ ? slot : base];
      const bool playable = is_playable<kMover>(look(point)) && slot < empty_count_;
      constexpr std::uint32_t kLeaders = 0x11111111;
      for (std::uint32_t left = __ballot_sync(gpu::kAllLanes, playable) & kLeaders; left != 0;
           left &= left - 1) {
        __syncwarp();
        if ((left & -left) == 1U << gpu::lane()) {
          shared_.empties[slot] = shared_.empties[found];
          shared_.empties[found] = point;
        }
        ++found;
      }
    }
    __syncwarp();
    return found;
  }

  HAYAGO_WARP Rows stones(Content color) const {
    return select([&](int point) { return content(shared_.labels[point]) == color; });
  }
  HAYAGO_WARP Rows played_first(Content color) const {
    return select([&](int point) {
      const Content first = shared_.first[point];
      return (first == kEmpty ? content(shared_.labels[point]) : first) == color;
    });
  }

 private:
  // One lane's side of an empty point.
  struct View {
    int point;
    std::uint32_t key;
    std::uint32_t label;
    std::uint32_t sum;
    bool last_liberty;
  };

  HAYAGO_WARP static int group() { return gpu::lane() / kDirections; }

  HAYAGO_WARP View look(int point) const {
    const std::uint32_t key = shared_.sums[point];
    const std::uint32_t label = shared_.labels[point + side_];
    const std::uint32_t sum = shared_.sums[holder(label)];
    return {point, key, label, sum, is_last_liberty(sum, key)};
  }

  // A vote for each content, as the bytes of a word.
  template <class Vote>
  static constexpr std::uint32_t vote_table(Vote vote) {
    return vote(kEmpty) | vote(kBlack) << 8 | vote(kWhite) << 16 | vote(kBorder) << 24;
  }

  template <Content kMover>
  HAYAGO_WARP bool is_playable(const View& view) const {
    constexpr std::uint32_t kRoomy = vote_table([](Content side) { return side_vote(kMover, side, false); });
    constexpr std::uint32_t kTight = vote_table([](Content side) { return side_vote(kMover, side, true); });
    constexpr std::uint32_t kDiagonal =
        vote_table([](Content diagonal) { return diagonal_vote(kMover, diagonal); });
    // The shifts wrap at 32, which drops all of a label but its content.
    std::uint32_t votes = __funnelshift_r(view.last_liberty ? kTight : kRoomy, 0, view.label * 8) +
                          __funnelshift_r(kDiagonal, 0, shared_.labels[view.point + diagonal_] * 8U);
    votes += __shfl_xor_sync(gpu::kAllLanes, votes, 1);
    votes += __shfl_xor_sync(gpu::kAllLanes, votes, 2);
    return votes_allow(votes) && view.point != ko_;
  }

  // The four lanes that act hold the views of the move, and one of them leads.
  template <class Unlist>
  HAYAGO_WARP void play(const View& view, Content mover, bool acts, bool leads, Unlist unlist) {
    const auto foe = static_cast<Content>(kBlack + kWhite - mover);
    const Content side = content(view.label);
    // The stone joins a chain next to it, or failing that starts one.
    constexpr std::uint32_t kAlone = 0x10000;
    const std::uint32_t offer = side == mover ? view.label : kAlone + make_label(view.point, mover);
    const std::uint32_t accepted = gpu::warp_min(acts ? offer : 2 * kAlone);
    const std::uint32_t chain = accepted % kAlone;
    __syncwarp();
    if (leads) {
      unlist();
      shared_.labels[view.point] = chain;
      shared_.sums[view.point] = 0;
    }
    __syncwarp();
    // An empty side adds a liberty to that chain, and any other loses this point. The border's sums mean
    // nothing.
    if (acts)
      atomicAdd(&shared_.sums[holder(side == kEmpty ? chain : view.label)],
                side == kEmpty ? view.sum : -view.key);
    __syncwarp();

    ko_ = kNoPoint;
    const bool merges = acts && side == mover && view.label != accepted;
    const bool captures = acts && side == foe && view.last_liberty;
    if (!__any_sync(gpu::kAllLanes, merges || captures)) return;
    if (__any_sync(gpu::kAllLanes, merges)) merge(merges ? view.label : kNoLabel, chain);
    if (__any_sync(gpu::kAllLanes, captures) && capture(captures, view.point + side_, mover) == 1) {
      const int freed = shared_.empties[empty_count_ - 1];
      if (accepted >= kAlone && shared_.sums[holder(chain)] == shared_.sums[freed]) ko_ = freed;
    }
  }

  HAYAGO_WARP uint4& label_vector(int pass) {
    return reinterpret_cast<uint4*>(shared_.labels.data())[pass * gpu::kWarpSize + gpu::lane()];
  }

  // Merges the chains whose labels lanes bring in `other` into `chain`. The remaining lanes bring kNoLabel.
  HAYAGO_WARP void merge(std::uint32_t other, std::uint32_t chain) {
    // Read as half floats, labels compare two at a time.
    const auto as_halves = [](std::uint32_t pair) { return reinterpret_cast<const __half2&>(pair); };
    do {
      const std::uint32_t from = gpu::warp_min(other);
      const auto replace = [&](std::uint32_t pair) {
        const std::uint32_t equal = __heq2_mask(as_halves(pair), as_halves(from * 0x10001));
        return (pair & ~equal) | (chain * 0x10001 & equal);
      };
      for (int pass = 0; pass < kPasses; ++pass) {
        const uint4 pairs = label_vector(pass);
        label_vector(pass) = {replace(pairs.x), replace(pairs.y), replace(pairs.z), replace(pairs.w)};
      }
      if (gpu::lane() == 0) shared_.sums[holder(chain)] += shared_.sums[holder(from)];
      if (other == from) other = kNoLabel;
    } while (__any_sync(gpu::kAllLanes, other != kNoLabel));
    __syncwarp();
  }

  // Breadth first from the lanes' `stone`s, with the end of the list as the queue. Returns the stones taken.
  HAYAGO_WARP int capture(bool takes, int stone, Content mover) {
    const auto foe = static_cast<Content>(kBlack + kWhite - mover);
    const int first = empty_count_;
    for (int slot = first;; ++slot) {
      if (__any_sync(gpu::kAllLanes, takes)) {
        append(takes, stone);
        if (takes) {
          vacate(stone);
          const Content noted = shared_.first[stone];
          shared_.first[stone] = noted == kEmpty ? foe : noted == kBorder ? kEmpty : noted;
        }
        __syncwarp();
      }
      if (slot == empty_count_) return slot - first;

      const int freed = shared_.empties[slot];
      stone = freed + side_;
      const std::uint32_t label = shared_.labels[stone];
      const Content side = gpu::lane() < kDirections ? content(label) : kBorder;
      if (side == mover) atomicAdd(&shared_.sums[holder(label)], shared_.sums[freed]);
      takes = side == foe;
      __syncwarp();
    }
  }

  HAYAGO_WARP void append(bool wanted, int point) {
    const std::uint32_t lanes = __ballot_sync(gpu::kAllLanes, wanted);
    if (wanted) shared_.empties[empty_count_ + __popc(lanes & ((1U << gpu::lane()) - 1))] = point;
    empty_count_ += __popc(lanes);
  }

  HAYAGO_WARP void vacate(int point) {
    shared_.labels[point] = make_label(point, kEmpty);
    shared_.sums[point] = liberty_key(grid_.cell(point));
  }

  template <class Holds>
  HAYAGO_WARP Rows select(Holds holds) const {
    const bool on_board = gpu::lane() >= 1 && gpu::lane() <= grid_.size;
    const int row_start = grid_.point({on_board ? gpu::lane() : 0, 0});
    std::uint32_t word = 0;
#pragma unroll
    for (int column = 1; column <= kMaxSize; ++column) word |= holds(row_start + column) ? 1U << column : 0;
    return Rows(word) & Rows::square(grid_.size);
  }

  Shared& shared_;
  Grid grid_;
  // This lane's direction.
  int side_;
  int diagonal_;

  int empty_count_ = 0;
  int ko_ = kNoPoint;
};

}  // namespace hayago::light
