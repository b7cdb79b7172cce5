#include "kernels/playout/heavy/pattern_classes.hpp"

#include <algorithm>

#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/heavy/pattern.hpp"

namespace hayago {
namespace {

using enum Neighbor;

constexpr int kPlaces = 8;
constexpr int kNeighborStates = 8;

constexpr bool is_stone(Neighbor neighbor) { return neighbor >= kOwn; }
constexpr bool is_own(Neighbor neighbor) { return is_stone(neighbor) && static_cast<int>(neighbor) % 2 == 0; }
constexpr bool is_foe(Neighbor neighbor) { return is_stone(neighbor) && !is_own(neighbor); }

// Each neighbour has its own bits of the code, so a code is a sum of these.
constexpr auto kCodeParts = [] {
  constexpr std::array<int, kPlaces> kRow{2, 2, 1, 0, 0, 0, 1, 2};
  constexpr std::array<int, kPlaces> kColumn{1, 2, 2, 2, 1, 0, 0, 0};
  std::array<std::array<std::uint32_t, kNeighborStates>, kPlaces> parts{};
  for (int place = 0; place < kPlaces; ++place) {
    for (int state = 0; state < kNeighborStates; ++state) {
      const auto neighbor = static_cast<Neighbor>(state);
      const auto bit = [&](bool set) { return set ? 1U << kColumn[place] : 0U; };
      const bool own = is_own(neighbor) || neighbor == kBorder;
      std::array<PatternRow, 3> rows{};
      rows[kRow[place]] = {bit(own), bit(is_foe(neighbor) || neighbor == kBorder),
                           bit(own != (neighbor >= kOwnAtari)), bit(neighbor >= kOwnTwo)};
      parts[place][state] = pattern_code(rows[0], rows[1], rows[2], 1);
    }
  }
  return parts;
}();

}  // namespace

std::uint32_t Pattern::code() const {
  std::uint32_t sum = 0;
  for (int place = 0; place < kPlaces; ++place) sum += kCodeParts[place][static_cast<int>(ring[place])];
  return sum;
}

Pattern Pattern::with_colors_swapped() const {
  Pattern swapped = *this;
  for (Neighbor& neighbor : swapped.ring) {
    if (is_stone(neighbor)) neighbor = static_cast<Neighbor>(static_cast<int>(neighbor) ^ 1);
  }
  return swapped;
}

Pattern Pattern::without_liberties() const {
  Pattern plain = *this;
  for (Neighbor& neighbor : plain.ring) {
    if (is_stone(neighbor)) neighbor = is_own(neighbor) ? kOwn : kFoe;
  }
  return plain;
}

Pattern Pattern::without_diagonals() const {
  Pattern cross = *this;
  for (int place = 1; place < kPlaces; place += 2) {
    if (is_stone(ring[place])) cross.ring[place] = kEmpty;
  }
  return cross;
}

bool Pattern::is_playable() const {
  const std::array sides{ring[0], ring[2], ring[4], ring[6]};
  const std::array diagonals{ring[1], ring[3], ring[5], ring[7]};
  const auto beside = [&](Neighbor neighbor) { return std::ranges::count(sides, neighbor) > 0; };
  if (beside(kEmpty) || beside(kFoeAtari)) return true;
  if (!beside(kOwn) && !beside(kOwnTwo)) return false;
  if (beside(kFoe) || beside(kFoeTwo) || beside(kOwnAtari)) return true;
  return std::ranges::count(diagonals, kFoe) + (beside(kBorder) ? 1 : 0) >= 2;
}

bool Pattern::may_join_nakade() const {
  const auto at = [&](int place) { return ring[(place + kPlaces) % kPlaces]; };
  int empty_sides = 0;
  bool in_square = false;
  bool may_lead_to_centre = false;
  bool may_be_centre = true;
  for (int side = 0; side < kPlaces; side += 2) {
    if (is_own(at(side))) return false;
    if (at(side) != kEmpty) continue;
    ++empty_sides;
    const auto leads_on = [&](int turn) { return at(side + turn) == kEmpty; };
    const auto makes_square = [&](int turn) { return leads_on(turn) && at(side + 2 * turn) == kEmpty; };
    const bool is_enclosed = !is_own(at(side - 1)) && !is_own(at(side + 1));
    const bool may_be_arm = leads_on(-1) ? makes_square(-1) && !leads_on(1) : makes_square(1) || !leads_on(1);
    in_square = in_square || makes_square(1);
    may_lead_to_centre = may_lead_to_centre || is_enclosed;
    may_be_centre = may_be_centre && is_enclosed && may_be_arm;
  }
  const bool is_arm = empty_sides == 1 || (empty_sides == 2 && in_square);
  return (is_arm && may_lead_to_centre) || (empty_sides >= 2 && may_be_centre);
}

const PatternClasses& PatternClasses::instance() {
  static const PatternClasses classes;
  return classes;
}

PatternClasses::PatternClasses() : classes_(kPatternCodes, kNone) {
  const Pattern centre;
  const Pattern edge{{kBorder, kBorder, kEmpty, kEmpty, kEmpty, kEmpty, kEmpty, kBorder}};
  const Pattern corner{{kBorder, kBorder, kBorder, kBorder, kEmpty, kEmpty, kEmpty, kBorder}};
  for (const Pattern& frame : {centre, edge, corner}) add_all_fillings(frame, 0);
}

void PatternClasses::add_all_fillings(Pattern pattern, int place) {
  if (place == kPlaces) {
    if (of(pattern.code()) == kNone) add(pattern);
    return;
  }
  add_all_fillings(pattern, place + 1);
  if (pattern.ring[place] == kBorder) return;
  const Neighbor last = place % 2 == 0 ? kFoeAtari : kFoe;
  for (int state = static_cast<int>(kOwn); state <= static_cast<int>(last); ++state) {
    pattern.ring[place] = static_cast<Neighbor>(state);
    add_all_fillings(pattern, place + 1);
  }
}

void PatternClasses::add(Pattern pattern) {
  const auto number = static_cast<std::uint16_t>(count());
  examples_.push_back(pattern);
  playable_.push_back(pattern.is_playable() ? 1 : 0);
  for (int side = 0; side < 2; ++side) {
    for (int turn = 0; turn < 4; ++turn) {
      classes_[pattern.code()] = number;
      std::ranges::rotate(pattern.ring, pattern.ring.begin() + 2);
    }
    std::reverse(pattern.ring.begin() + 1, pattern.ring.end());
  }
}

bool is_worth_searching(const MoveFeatures& move, const Position& position) {
  constexpr int kMostStonesToSacrifice = 3;
  const PatternClasses& classes = PatternClasses::instance();
  return classes.is_playable(classes.of(move.pattern)) &&
         (move.laddered <= kMostStonesToSacrifice || !position.ko.is_pass());
}

}  // namespace hayago
