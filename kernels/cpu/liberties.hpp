// Counts the liberties of all of one player's chains at once, and of those that its moves would make.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/playout/heavy/fast_board.hpp"

namespace hayago::cpu {

// A flood for each chain would take too long. So chains are joined from the runs of stones in each row, and
// keep their liberties folded into one word. Points that fall on the same bit are at least 11 steps apart,
// which makes a word's count exact for a small chain, and a lower bound for a large one.
template <class Rows>
class ChainTable {
 public:
  static constexpr int kMany = 5;
  using ByLiberties = std::array<PointSet, kMany + 1>;

  ChainTable(const PointSet& stones, const PointSet& empty) : stones_(stones), empty_(empty) {
    runs_[0] = {};
    for (int row = 1; row < Rows::kRows - 1; ++row) add_row(row);
    // Each run points to an earlier one, which by then points to its chain.
    for (int i = 1; i <= run_count_; ++i) {
      Run& run = runs_[i];
      run.chain = runs_[run.chain].chain;
      runs_[run.chain].liberties |= liberties_of(run.row, run.bits);
      runs_[run.chain].stones += std::popcount(run.bits);
    }
  }

  // Adds each stone to the set for its chain's liberties. The last takes all that have more.
  void sort_stones(Rows stones, Rows empty, ByLiberties& sets) {
    for (int i = 1; i <= run_count_; ++i) {
      const Run& run = runs_[i];
      Run& chain = runs_[run.chain];
      int count = std::popcount(chain.liberties);
      if (chain.stones > kMostExactStones && count < kMany) {
        const Cell first{run.row, std::countr_zero(run.bits)};
        if (i == run.chain)
          chain.counted = follow<kMany - 1>(Rows::single(first), stones, empty).liberty_count;
        count = chain.counted;
      }
      sets[std::min(count, kMany)].words[run.row] |= run.bits;
    }
  }

  // Exact below kMany - 1. This must be the table of the board's mover.
  int after_move(const FastBoard<Rows>& board, Cell cell, bool captures) const {
    const auto [row, column] = cell;
    std::uint64_t liberties = liberties_of(row, 1U << column);
    int stones = 1;
    for (const int run : {run_if_stone({row - 1, column}), run_if_stone({row, column - 1}),
                          run_if_stone({row, column + 1}), run_if_stone({row + 1, column})}) {
      liberties |= runs_[runs_[run].chain].liberties;
      stones += runs_[runs_[run].chain].stones;
    }
    const int least = std::popcount(liberties & ~fold(row, 1U << column));
    if ((stones <= kMostExactStones && !captures) || least >= kMany - 1) return least;

    const Rows stone = Rows::single(cell);
    const Rows captured = flood(adjacent(stone) & board.foe() & board.atari(), board.foe());
    const Rows own = board.own() | stone;
    return follow<kMany - 2>(grow(stone, own), own, (board.empty() ^ stone) | captured).liberty_count;
  }

 private:
  static constexpr int kBitsPerRow = 14;
  static constexpr int kMostExactStones = 9;

  // A chain goes by its first run, which holds the last three fields. Run 0 stands for no stone.
  struct Run {
    std::uint32_t bits;
    std::uint16_t row;
    std::uint16_t chain;
    std::uint64_t liberties;
    std::uint16_t stones;
    std::uint16_t counted;  // Liberties, where it took a flood.
  };

  static std::uint64_t fold(int row, std::uint64_t bits) { return std::rotl(bits, row * kBitsPerRow % 64); }

  std::uint64_t liberties_of(int row, std::uint64_t bits) const {
    const std::uint64_t beside = (bits << 1 | bits >> 1) & empty_.words[row];
    return fold(row - 1, (bits & empty_.words[row - 1]) | beside << kBitsPerRow |
                             (bits & empty_.words[row + 1]) << 2 * kBitsPerRow);
  }

  int run_at(Cell stone) const {
    return runs_before_[stone.row] + std::popcount(run_starts_[stone.row] << (31 - stone.column));
  }
  int run_if_stone(Cell cell) const {
    return run_at(cell) & -static_cast<int>(stones_.words[cell.row] >> cell.column & 1);
  }

  void add_row(int row) {
    const std::uint32_t line = stones_.words[row];
    run_starts_[row] = line & ~(line << 1);
    runs_before_[row] = run_count_;
    for (std::uint32_t left = line; left != 0;) {
      const std::uint32_t bits = left & ~(left + (left & -left));
      const auto run = static_cast<std::uint16_t>(++run_count_);
      runs_[run] = {bits, static_cast<std::uint16_t>(row), run};
      left ^= bits;
    }
    const std::uint32_t linked = line & stones_.words[row - 1];
    for (std::uint32_t links = linked & ~(linked << 1); links != 0; links &= links - 1) {
      const int one = chain_of(run_at({row, std::countr_zero(links)}));
      const int other = chain_of(run_at({row - 1, std::countr_zero(links)}));
      runs_[std::max(one, other)].chain = std::min(one, other);
    }
  }

  int chain_of(int run) const {
    run = runs_[runs_[run].chain].chain;
    while (runs_[run].chain != run) run = runs_[run].chain;
    return run;
  }

  const PointSet& stones_;
  const PointSet& empty_;
  std::array<std::uint32_t, Rows::kRows> run_starts_{};
  std::array<std::uint16_t, Rows::kRows> runs_before_{};
  std::array<Run, 1 + kMaxBoardSize*(kMaxBoardSize + 1) / 2> runs_;
  int run_count_ = 0;
};

}  // namespace hayago::cpu
