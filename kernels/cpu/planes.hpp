// Works out the planes of network/input.hpp that describe stones and moves, for one row type.
#pragma once

#include "kernels/cpu/liberties.hpp"
#include "kernels/cpu/move_list.hpp"
#include "kernels/network/input.hpp"

namespace hayago::cpu {

// Swaps the corners of blocks of bits, in every row at once. With all widths, word i gets each word's bit i.
template <int kWidth, class Rows>
void transpose_bits(std::array<Rows, plane::kCount>& words, Rows first_halves) {
  for (int block = 0; block < plane::kCount; block += 2 * kWidth) {
    for (int i = block; i < block + kWidth; ++i) {
      const Rows change = (words[i] >> kWidth ^ words[i + kWidth]) & first_halves;
      words[i] = words[i] ^ change << kWidth;
      words[i + kWidth] = words[i + kWidth] ^ change;
    }
  }
  if constexpr (kWidth > 1) transpose_bits<kWidth / 2>(words, first_halves ^ first_halves << kWidth / 2);
}

// Overwrites every point, and the planes too.
template <class Rows>
void write_planes(std::array<Rows, plane::kCount>& planes, BoardSize size, PlaneWriter writer) {
  transpose_bits<plane::kCount / 2>(planes, ~Rows{} >> plane::kCount / 2);
  for (int row = 0; row < size.height; ++row) {
    writer.write_row(row, size.width,
                     [&](std::ptrdiff_t column) { return planes[column + 1].word(row + 1); });
  }
}

template <class Rows>
struct NeighborCounts {
  explicit NeighborCounts(Rows x) : NeighborCounts(from_above(x), from_below(x), x << 1, x >> 1) {}
  NeighborCounts(Rows a, Rows b, Rows c, Rows d)
      : one(a | b | c | d),
        two(two_or_more(a, b, c, d)),
        three(three_or_more(a, b, c, d)),
        four(a & b & c & d) {}

  // The points that have at least so many neighbours in the set.
  Rows one, two, three, four;
};

// Sets the mover's planes, but for the liberties after some moves, which it returns.
template <class Rows>
Rows find_planes(const FastBoard<Rows>& board, Rows three, Rows four, Rows* planes) {
  const Rows own = board.own();
  const Rows two = board.weak() & ~board.atari();
  const Rows legal = board.legal_points();
  planes[plane::kStones] = own;
  planes[plane::kLiberties] = own & board.atari();
  planes[plane::kLiberties + 1] = own & two;
  planes[plane::kLiberties + 2] = own & three;
  planes[plane::kLegal] = legal;

  const Rows alone = legal & ~adjacent(own | board.atari());
  const NeighborCounts empty(board.empty());
  planes[plane::kLibertiesAfter] = alone & (empty.one ^ empty.two);
  planes[plane::kLibertiesAfter + 1] = alone & (empty.two ^ empty.three);
  planes[plane::kLibertiesAfter + 2] = alone & (empty.three ^ empty.four);

  // A move has the other liberties of each chain that it joins, and those of its own that no friend touches.
  const NeighborCounts fresh(board.empty() & ~adjacent(own));
  const Rows roomy = adjacent(own & ~(board.weak() | three | four)) | (adjacent(own & four) & fresh.one) |
                     (adjacent(own & three) & fresh.two) | (adjacent(own & two) & fresh.three);
  return legal & ~(alone | roomy);
}

template <class Rows>
void describe_liberties(const Position& position, const std::array<FastBoard<Rows>, 2>& boards,
                        PlaneWriter writer) {
  const Rows empty = boards[0].empty();
  const PointSet empty_points = empty.points();
  const bool is_black = position.to_move == Color::kBlack;
  std::array chains{ChainTable<Rows>(is_black ? position.black : position.white, empty_points),
                    ChainTable<Rows>(is_black ? position.white : position.black, empty_points)};
  typename ChainTable<Rows>::ByLiberties stones;
  for (const int side : {0, 1}) chains[side].sort_stones(boards[side].own(), empty, stones);

  std::array<Rows, plane::kCount> planes;
  planes[plane::kBoard] = boards[0].on_board();
  const Rows three = Rows::load(stones[3]);
  const Rows four = planes[plane::kFourLiberties] = Rows::load(stones[4]);
  const std::array unknown{find_planes(boards[0], three, four, &planes[plane::kMover]),
                           find_planes(boards[1], three, four, &planes[plane::kOpponent])};
  write_planes(planes, position.size, writer);

  for (const int side : {0, 1}) {
    const FastBoard<Rows>& board = boards[side];
    const Rows captures = adjacent(board.foe() & board.atari());
    const int first = plane::kMover + side * plane::kPerPlayer + plane::kLibertiesAfter;
    for_each_cell(unknown[side], [&](Cell cell) {
      const int after =
          chains[side].after_move(board, cell, (captures.word(cell.row) >> cell.column & 1) != 0);
      const std::uint32_t counted = 1U << (after - 1) & ((1U << plane::kCountedLiberties) - 1);
      writer.at({cell.row - 1, cell.column - 1}) |= counted << first;
    });
  }
}

// Returns the moves that run into a ladder.
template <class Rows>
Rows describe_fights(const FastBoard<Rows>& board, int player, PlaneWriter writer) {
  Rows runs;
  const auto write = [&](Cell cell, const MoveFeatures& move) {
    const int stake = move.captured + move.trapped + move.rescued;
    const auto bit = [&](bool is_set, int plane) { return std::uint32_t{is_set} << (player + plane); };
    writer.at({cell.row - 1, cell.column - 1}) |=
        bit(move.risk == Risk::kLadder, plane::kRunsIntoLadder) | bit(move.trapped > 0, plane::kTraps) |
        bit(move.rescued > 0, plane::kRescues) | bit(stake >= plane::kLargeStakeStones, plane::kLargeStake);
  };
  const Rows legal = board.legal_points();
  const Rows beside_atari = legal & adjacent(board.atari());
  for_each_cell(beside_atari, [&](Cell cell) {
    MoveFeatures move{};
    read_fight(board, cell, move);
    write(cell, move);
    if (move.risk == Risk::kLadder) runs |= Rows::single(cell);
  });
  for_each_cell(legal & adjacent(board.foe() & board.weak()) & ~beside_atari,
                [&](Cell cell) { write(cell, {.trapped = trapped_stones(board, cell)}); });
  return runs;
}

// Only runs into ladders and the filling of eyes are ever left out.
template <class Rows>
PointSet moves_worth_searching(const FastBoard<Rows>& board, const Position& position, Rows runs) {
  const Rows legal = board.legal_points();
  PointSet moves = legal.points();
  const PatternReader<Rows> patterns(pattern_planes(board));
  for_each_cell(runs | (legal & ~adjacent(board.empty() | board.foe())), [&](Cell cell) {
    MoveFeatures move{.pattern = patterns.code(cell)};
    if (any(runs & Rows::single(cell))) read_fight(board, cell, move);
    if (!is_worth_searching(move, position)) moves.erase(cell.move().point());
  });
  return moves;
}

template <class Rows>
void describe(const Start& start, PlaneWriter writer, PointSet* moves) {
  const FastBoard<Rows> board(start);
  std::array boards{board, board};  // For the mover, and after a pass.
  boards[1].pass();
  describe_liberties(start.position, boards, writer);
  if (moves == nullptr) return;
  const Rows runs = describe_fights(board, plane::kMover, writer);
  describe_fights(boards[1], plane::kOpponent, writer);
  *moves = moves_worth_searching(board, start.position, runs);
}

}  // namespace hayago::cpu
