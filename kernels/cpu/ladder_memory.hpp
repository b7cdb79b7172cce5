// Remembers ladders. The leaves of a search differ in a few stones, so most of their ladders are the same.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/cpu/ladder.hpp"
#include "kernels/playout/heavy/pattern.hpp"

namespace hayago::cpu {

enum class LadderQuestion : std::uint8_t { kTrap, kRun };

// An answer comes back only where every point that its reading looked at is as it was, so it is always the
// one that a new reading would give.
template <class Rows>
class LadderMemory {
 public:
  static LadderMemory& of_this_thread() {
    thread_local LadderMemory memory;
    return memory;
  }

  // `read(ladder)` answers the question about the move on that cell, with a byte.
  template <class Read>
  int answer(const FastBoard<Rows>& board, Cell cell, LadderQuestion question, Read read) {
    const std::uint32_t key = ((cell.row * 32 + cell.column) * 2 + static_cast<int>(board.to_move())) * 2 +
                              static_cast<int>(question);
    Shelf& shelf = shelves_[key * 0x9e3779b1U >> (32 - kShelfBits)];
    const PatternPlanes<Rows> now = pattern_planes(board);
    auto label = std::ranges::find_if(shelf.labels, [&](const Label& one) {
      return one.key == key && shelf.readings[one.reading].holds_for(now);
    });
    if (label == shelf.labels.end()) {
      Ladder<Rows> ladder(board);
      (--label)->answer = read(ladder);
      label->key = key;
      shelf.readings[label->reading] = {ladder.points_seen(), now.foe, now.own_xor_atari, now.weak};
    }
    for (; label != shelf.labels.begin(); --label) std::swap(label[0], label[-1]);
    return label->answer;
  }

 private:
  static constexpr int kShelfBits = 7;
  static constexpr int kWays = 4;

  // The three planes tell apart all that a point can hold.
  struct Reading {
    Rows seen;
    Rows foe;
    Rows own_xor_atari;
    Rows weak;

    bool holds_for(const PatternPlanes<Rows>& now) const {
      return !any(seen & ((foe ^ now.foe) | (own_xor_atari ^ now.own_xor_atari) | (weak ^ now.weak)));
    }
  };

  struct Label {
    std::uint8_t reading = 0;
    std::uint8_t answer = 0;
    std::uint16_t key = 0;
  };

  struct Shelf {
    std::array<Label, kWays> labels{{{0}, {1}, {2}, {3}}};  // The last one used comes first.
    std::array<Reading, kWays> readings;
  };

  std::vector<Shelf> shelves_ = std::vector<Shelf>(1 << kShelfBits);
};

}  // namespace hayago::cpu
