// The light playouts' board on the host. See light/playout.hpp for the contract.
#pragma once

#include <algorithm>

#include "kernels/cpu/philox.hpp"
#include "kernels/cpu/rows.hpp"
#include "kernels/playout/light/grid.hpp"

namespace hayago::light {

template <class HostRows>
class HostChains {
 public:
  using Rows = HostRows;

  explicit HostChains(BoardSize size) : grid_{size} {
    for (int point = 0; point < grid_.length(); ++point) {
      labels_[point] = make_label(point, kBorder);
      if (grid_.contains(grid_.cell(point))) vacate(point);
    }
  }

  int choices() const { return choices_; }
  Move last_move() const { return grid_.cell(last_).move(); }
  void set_ko(int point) { ko_ = point; }
  void pass() {
    ko_ = kNoPoint;
    choices_ = empty_count_;
  }

  void place(int point, Content mover) {
    empty_count_ = 0;
    play(point, mover);
  }

  void start_playout() {
    first_.fill(kEmpty);
    empty_count_ = 0;
    for (int point = 0; point < grid_.length(); ++point) {
      if (content(labels_[point]) == kEmpty && point != ko_) empties_[empty_count_++] = point;
    }
    choices_ = empty_count_;
    if (ko_ != kNoPoint) empties_[empty_count_++] = ko_;
  }

  template <Content kMover>
  bool play_random(cpu::Random::Dice& dice) {
    static_assert(cpu::Random::Dice::kCount == kCandidates);
    return dice.offer_below(choices_, [&](std::uint32_t slot) {
      const int point = empties_[slot];
      if (!is_playable<kMover>(point)) return false;
      empties_[slot] = empties_[--empty_count_];
      play(point, kMover);
      return true;
    });
  }

  template <Content kMover>
  void choose_among_playable() {
    int found = 0;
    for (int slot = 0; slot < choices_; ++slot) {
      if (is_playable<kMover>(empties_[slot])) std::swap(empties_[slot], empties_[found++]);
    }
    choices_ = found;
  }

  Rows stones(Content color) const {
    return select([&](int point) { return content(labels_[point]) == color; });
  }
  Rows played_first(Content color) const {
    return select([&](int point) { return first_[point] == color; });
  }

 private:
  static constexpr int kLength =
      Grid{Rows::kMaxSize < kMaxBoardSize ? Rows::kMaxSize : kMaxBoardSize}.length();

  // A label says what is on a point and which point holds its chain's sum. An empty point holds its own key.
  static constexpr std::uint32_t make_label(int holder, Content content) { return holder << 2 | content; }
  static constexpr Content content(std::uint32_t label) { return static_cast<Content>(label & 3); }
  static constexpr int holder(std::uint32_t label) { return static_cast<int>(label >> 2); }

  template <Content kMover>
  bool is_playable(int point) const {
    std::uint32_t votes = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      const std::uint32_t label = labels_[point + grid_.side(direction)];
      if (content(label) == kEmpty) return true;
      votes += side_vote(kMover, content(label), is_last_liberty(sums_[holder(label)], sums_[point]));
      if (content(label) == kMover)
        votes += diagonal_vote(kMover, content(labels_[point + grid_.diagonal(direction)]));
    }
    return missing_votes(votes) == 0;
  }

  void play(int point, Content mover) {
    const std::uint32_t key = sums_[point];
    const std::uint32_t alone = make_label(point, mover);
    std::uint32_t chain = alone;
    std::uint32_t sum = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      const std::uint32_t label = labels_[point + grid_.side(direction)];
      if (content(label) == kEmpty) {
        sum -= sums_[holder(label)];
      } else if (content(label) == mover) {
        sum += std::exchange(sums_[holder(label)], 0) + key;
        if (chain != alone && chain != label) relabel(label, chain);
        if (chain == alone) chain = label;
      } else {
        sums_[holder(label)] += key;
      }
    }
    labels_[point] = chain;
    sums_[holder(chain)] = sum;
    if (first_[point] == kEmpty) first_[point] = mover;
    last_ = point;

    const int captured = capture_around(point, mover);
    const bool makes_ko = captured == 1 && chain == alone && sum == 0;
    choices_ = empty_count_ - (makes_ko ? 1 : 0);
    ko_ = makes_ko ? empties_[choices_] : kNoPoint;
  }

  // Without a branch, so that it vectorises.
  void relabel(std::uint16_t from, std::uint16_t to) {
    for (int point = 0, end = grid_.length(); point < end; ++point)
      labels_[point] = labels_[point] == from ? to : labels_[point];
  }

  // Breadth first, with the end of the list as the queue.
  int capture_around(int point, Content mover) {
    const Content foe = foe_of(mover);
    const int first = empty_count_;
    for (int direction = 0; direction < kDirections; ++direction) {
      const int neighbor = point + grid_.side(direction);
      const std::uint32_t label = labels_[neighbor];
      if (content(label) == foe && sums_[holder(label)] == 0) empties_[empty_count_++] = neighbor;
    }
    for (int slot = first; slot < empty_count_; ++slot) vacate(empties_[slot]);
    for (int slot = first; slot < empty_count_; ++slot) {
      for (int direction = 0; direction < kDirections; ++direction) {
        const int neighbor = empties_[slot] + grid_.side(direction);
        const std::uint32_t label = labels_[neighbor];
        if (content(label) == mover) sums_[holder(label)] -= sums_[empties_[slot]];
        if (content(label) == foe) vacate(empties_[empty_count_++] = neighbor);
      }
    }
    return empty_count_ - first;
  }

  void vacate(int point) {
    labels_[point] = make_label(point, kEmpty);
    sums_[point] = liberty_key(grid_.cell(point));
  }

  template <class Holds>
  Rows select(Holds holds) const {
    PointSet set;
    for (int row = 1; row <= grid_.size.height; ++row) {
      for (int column = 1; column <= grid_.size.width; ++column) {
        set.words[row] |= static_cast<std::uint32_t>(holds(grid_.point({row, column}))) << column;
      }
    }
    return Rows::load(set);
  }

  Grid grid_;
  std::array<std::uint16_t, kLength> labels_{};
  std::array<std::uint32_t, kLength> sums_{};
  std::array<std::uint16_t, kLength> empties_{};
  std::array<Content, kLength> first_{};
  int empty_count_ = 0;
  int choices_ = 0;
  int ko_ = kNoPoint;
  int last_ = kNoPoint;
};

}  // namespace hayago::light
