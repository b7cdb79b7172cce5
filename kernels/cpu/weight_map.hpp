// The heavy playouts' weights on the host. See playout/heavy/playout.hpp for the contract.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <numeric>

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

 private:
  PatternRow row(int index) const {
    return {planes_.own.word(index), planes_.foe.word(index), planes_.own_xor_atari.word(index),
            planes_.weak.word(index)};
  }

  PatternPlanes<Rows> planes_;
};

template <class Rows>
class WeightMap {
  static constexpr int kShares = kWindowPoints + kMaxTacticalPoints;

 public:
  struct Odds {
    std::array<std::uint32_t, kShares> extra;
    std::array<std::uint32_t, kShares> running;
    std::uint32_t total;
  };

  explicit WeightMap(const PatternTables& tables) : tables_(tables) {
    for (int place = 0; place < kWindowPoints; ++place)
      boosts_[place] = tables.boost[listed_at(place).motive];
  }

  void change_sides() { own_half_ ^= 1; }

  void refresh(const PatternPlanes<Rows>& planes, Rows stale) {
    patterns_ = PatternReader<Rows>(planes);
    for_each_cell(stale, [&](Cell cell) {
      const std::uint32_t entry = tables_.patterns[patterns_.code(cell)];
      set(cell, std::rotl(entry & ~kNakadeHint, shift()));
      hints_ |= std::abs(cell.row - centre_.row) + std::abs(cell.column - centre_.column) == 1 ? entry : 0;
    });
  }

  template <class FindPoints>
  void weigh(const PatternPlanes<Rows>& planes, Rows stale, Cell last, FindPoints find_points) {
    centre_ = last;
    hints_ = 0;
    if (last.row != kRowOfPass) {
      set(last, 0);
      const Rows stone = Rows::single(last);
      const Rows vertical = from_above(stone) | from_below(stone);
      stale |= (vertical | sideways(vertical | stone)) & ~(planes.own | planes.foe);
    }
    refresh(planes, stale);

    tactical_count_ = 0;
    const auto note = [&](Rows points, int motive) {
      for_each_cell(points, [&](Cell cell) {
        if (tactical_count_ == kMaxTacticalPoints) return;
        boosts_[kWindowPoints + tactical_count_] = tables_.boost[motive];
        tactical_[tactical_count_++] = {cell, motive};
      });
    };
    find_points(note, [&] { return (hints_ & kNakadeHint) != 0; });
  }

  std::uint32_t pattern(Cell cell) const { return patterns_.code(cell); }

  void forbid(Cell cell) { set(cell, at(cell) & ~(kHalf << shift())); }

  Odds odds() const {
    std::array<std::uint32_t, kShares> both{};
    for (int row = 0; row < kWindowWidth; ++row)
      std::copy_n(&weights_[index(listed_at(row * kWindowWidth).cell)], kWindowWidth,
                  &both[row * kWindowWidth]);
    for (int i = 0; i < tactical_count_; ++i) both[kWindowPoints + i] = at(tactical_[i].cell);

    Odds odds;
    for (int place = 0; place < kShares; ++place) {
      odds.extra[place] = half(both[place]) * boosts_[place] >> kBoostShift;
      odds.running[place] = odds.extra[place] + half(row_sums_[place]);
    }
    std::partial_sum(odds.running.begin(), odds.running.end(), odds.running.begin());
    odds.total = odds.running.back();
    return odds;
  }

  Draw draw(const Odds& odds, std::uint32_t pick) const {
    int place = 0;
    for (const std::uint32_t running : odds.running) place += running <= pick ? 1 : 0;
    const std::uint32_t rest = odds.running[place] - 1 - pick;
    return rest < odds.extra[place] ? listed_at(place) : Draw{locate(place, rest - odds.extra[place])};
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
  }

  Draw listed_at(int place) const {
    if (place >= kWindowPoints) return tactical_[place - kWindowPoints];
    const int rows = place / kWindowWidth - kWindowRadius;
    const int columns = place % kWindowWidth - kWindowRadius;
    return {{centre_.row + rows, centre_.column + columns}, step_motive(rows, columns)};
  }

  Cell locate(int row, std::uint32_t pick) const {
    Cell cell{row, 1};
    for (; pick >= half(at(cell)); ++cell.column) pick -= half(at(cell));
    return cell;
  }

  const PatternTables& tables_;
  PatternReader<Rows> patterns_;
  int own_half_ = 0;
  // A half of each word for each side, the first mover's lowest.
  std::array<std::uint32_t, std::size_t{kRowOfPass + kWindowRadius + 2} * kWidth> weights_{};
  std::array<std::uint32_t, kShares> row_sums_{};
  std::array<std::uint32_t, kShares> boosts_{};
  Cell centre_;
  std::uint32_t hints_ = 0;
  std::array<Draw, kMaxTacticalPoints> tactical_;
  int tactical_count_ = 0;
};

}  // namespace hayago::cpu
