// Implements playout/heavy/move_list.hpp for one row type.
#pragma once

#include <algorithm>

#include "kernels/cpu/ladder_memory.hpp"
#include "kernels/cpu/weight_map.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::cpu {

template <class Rows>
Start prepare(const Position& position) {
  FastBoard<Rows> board(Start{position, {}, {}});
  board.mark_all_chains();
  return {position, board.atari().points(), board.weak().points()};
}

template <class Rows>
Position replay(FastBoard<Rows>& board, Position position, std::span<const Move> path) {
  for (const Move move : path) {
    board.play(move);
    position.previous_move = std::exchange(position.last_move, move);
  }
  position.black = board.stones(Color::kBlack).points();
  position.white = board.stones(Color::kWhite).points();
  position.to_move = board.to_move();
  position.ko = any(board.ko()) ? first_cell(board.ko()).move() : Move::pass();
  position.passes = std::min(board.passes(), 2);
  return position;
}

template <class Rows>
Start start_after(const Start& start, std::span<const Move> path) {
  FastBoard<Rows> board(start);
  const Position position = replay(board, start.position, path);
  return {position, board.atari().points(), board.weak().points()};
}

inline constexpr int kMostCountedStones = 255;

template <class Rows>
std::uint8_t trapped_stones(const FastBoard<Rows>& board, Cell cell) {
  const Rows pressed = Rows::around(cell) & board.foe() & board.weak() & ~board.atari();
  if (!any(pressed)) return 0;
  return LadderMemory<Rows>::of_this_thread().answer(
      board, cell, LadderQuestion::kTrap, [&](Ladder<Rows>& ladder) {
        return std::min(ladder.traps(Rows::single(cell), pressed), kMostCountedStones);
      });
}

// As risk_of, but a run from atari is read out.
template <class Rows>
Risk read_risk(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  if (!runs_from_atari(board, move) || move.captures) return risk_of(board, move);
  if (spoils_seki(board, move)) return Risk::kBlunder;
  const int dies = LadderMemory<Rows>::of_this_thread().answer(
      board, move.cell, LadderQuestion::kRun, [&](Ladder<Rows>& ladder) { return ladder.dies_after(move); });
  return dies != 0 ? Risk::kLadder : Risk::kNone;
}

template <class Rows>
void read_fight(const FastBoard<Rows>& board, Cell cell, MoveFeatures& features) {
  const auto capped = [](int stones) {
    return static_cast<std::uint8_t>(std::min(stones, kMostCountedStones));
  };
  const Trial<Rows> move = board.try_move(cell);
  features.risk = read_risk(board, move);
  if (features.risk == Risk::kLadder) features.laddered = capped(count(move.chain.stones));
  features.captured = capped(count(move.captured));
  const Rows relieved = (move.around | adjacent(move.captured)) & board.own() & board.atari();
  if (features.risk == Risk::kNone && any(relieved))
    features.rescued = capped(count(flood(relieved, board.own())));
  features.trapped = trapped_stones(board, cell);
}

// By row and column. A whole row at a time makes vector code.
template <class Rows>
auto patterns_of(const FastBoard<Rows>& board, BoardSize size) {
  const PatternPlanes<Rows> planes = pattern_planes(board);
  const auto row_at = [&](int row) {
    return PatternRow{planes.own.word(row), planes.foe.word(row), planes.own_xor_atari.word(row),
                      planes.weak.word(row)};
  };
  std::array<std::array<std::uint32_t, Rows::kRows>, Rows::kMaxSize> codes;
  for (int row = 0; row < size.height; ++row) {
    const PatternRow below = row_at(row);
    const PatternRow middle = row_at(row + 1);
    const PatternRow above = row_at(row + 2);
    for (int column = 0; column < Rows::kRows; ++column)
      codes[row][column] = pattern_code(below, middle, above, column + 1);
  }
  return codes;
}

template <class Rows>
void list_moves(const Start& start, std::span<const Move> path, MoveList& move_list) {
  FastBoard<Rows> board(start);
  move_list.position = path.empty() ? start.position : replay(board, start.position, path);

  const Rows legal = board.legal_points();
  const auto patterns = patterns_of(board, start.position.size);
  std::array<std::array<MoveFeatures*, kMaxBoardSize + 1>, Rows::kRows> features_at;
  move_list.move_count = count(legal);
  MoveFeatures* next = move_list.storage.data();
  std::fill_n(next, move_list.move_count, MoveFeatures{});
  for_each_cell(legal, [&](Cell cell) {
    next->pattern = patterns[cell.row - 1][cell.column - 1];
    next->move = cell.move();
    features_at[cell.row][cell.column] = next++;
  });
  for_each_cell(legal & adjacent(board.weak()),
                [&](Cell cell) { read_fight(board, cell, *features_at[cell.row][cell.column]); });
  const auto note = [&](Rows points, int motive) {
    for_each_cell(points & legal,
                  [&](Cell cell) { features_at[cell.row][cell.column]->tactics |= 1U << motive; });
  };
  find_tactics(board, note, [] { return true; });
}

}  // namespace hayago::cpu
