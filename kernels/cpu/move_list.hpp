// Implements playout/heavy/move_list.hpp for one row type.
#pragma once

#include <algorithm>

#include "kernels/cpu/ladder.hpp"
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

// The stones that this move puts in atari, if they can neither capture their way out nor run.
template <class Rows>
int trapped_stones(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  const Rows pressed = move.around & board.foe() & board.weak() & ~board.atari();
  if (!any(pressed)) return 0;
  Rows chain = flood(pressed, board.foe());
  // Of several chains, the network was trained on the first.
  if (count(pressed) > 1) chain = flood(first_only(chain), chain);
  return Ladder(board).catches(move, chain) ? count(chain) : 0;
}

// As risk_of, but a run from atari is read out.
template <class Rows>
Risk read_risk(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  if (!runs_from_atari(board, move) || move.captures) return risk_of(board, move);
  if (spoils_seki(board, move)) return Risk::kBlunder;
  return Ladder(board).dies_after(move) ? Risk::kLadder : Risk::kNone;
}

template <class Rows>
void read_fight(const FastBoard<Rows>& board, Cell cell, MoveFeatures& features) {
  const auto capped = [](int stones) { return static_cast<std::uint8_t>(std::min(stones, 255)); };
  const Trial<Rows> move = board.try_move(cell);
  features.risk = read_risk(board, move);
  if (features.risk == Risk::kLadder) features.laddered = capped(count(move.chain.stones));
  features.captured = capped(count(move.captured));
  const Rows relieved = (move.around | adjacent(move.captured)) & board.own() & board.atari();
  if (features.risk == Risk::kNone && any(relieved))
    features.rescued = capped(count(flood(relieved, board.own())));
  features.trapped = capped(trapped_stones(board, move));
}

template <class Rows>
void list_moves(const Start& start, std::span<const Move> path, MoveList& move_list, Listing listing) {
  FastBoard<Rows> board(start);
  move_list.position = replay(board, start.position, path);

  Rows legal = board.legal_points();
  if (listing == Listing::kContested)
    legal &= adjacent(board.atari() | (board.foe() & board.weak())) | ~adjacent(board.empty());
  const PatternReader<Rows> patterns(pattern_planes(board));
  std::array<std::array<MoveFeatures*, kMaxBoardSize + 1>, Rows::kRows> features_at;
  move_list.move_count = 0;
  for_each_cell(legal, [&](Cell cell) {
    MoveFeatures& features = move_list.storage[move_list.move_count++];
    features = {.pattern = patterns.code(cell), .move = cell.move()};
    features_at[cell.row][cell.column] = &features;
  });
  for_each_cell(legal & adjacent(board.weak()),
                [&](Cell cell) { read_fight(board, cell, *features_at[cell.row][cell.column]); });
  if (listing == Listing::kContested) return;
  find_tactics(board, [&](Rows points, int motive) {
    for_each_cell(points & legal,
                  [&](Cell cell) { features_at[cell.row][cell.column]->tactics |= 1U << motive; });
  });
}

}  // namespace hayago::cpu
