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
  static constexpr int kLength = Grid{kMaxSize}.length();
  // What a lane relabels at once: four labels if that covers the board, or else eight.
  static constexpr int kPairsPerLane = kLength <= 4 * gpu::kWarpSize ? 2 : 4;
  struct alignas(kPairsPerLane * sizeof(std::uint32_t)) LabelPairs
      : std::array<std::uint32_t, kPairsPerLane> {};
  static constexpr int kLabelsPerPass = 2 * kPairsPerLane * gpu::kWarpSize;
  static constexpr int kPasses = (kLength + kLabelsPerPass - 1) / kLabelsPerPass;
  static constexpr std::uint32_t kNoLabel = 0;
  static_assert(kCandidates * kDirections == gpu::kWarpSize);

 public:
  struct alignas(LabelPairs) Shared {
    std::array<std::uint16_t, std::size_t{kPasses} * kLabelsPerPass> labels;
    std::array<std::uint32_t, kLength> sums;
    // For the lanes with nothing to add, since a branch around an atomic costs more than they do.
    std::array<std::uint32_t, gpu::kWarpSize> spare;
    std::array<std::uint16_t, std::size_t{kMaxSize} * kMaxSize> empties;
    // Who played first on a point, noted only when that stone is captured, since moves are far more common.
    // kBorder marks a stone from before the playout.
    std::array<Content, kLength> first;
  };

  HAYAGO_WARP DeviceChains(Shared& shared, Grid grid)
      : shared_(shared),
        grid_(grid),
        side_(grid_.side(gpu::lane() % kDirections)),
        side_labels_(gpu::pinned(shared.labels.data() + side_)),
        diagonal_labels_(gpu::pinned(shared.labels.data() + grid_.diagonal(gpu::lane() % kDirections))) {
    for (int pass = 0; pass < kPasses; ++pass) label_vector(pass) = {};
    __syncwarp();
    for (int point = gpu::lane(); point < grid_.length(); point += gpu::kWarpSize) {
      const Cell cell = grid_.cell(point);
      shared_.labels[point] = make_label(point, grid_.contains(cell) ? kEmpty : kBorder);
      shared_.sums[point] = liberty_key(cell);
    }
    __syncwarp();
  }

  HAYAGO_WARP int empty_count() const { return empty_count_; }
  HAYAGO_WARP void set_ko(int point) { ko_ = point; }

  HAYAGO_WARP void place(int point, Content mover) {
    const View view = look(point);
    empty_count_ = 0;
    __syncwarp();
    play(view, mover, group() == 0, [] {});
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
  HAYAGO_WARP bool play_random(int range, gpu::Random::Dice& dice) {
    const int slot = static_cast<int>(dice.below(range));
    const std::uint16_t last_listed = shared_.empties[empty_count_ - 1];
    const View view = look(shared_.empties[slot]);
    const std::uint32_t willing = __ballot_sync(gpu::kAllLanes, is_playable<kMover>(view));
    if (willing == 0) return false;

    const bool acts = ((willing ^ own_group_) & groups_so_far_) == 0;
    --empty_count_;
    play(view, kMover, acts, [&] { shared_.empties[slot] = last_listed; });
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

  HAYAGO_WARP static int group() { return static_cast<int>(threadIdx.x / kDirections); }

  // That is sums[holder(label)], with one shift instead of two.
  HAYAGO_WARP std::uint32_t& sum_of(std::uint32_t label) const {
    return *reinterpret_cast<std::uint32_t*>(before_sums_ + label / 4);
  }

  HAYAGO_WARP View look(int point) const {
    const std::uint32_t key = shared_.sums[point];
    const std::uint32_t label = side_labels_[point];
    const std::uint32_t sum = sum_of(label);
    return {point, key, label, sum, is_last_liberty(sum, key)};
  }

  // A value for each content, as the bytes of a word.
  template <class Value>
  static constexpr std::uint32_t table_of(Value value) {
    return value(kEmpty) | value(kBlack) << 8 | value(kWhite) << 16 | value(kBorder) << 24;
  }

  // Only the low byte of the result counts.
  HAYAGO_WARP static std::uint32_t entry(std::uint32_t table, std::uint32_t label) {
    return gpu::pick_bytes(0, table, label);
  }

  template <Content kMover>
  HAYAGO_WARP bool is_playable(const View& view) const {
    constexpr std::uint32_t kRoomy = table_of([](Content side) { return side_vote(kMover, side, false); });
    constexpr std::uint32_t kTight = table_of([](Content side) { return side_vote(kMover, side, true); });
    constexpr std::uint32_t kDiagonal =
        table_of([](Content diagonal) { return diagonal_vote(kMover, diagonal); });
    const std::uint32_t votes = (view.last_liberty ? entry(kTight, view.label) : entry(kRoomy, view.label)) +
                                entry(kDiagonal, diagonal_labels_[view.point]);
    return votes_allow(gpu::sum_bytes_by_fours(votes, one_), enough_votes_) && view.point != ko_;
  }

  // The four lanes that act hold the views of the move. No lane may still be reading the board.
  template <class Unlist>
  HAYAGO_WARP void play(const View& view, Content mover, bool acts, Unlist unlist) {
    const auto foe = static_cast<Content>(kBlack + kWhite - mover);
    const Content side = content(view.label);
    // The stone joins a chain next to it, or failing that starts one.
    const bool joins = acts && side == mover;
    const std::uint32_t joined = gpu::warp_max(joins ? view.label : kNoLabel);
    const std::uint32_t chain = joined != kNoLabel ? joined : make_label(view.point, mover);
    // An empty side adds a liberty to that chain, and any other loses this point. The border's sums mean
    // nothing.
    std::uint32_t& sum = side == kEmpty ? sum_of(chain) : sum_of(view.label);
    const std::uint32_t change = side == kEmpty ? -view.sum : view.key;
    if (acts) {
      unlist();
      shared_.labels[view.point] = chain;
      shared_.sums[view.point] = 0;
    }
    __syncwarp();
    atomicAdd(acts ? &sum : spare_, change);
    __syncwarp();

    ko_ = kNoPoint;
    const bool merges = joins && view.label != joined;
    const bool captures = acts && side == foe && view.last_liberty;
    if (!__any_sync(gpu::kAllLanes, merges || captures)) return;
    if (__any_sync(gpu::kAllLanes, merges)) merge(merges, view.label, joined);
    if (!__any_sync(gpu::kAllLanes, captures)) return;
    const bool hemmed_in = !__any_sync(gpu::kAllLanes, joins || (acts && side == kEmpty));
    if (capture(captures, view.point + side_, mover) == 1 && hemmed_in)
      ko_ = shared_.empties[empty_count_ - 1];
  }

  HAYAGO_WARP LabelPairs& label_vector(int pass) {
    return reinterpret_cast<LabelPairs*>(shared_.labels.data())[pass * gpu::kWarpSize + gpu::lane()];
  }

  // Merges the chains whose `label` the merging lanes bring into `chain`.
  HAYAGO_WARP void merge(bool merges, std::uint32_t label, std::uint32_t chain) {
    // Read as half floats, labels compare two at a time.
    const auto as_halves = [](std::uint32_t pair) { return reinterpret_cast<const __half2&>(pair); };
    do {
      const std::uint32_t from = gpu::warp_max(merges ? label : kNoLabel);
      for (int pass = 0; pass < kPasses; ++pass) {
        LabelPairs pairs = label_vector(pass);
        for (std::uint32_t& pair : pairs) {
          const std::uint32_t equal = __heq2_mask(as_halves(pair), as_halves(from * 0x10001));
          pair = (pair & ~equal) | (chain * 0x10001 & equal);
        }
        label_vector(pass) = pairs;
      }
      atomicAdd(gpu::lane() == 0 ? &sum_of(chain) : spare_, sum_of(from));
      merges = merges && label != from;
    } while (__any_sync(gpu::kAllLanes, merges));
    __syncwarp();
  }

  // Breadth first from the lanes' `stone`s, with the end of the list as the queue. Returns the stones taken.
  HAYAGO_WARP int capture(bool takes, int stone, Content mover) {
    const auto foe = static_cast<Content>(kBlack + kWhite - mover);
    const int first = empty_count_;
    int slot = first;
    lift(takes, stone);
    do {
      const int freed = shared_.empties[slot];
      takes = content(side_labels_[freed]) == foe && group() == 0;
      if (__any_sync(gpu::kAllLanes, takes)) lift(takes, freed + side_);
    } while (++slot != empty_count_);

    // The rest has no order to keep, so each group sees to a stone.
#pragma unroll 1
    for (slot = first + group(); slot < empty_count_; slot += kCandidates)
      free_point(shared_.empties[slot], mover, foe);
    __syncwarp();
    return empty_count_ - first;
  }

  HAYAGO_WARP void lift(bool takes, int stone) {
    append(takes, stone);
    if (takes) shared_.labels[stone] = make_label(stone, kEmpty);
    __syncwarp();
  }

  // Gives a captured stone's point to the chains around it, and notes who played there first.
  HAYAGO_WARP void free_point(int point, Content mover, Content foe) {
    const std::uint32_t key = liberty_key(grid_.cell(point));
    const std::uint32_t label = side_labels_[point];
    atomicAdd(content(label) == mover ? &sum_of(label) : spare_, -key);
    if (gpu::lane() % kDirections != 0) return;
    shared_.sums[point] = key;
    const std::uint32_t next = table_of([=](Content noted) {
      return noted == kEmpty ? foe : noted == kBorder ? kEmpty : noted;
    });
    shared_.first[point] = static_cast<Content>(gpu::pick_bytes(next, 0, shared_.first[point]));
  }

  HAYAGO_WARP void append(bool wanted, int point) {
    const std::uint32_t lanes = __ballot_sync(gpu::kAllLanes, wanted);
    if (wanted) shared_.empties[empty_count_ + __popc(lanes & ((1U << gpu::lane()) - 1))] = point;
    empty_count_ += __popc(lanes);
  }

  template <class Holds>
  HAYAGO_WARP Rows select(Holds holds) const {
    const bool on_board = gpu::lane() >= 1 && gpu::lane() <= grid_.size.height;
    const int row_start = grid_.point({on_board ? gpu::lane() : 0, 0});
    std::uint32_t word = 0;
#pragma unroll
    for (int column = 1; column <= kMaxSize; ++column) word |= holds(row_start + column) ? 1U << column : 0;
    return Rows(word) & Rows::board(grid_.size);
  }

  Shared& shared_;
  Grid grid_;
  // This lane's direction, and the labels that lie that way from each point.
  int side_;
  const std::uint16_t* side_labels_;
  const std::uint16_t* diagonal_labels_;
  char* before_sums_ = &gpu::pinned_for_all(*(reinterpret_cast<char*>(shared_.sums.data()) - 1));
  std::uint32_t one_ = gpu::pinned_constant(1);
  std::uint32_t enough_votes_ = gpu::pinned_constant(kEnoughVotes);
  std::uint32_t* spare_ = gpu::pinned(&shared_.spare[gpu::lane()]);
  // The lanes of this lane's group, and those with all before them.
  std::uint32_t own_group_ = gpu::pinned(0xfU << group() * kDirections);
  std::uint32_t groups_so_far_ = gpu::pinned(own_group_ | (own_group_ - 1));

  int empty_count_ = 0;
  int ko_ = kNoPoint;
};

}  // namespace hayago::light
