// The rules of the game that is played in a frame, and what can be said of it without reading.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "engine/life/solver/frame.hpp"

namespace hayago::solve {

enum Side : std::uint8_t { kAttacker, kDefender };

inline Side other(Side side) { return side == kAttacker ? kDefender : kAttacker; }

// What a result may depend on beside the stones.
struct Terms {
  // How often one side may retake a ko at once: the defender if positive, the attacker if negative.
  std::int8_t threats = 0;
  bool needs_eyes = false;  // Seki counts as the attacker's win.

  friend bool operator==(Terms, Terms) = default;
};

struct State {
  std::array<Bits, 2> stones{};  // By Side.
  Bits group = 0;                // What is left of the stones in question.
  Side mover = kAttacker;
  Cell ko = kPass;
  bool attacker_passed = false;
  Terms terms;

  bool has_threat() const { return mover == kDefender ? terms.threats > 0 : terms.threats < 0; }
  // Of all but the terms.
  std::uint64_t hash() const {
    return mix(mix(mix(ko << 2 | mover << 1 | int{attacker_passed}, stones[0]), stones[1]), group);
  }
};

struct Chain {
  Bits stones;
  Bits liberties;
};

// A state with its chains worked out.
class Fight {
 public:
  Fight(const Frame& frame, const State& state);

  const Frame& frame() const { return frame_; }
  const State& state() const { return state_; }
  Bits empty() const { return empty_; }
  // Stones that are joined to the outside.
  Bits anchored(Side side) const { return anchored_[side]; }
  // All the others.
  std::span<const Chain> chains(Side side) const { return std::span(chains_[side]).first(counts_[side]); }
  // The liberties of chains that have just one, or just two.
  Bits last_liberties(Side side) const { return last_liberties_[side]; }
  Bits two_liberties(Side side) const { return two_liberties_[side]; }

  Bits legal_moves() const;
  bool may_pass() const;
  State after(Cell move) const;

  // Adds what keeps the side's stones in `zone` on the board whatever is played outside it: the rest of their
  // chains, and so many liberties of each.
  Bits secure(Bits zone, Side side, int liberties = 1) const;

 private:
  const Frame& frame_;
  State state_;
  Bits empty_;
  std::array<Bits, 2> anchored_;
  std::array<Bits, 2> last_liberties_{};
  std::array<Bits, 2> two_liberties_{};
  std::array<Bits, 2> lasting_;  // Stones that are not in atari.
  std::array<std::size_t, 2> counts_{};
  std::array<std::array<Chain, kMaxCells / 2>, 2> chains_;
};

struct Verdict {
  std::optional<Side> winner;
  Bits zone = 0;  // If there is one: the loser's stones could be added anywhere else in vain.
  // Otherwise:
  Bits safe = 0;       // The attacker's stones that cannot be cut off from the outside.
  Bits reach = 0;      // Where the group could extend to.
  Bits eye_space = 0;  // Where it could have a real eye.
};

// The group lives once part of it has escaped or passes Benson's test. It is dead once it is shut in without
// room for two eyes.
Verdict judge(const Fight& fight);

}  // namespace hayago::solve
