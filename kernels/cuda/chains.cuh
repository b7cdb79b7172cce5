// The light playouts' board on the device. See light/playout.hpp for the contract.
//
// The warp is eight groups of four lanes. Each group tries a point, a lane for each direction, and the first
// group that may play there makes the move with what it has just read.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/random.cuh"
#include "kernels/cuda/rows.cuh"
#include "kernels/playout/light/grid.hpp"

namespace hayago::light {

// Holds boards of up to kMaxSize. The arrays of the largest would halve the blocks that run at once.
template <int kMaxSize>
class DeviceChains {
  using Address = gpu::Address;
  // What is on a point, in the top digit, and the offset of its chain's sum. An empty point names its own
  // key, and the border a 0. The digit is 4 + content, which lets a whole label pick the top byte of a table.
  using Label = std::uint16_t;
  // A point, as the offset of its label. That saves a multiplication at every use.
  using Spot = std::uint32_t;
  static constexpr int kSpotStep = sizeof(Label);
  static constexpr int kContentShift = 12;

  static constexpr Grid kLargest{kMaxSize};
  static constexpr int kBoardSpan = kMaxSize * kLargest.stride();
  // A lane relabels four points at once, from the first row on.
  static constexpr int kLabelsPerPass = 4 * gpu::kWarpSize;
  static constexpr int kPasses = (kBoardSpan + 3 + kLabelsPerPass - 1) / kLabelsPerPass;
  static constexpr int kRelabelled = kLargest.stride() + 1 + kPasses * kLabelsPerPass;
  static constexpr int kLength = (kLargest.length() + gpu::kWarpSize - 1) / gpu::kWarpSize * gpu::kWarpSize;
  static_assert(kLength * sizeof(std::uint32_t) <= 1 << kContentShift);
  static_assert(kCandidates * kDirections == gpu::kWarpSize);

  // One lane's side of an empty point.
  struct View {
    Spot spot;
    // The label of a stone there that starts a chain, plus kAlone.
    std::uint32_t alone;
    std::uint32_t key;
    std::uint32_t label;
    std::uint32_t sum;
    bool last_liberty;
  };

  // Each lane bids with the chain that a move on its point would join through its side. Above that come, in
  // this order, kAlone, the lane's group, and the votes that the point lacks. So the lowest bid of the warp
  // names both the move and its chain.
  static constexpr std::uint32_t kAlone = 1 << 16;
  static constexpr std::uint32_t kGroupStep = 1 << 18;
  static_assert(kEnoughVotes % kCandidates == 0);

 public:
  using Rows = gpu::Rows;

  struct Shared {
    alignas(uint2) std::array<Label, std::max(kLength, kRelabelled)> labels;
    std::array<std::uint32_t, kLength> sums;
    // For the lanes with nothing to add, since a branch around an atomic costs more than they do.
    std::array<std::uint32_t, gpu::kWarpSize> spare;
    std::array<std::uint16_t, std::size_t{kMaxSize} * kMaxSize> empties;
    // Who played first on a point, noted only when that stone is captured, since moves are far more common.
    // kBorder marks a stone from before the playout.
    std::array<Content, kLength> first;
  };

  HAYAGO_WARP DeviceChains(Shared& shared, Grid grid) : shared_(shared), grid_(grid) {}

  HAYAGO_WARP void clear() {
    __syncwarp();
#pragma unroll 2
    for (int base = 0; base < kLength; base += gpu::kWarpSize) {
      const int point = base + gpu::lane();
      const Cell cell = grid_.cell(point);
      shared_.labels[point] =
          grid_.contains(cell) ? label_at(point * kSpotStep, kEmpty) : label_at(0, kBorder);
      shared_.sums[point] = liberty_key(cell);
    }
    if (gpu::lane() == 0) shared_.sums[0] = 0;
    __syncwarp();
  }

  HAYAGO_WARP int choices() const { return choices_; }
  HAYAGO_WARP void pass() { choices_ = static_cast<int>(end_ / kSpotStep); }

  // Until the playout starts, the list holds only what the last move captured.
  HAYAGO_WARP void set_ko(int point) {
    __syncwarp();
    shared_.empties[0] = point * kSpotStep;
    end_ = point != kNoPoint ? kSpotStep : 0;
    choices_ = 0;
  }

  HAYAGO_WARP void place(int point, Content mover) {
    const View view = look(point * kSpotStep, mover);
    const std::uint32_t bid = bid_of(view, mover, 0);
    end_ = 0;
    __syncwarp();
    play(view, bid, gpu::warp_min(bid), mover, [] {});
  }

  HAYAGO_WARP void start_playout() {
    __syncwarp();
    const bool has_ko = choices_ * kSpotStep != end_;
    const Spot ko = has_ko ? shared_.empties[0] : 0;
    __syncwarp();
    end_ = 0;
#pragma unroll 2
    for (int base = 0; base < kLength; base += gpu::kWarpSize) {
      const int point = base + gpu::lane();
      const bool empty = holds(shared_.labels[point], kEmpty);
      shared_.first[point] = empty ? kEmpty : kBorder;
      append(empty && point * kSpotStep != ko, point * kSpotStep);
    }
    pass();
    append(has_ko && gpu::lane() == 0, ko);
    __syncwarp();
  }

  template <Content kMover>
  HAYAGO_WARP bool play_random(gpu::Random::Dice& dice) {
    const std::uint32_t slot = dice.below(choices_) * two_;
    const std::uint16_t last_listed = listed(end_ - kSpotStep);
    const View view = look(listed(slot), kMover);
    const std::uint32_t bid = bid_of(view, kMover, votes_lacking<kMover>(view));
    const std::uint32_t lowest_bid = gpu::warp_min(bid);
    if (lowest_bid >= kCandidates * kGroupStep) return false;

    end_ -= kSpotStep;
    play(view, bid, lowest_bid, kMover, [&] { listed(slot) = last_listed; });
    return true;
  }

  template <Content kMover>
  HAYAGO_WARP void choose_among_playable() {
    int found = 0;
#pragma unroll 1
    for (int base = 0; base < choices_; base += kCandidates) {
      const int slot = base + group();
      const Spot spot = shared_.empties[slot < choices_ ? slot : base];
      const bool playable = votes_lacking<kMover>(look(spot, kMover)) == 0 && slot < choices_;
      constexpr std::uint32_t kLeaders = 0x11111111;
      for (std::uint32_t left = __ballot_sync(gpu::kAllLanes, playable) & kLeaders; left != 0;
           left &= left - 1) {
        __syncwarp();
        if ((left & -left) == 1U << gpu::lane()) {
          shared_.empties[slot] = shared_.empties[found];
          shared_.empties[found] = spot;
        }
        ++found;
      }
    }
    __syncwarp();
    choices_ = found;
  }

  HAYAGO_WARP Rows stones(Content color) const {
    return select([&](int point) { return holds(shared_.labels[point], color); });
  }
  HAYAGO_WARP Rows played_first(Content color) const {
    return select([&](int point) { return shared_.first[point] == color; }) |
           (select([&](int point) { return shared_.first[point] == kEmpty; }) & stones(color));
  }

 private:
  HAYAGO_WARP static int group() { return static_cast<int>(threadIdx.x / kDirections); }

  HAYAGO_WARP static std::uint32_t label_at(Spot holder, Content content) {
    return 2 * holder + ((4 + content) << kContentShift);
  }
  HAYAGO_WARP static bool holds(std::uint32_t label, Content content) {
    if (content == kBlack) return label < label_at(0, kEmpty);
    return content == kWhite ? label >= label_at(0, kWhite) : label >> kContentShift == 4 + content;
  }
  HAYAGO_WARP static std::uint32_t sum_offset(std::uint32_t label) { return label % (1 << kContentShift); }

  HAYAGO_WARP std::uint32_t& sum_at(std::uint32_t offset) const {
    return gpu::at<std::uint32_t>(offset + gpu::address_of(shared_.sums.data()));
  }
  HAYAGO_WARP Label& label_of(Spot spot) const {
    return gpu::at<Label>(spot + gpu::address_of(shared_.labels.data()));
  }
  HAYAGO_WARP std::uint16_t& listed(std::uint32_t offset) const {
    return gpu::at<std::uint16_t>(offset + gpu::address_of(shared_.empties.data()));
  }

  HAYAGO_WARP View look(Spot spot, Content mover) const {
    const std::uint32_t alone = gpu::as_computed(spot * two_ + kAlone + label_at(0, mover));
    const std::uint32_t key = sum_at(alone - (kAlone + label_at(0, mover)));
    const std::uint32_t label = gpu::as_computed(gpu::at<Label>(spot + side_labels_));
    const std::uint32_t sum = sum_at(sum_offset(label));
    return {spot, alone, key, label, sum, is_last_liberty(sum, key)};
  }

  // A value for each content, as the bytes of a word.
  template <class Value>
  static constexpr std::uint32_t table_of(Value value) {
    return value(kBlack) | value(kEmpty) << 8 | value(kBorder) << 16 | value(kWhite) << 24;
  }

  // Only the top byte of the result counts. The others are too small to carry into it.
  HAYAGO_WARP static std::uint32_t entry(std::uint32_t table, std::uint32_t label) {
    return gpu::pick_bytes(0, table, label);
  }

  template <Content kMover>
  HAYAGO_WARP std::uint32_t votes_lacking(const View& view) const {
    constexpr std::uint32_t kRoomy = table_of([](Content side) { return side_vote(kMover, side, false); });
    constexpr std::uint32_t kTight = table_of([](Content side) { return side_vote(kMover, side, true); });
    constexpr std::uint32_t kDiagonal =
        table_of([](Content diagonal) { return diagonal_vote(kMover, diagonal); });
    std::uint32_t votes = view.last_liberty ? entry(kTight, view.label) : entry(kRoomy, view.label);
    if (holds(view.label, kMover)) votes += entry(kDiagonal, gpu::at<Label>(view.spot + diagonal_labels_));
    return missing_votes(gpu::sum_top_bytes_by_fours(votes, top_byte_));
  }

  HAYAGO_WARP std::uint32_t bid_of(const View& view, Content mover, std::uint32_t lacking) const {
    return gpu::multiply_add(lacking | group_, kGroupStep,
                             holds(view.label, mover) ? view.label : view.alone);
  }

  // The group with the lowest bid acts. No lane may still be reading the board.
  template <class Unlist>
  HAYAGO_WARP void play(const View& view, std::uint32_t bid, std::uint32_t lowest_bid, Content mover,
                        Unlist unlist) {
    const auto chain = static_cast<Label>(lowest_bid);
    // It is -1 in the lanes that bid the least, and small in those that touch another chain of the mover's.
    const std::uint32_t excess = gpu::count_between(lowest_bid, bid);
    const bool acts = static_cast<int>(excess) < static_cast<int>(2 * kAlone);
    const bool merges = excess < kAlone / 2;
    const bool presses = acts && holds(view.label, foe_of(mover));
    std::uint32_t offset = spare_;
    if (acts) {
      unlist();
      label_of(view.spot) = chain;
      sum_at(view.alone - (kAlone + label_at(0, mover))) = 0;
      offset = sum_offset(lowest_bid);
    }
    __syncwarp();
    // A stone's chain loses this liberty, and an empty side gives the new chain one. An own stone charges the
    // new chain, which its own is about to join.
    const bool is_stone = holds(view.label, kBlack) || holds(view.label, kWhite);
    atomicAdd(&sum_at(gpu::as_computed(presses ? sum_offset(view.label) : offset)),
              is_stone ? view.key : -view.sum);
    __syncwarp();

    pass();
    const bool captures = presses && view.last_liberty;
    if (!__any_sync(gpu::kAllLanes, merges || captures)) return;
    if (__any_sync(gpu::kAllLanes, merges)) merge(merges, view.label, chain);
    if (!__any_sync(gpu::kAllLanes, captures)) return;
    // A ko takes a lone stone that had no liberty, and a single captive.
    const bool hemmed_in = (sum_at(sum_offset(chain)) | (~lowest_bid & kAlone)) == 0;
    const std::uint32_t first = end_;
    capture(captures, view.spot + side_, mover);
    if (!hemmed_in || end_ != first + kSpotStep) pass();
  }

  // Merges the chains whose `label` the merging lanes bring into `chain`.
  HAYAGO_WARP void merge(bool merges, std::uint32_t label, std::uint32_t chain) {
    // Read as half floats, labels compare two at a time. An equal one gives 0xffff, and that times 0x10001
    // is -1, so one multiplication exchanges either label or both.
    const auto as_halves = [](std::uint32_t pair) { return reinterpret_cast<const __half2&>(pair); };
    do {
      const std::uint32_t from = gpu::warp_min(merges ? label : ~0U);
      const auto relabel = [&](std::uint32_t pair) {
        return pair + __heq2_mask(as_halves(pair), as_halves(from * 0x10001)) * ((from - chain) * 0x10001);
      };
      std::array<uint2, kPasses> fours;
      for (int pass = 0; pass < kPasses; ++pass) fours[pass] = four_labels(pass);
      atomicAdd(&sum_at(gpu::lane() == 0 ? sum_offset(chain) : spare_), sum_at(sum_offset(from)));
      for (int pass = 0; pass < kPasses; ++pass)
        four_labels(pass) = {relabel(fours[pass].x), relabel(fours[pass].y)};
      merges = merges && label != from;
    } while (__any_sync(gpu::kAllLanes, merges));
    __syncwarp();
  }

  HAYAGO_WARP uint2& four_labels(int pass) const {
    return gpu::at<uint2>(four_labels_ + pass * kLabelsPerPass * kSpotStep);
  }

  // Breadth first from the lanes' `stone`s, with the end of the list as the queue.
  HAYAGO_WARP void capture(bool takes, Spot stone, Content mover) {
    const std::uint32_t first = end_;
    std::uint32_t slot = first;
    lift(takes, stone);
    do {
      const Spot freed = listed(slot);
      takes = holds(gpu::at<Label>(freed + side_labels_), foe_of(mover));
      if (__any_sync(gpu::kAllLanes, takes)) lift(takes && group_ == 0, freed + side_);
      slot += kSpotStep;
    } while (slot != end_);

    // The rest has no order to keep, so each group sees to a stone. All lanes make every round, or the
    // compiler would doubt that they meet again.
    slot = first;
#pragma unroll 1
    do {
      const std::uint32_t own_slot = slot + group_ * kSpotStep;
      if (own_slot < end_) free_point(listed(own_slot), mover);
      slot += kCandidates * kSpotStep;
    } while (slot < end_);
    __syncwarp();
  }

  HAYAGO_WARP void lift(bool takes, Spot stone) {
    append(takes, stone);
    if (takes) label_of(stone) = label_at(stone, kEmpty);
    __syncwarp();
  }

  // Gives a captured stone's point to the chains around it, and notes who played there first.
  HAYAGO_WARP void free_point(Spot spot, Content mover) {
    const int point = static_cast<int>(spot / kSpotStep);
    const std::uint32_t key = liberty_key(grid_.cell(point));
    const std::uint32_t label = gpu::at<Label>(spot + side_labels_);
    atomicAdd(&sum_at(holds(label, mover) ? sum_offset(label) : spare_), -key);
    if (side_ != kSpotStep) return;
    shared_.sums[point] = key;
    const std::uint32_t next = table_of([=](Content noted) {
      return noted == kEmpty ? foe_of(mover) : noted == kBorder ? kEmpty : noted;
    });
    shared_.first[point] = static_cast<Content>(gpu::pick_bytes(next, 0, shared_.first[point]));
  }

  HAYAGO_WARP void append(bool wanted, Spot spot) {
    const std::uint32_t lanes = __ballot_sync(gpu::kAllLanes, wanted);
    if (wanted) listed(end_ + __popc(lanes & gpu::earlier_lanes()) * kSpotStep) = spot;
    end_ += __popc(lanes) * kSpotStep;
  }

  // Each lane first keeps one ballot of 32 points, and then takes its row from the two that hold it.
  template <class Holds>
  HAYAGO_WARP Rows select(Holds holds) const {
    std::uint32_t kept = 0;
#pragma unroll
    for (int i = 0; i * gpu::kWarpSize < kBoardSpan; ++i) {
      const std::uint32_t ballot =
          __ballot_sync(gpu::kAllLanes, holds(grid_.stride() + i * gpu::kWarpSize + gpu::lane()));
      if (gpu::lane() == i) kept = ballot;
    }
    const int start = (gpu::lane() - 1) * grid_.stride();
    const int source = start >> 5;
    return Rows(__funnelshift_r(gpu::read_lane(kept, source), gpu::read_lane(kept, source + 1), start)) &
           Rows::board(grid_.size);
  }

  Shared& shared_;
  Grid grid_;
  // These differ from lane to lane.
  Spot side_ = gpu::pinned(grid_.side(gpu::lane() % kDirections) * kSpotStep);
  Address side_labels_ = gpu::pinned(gpu::address_of(shared_.labels.data()) + side_);
  Address diagonal_labels_ = gpu::pinned(gpu::address_of(shared_.labels.data()) +
                                         grid_.diagonal(gpu::lane() % kDirections) * kSpotStep);
  std::uint32_t group_ = gpu::pinned(group());
  // As an offset from the sums.
  std::uint32_t spare_ = gpu::pinned(sizeof shared_.sums + gpu::lane() * sizeof(std::uint32_t));
  Address four_labels_ =
      gpu::pinned(gpu::address_of(&shared_.labels[(grid_.stride() / 4 + gpu::lane()) * 4]));
  // Unlike a shift, a multiplication by this spares the logic unit.
  std::uint32_t two_ = gpu::pinned_constant(2);
  std::uint32_t top_byte_ = gpu::pinned_constant(gpu::kTopByte);

  // The offset of the list's end.
  std::uint32_t end_ = 0;
  int choices_ = 0;
};

}  // namespace hayago::light
