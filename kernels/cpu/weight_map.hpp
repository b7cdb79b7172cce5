// The heavy playouts' weights on the host. See playout/heavy/playout.hpp for the contract.
#pragma once

#include "kernels/cpu/rows.hpp"
#include "kernels/playout/heavy/playout.hpp"

namespace hayago::cpu {

// Reads patterns off a board, one point at a time.
template <class Rows>
class PatternReader {
 public:
  PatternReader() = default;
  explicit PatternReader(const PatternPlanes<Rows>& planes) : planes_(planes) {}

  std::uint32_t code(Cell cell) const {
    return pattern_code(row(cell.row - 1), row(cell.row), row(cell.row + 1), cell.column);
  }
  bool is_empty(Cell cell) const {
    return ((planes_.own.word(cell.row) | planes_.foe.word(cell.row)) >> cell.column & 1) == 0;
  }

 private:
  PatternRow row(int index) const {
    return {planes_.own.word(index), planes_.foe.word(index), planes_.own_xor_atari.word(index),
            planes_.weak.word(index)};
  }

  PatternPlanes<Rows> planes_;
};

template <class Rows>
class WeightMap {
 public:
  struct Odds {
    int listed;
    std::array<std::uint32_t, kWindowPoints + kMaxTacticalPoints> running;  // Sums along the shortlist.
    std::uint32_t boosted;
    std::uint32_t total;
  };

  explicit WeightMap(const PatternTables& tables) : tables_(tables) {}

  void change_sides() { own_half_ ^= 1; }

  template <class Meanwhile>
  void refresh(const PatternPlanes<Rows>& planes, Rows stale, Cell /*near*/, Meanwhile meanwhile) {
    patterns_ = PatternReader<Rows>(planes);
    for_each_cell(stale, [&](Cell cell) {
      set(cell, patterns_.is_empty(cell) ? std::rotl(tables_.patterns[patterns_.code(cell)], shift()) : 0);
    });
    meanwhile();
  }

  std::uint32_t pattern(Cell cell) const { return patterns_.code(cell); }

  void forbid(Cell cell) { set(cell, at(cell) & ~(kHalf << shift())); }

  template <class FindPoints>
  void shortlist(Cell centre, FindPoints find_points) {
    centre_ = centre;
    tactical_count_ = 0;
    find_points([&](Rows points, int motive) {
      for_each_cell(points, [&](Cell cell) {
        if (tactical_count_ < kMaxTacticalPoints) tactical_[tactical_count_++] = {cell, motive};
      });
    });
  }

  Odds odds() const {
    Odds odds;
    std::uint32_t boosted = 0;
    const int listed = centre_.exists() ? kWindowPoints + tactical_count_ : 0;
    const auto add = [&](int place) {
      const Draw entry = listed_at(place);
      odds.running[place] = boosted += half(at(entry.cell)) * tables_.boost[entry.motive] >> kBoostShift;
    };
    if (listed > 0) {
#pragma GCC unroll 25
      for (int place = 0; place < kWindowPoints; ++place) add(place);
      for (int place = kWindowPoints; place < listed; ++place) add(place);
    }

    odds.listed = listed;
    odds.boosted = boosted;
    odds.total = boosted + totals_[own_half_];
    return odds;
  }

  template <class Random>
  Draw draw(const Odds& odds, Random& random) const {
    const std::uint32_t pick = random.below(odds.total);
    if (pick >= odds.boosted) return {locate(pick - odds.boosted), kNoMotive};
    int place = 0;
    for (int i = 0; i < odds.listed; ++i) place += odds.running[i] <= pick ? 1 : 0;
    return listed_at(place);
  }

 private:
  static constexpr std::uint32_t kHalf = 0xffff;
  static constexpr int kWidth = 32;

  int shift() const { return own_half_ * 16; }
  std::uint32_t half(std::uint32_t both) const { return both >> shift() & kHalf; }
  // The margin holds the windows of edge points.
  static int index(Cell cell) { return (cell.row + 1) * kWidth + cell.column + 1; }

  std::uint32_t at(Cell cell) const { return weights_[index(cell)]; }

  void set(Cell cell, std::uint32_t both) {
    const std::uint32_t before = std::exchange(weights_[index(cell)], both);
    row_sums_[cell.row] += both - before;
    totals_[0] += (both & kHalf) - (before & kHalf);
    totals_[1] += (both >> 16) - (before >> 16);
  }

  Draw listed_at(int place) const {
    if (place >= kWindowPoints) return tactical_[place - kWindowPoints];
    const int rows = place / kWindowWidth - kWindowRadius;
    const int columns = place % kWindowWidth - kWindowRadius;
    return {{centre_.row + rows, centre_.column + columns}, step_motive(rows, columns)};
  }

  Cell locate(std::uint32_t pick) const {
    Cell cell{1, 1};
    for (; pick >= half(row_sums_[cell.row]); ++cell.row) pick -= half(row_sums_[cell.row]);
    for (; pick >= half(at(cell)); ++cell.column) pick -= half(at(cell));
    return cell;
  }

  const PatternTables& tables_;
  PatternReader<Rows> patterns_;
  int own_half_ = 0;
  // A half of each word for each side, the first mover's lowest.
  std::array<std::uint32_t, std::size_t{Rows::kRows + 2} * kWidth> weights_{};
  std::array<std::uint32_t, Rows::kRows> row_sums_{};
  std::array<std::uint32_t, 2> totals_{};
  Cell centre_;
  std::array<Draw, kMaxTacticalPoints> tactical_;
  int tactical_count_ = 0;
};

}  // namespace hayago::cpu
