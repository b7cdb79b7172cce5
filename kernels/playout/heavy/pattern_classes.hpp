// Numbers the patterns that can occur, giving those equal under rotation and reflection the same number.
// Weights files are stored in this order, so it is part of their format.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace hayago {

// On a diagonal, stones are plain kOwn or kFoe whatever their liberties.
enum class Neighbor : std::uint8_t { kEmpty, kBorder, kOwn, kFoe, kOwnTwo, kFoeTwo, kOwnAtari, kFoeAtari };

// Clockwise from the point above, so even places are adjacent and odd ones diagonal.
struct Pattern {
  std::array<Neighbor, 8> ring{};

  std::uint32_t code() const;
  Pattern with_colors_swapped() const;
  Pattern without_liberties() const;
  Pattern without_diagonals() const;
  // Neither suicide nor the filling of an own eye, unless that connects a chain in atari.
  bool is_playable() const;
  // False if the point can be neither a centre that find_nakade looks for, nor next to one.
  bool may_join_nakade() const;
};

class PatternClasses {
 public:
  static constexpr int kNone = 0xffff;

  static const PatternClasses& instance();

  int count() const { return static_cast<int>(examples_.size()); }
  int of(std::uint32_t code) const { return classes_[code]; }
  const Pattern& example(int pattern_class) const { return examples_[pattern_class]; }
  bool is_playable(int pattern_class) const { return playable_[pattern_class] != 0; }

 private:
  PatternClasses();
  void add_all_fillings(Pattern pattern, int place);
  void add(Pattern pattern);

  std::vector<std::uint16_t> classes_;
  std::vector<Pattern> examples_;
  std::vector<std::uint8_t> playable_;
};

}  // namespace hayago
