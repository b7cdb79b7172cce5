// Runs a leaf's playouts on the host and adds up their results.
#pragma once

#include "kernels/cpu/chains.hpp"
#include "kernels/cpu/move_list.hpp"
#include "kernels/cpu/philox.hpp"
#include "kernels/cpu/planes.hpp"
#include "kernels/cpu/policy.hpp"
#include "kernels/cpu/routines.hpp"
#include "kernels/cpu/weight_map.hpp"
#include "kernels/playout/light/playout.hpp"

namespace hayago::cpu {

template <class Rows>
void add_outcome(const Outcome<Rows>& outcome, const PlayoutRoot& root, std::uint64_t playout,
                 const LeafSums& sums) {
  const std::uint32_t half_wins = black_half_wins(outcome.score, root.komi);
  sums.totals->black_half_wins += half_wins;
  sums.totals->score += outcome.score;
  sums.totals->score_squared += outcome.score * outcome.score;
  sums.totals->moves += outcome.moves;

  const auto index = [&](Cell cell) { return cell.move().point().index(root.start.position.size); };
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    const bool black = color == Color::kBlack;
    const int side = static_cast<int>(color);
    const int won = amaf_winner(half_wins, playout) == color ? 1 : 0;
    if (!sums.amaf.empty()) {
      for_each_cell(black ? outcome.black_first : outcome.white_first, [&](Cell cell) {
        sums.amaf[index(cell)].played[side] += 1;
        sums.amaf[index(cell)].won[side] += won;
      });
    }
    if (!sums.ownership.empty()) {
      for_each_cell(black ? outcome.black_area : outcome.white_area,
                    [&](Cell cell) { ++sums.ownership[index(cell)].owned[side]; });
    }
  }
}

// Writes the moves down if there is room for them.
struct Recorder : Unwatched {
  std::span<Move> room;

  HAYAGO_INLINE void played(Move move) {
    if (room.empty()) return;
    room.front() = move;
    room = room.subspan(1);
  }
};

template <class Rows>
void play_light_leaf(const LeafTask& task, const LeafSums& sums) {
  const PlayoutJob& job = task.job;
  const Position& position = task.root().start.position;
  light::HostChains<Rows> leaf(position.size);
  light::Turn turn =
      light::reach_leaf(leaf, position, task.leaf.length, [&](int i) { return task.leaf.path[i]; });
  if (!task.root().passes_are_final) turn.passes = 0;

  for (int i = 0; i < task.leaf.playouts; ++i) {
    const std::uint64_t playout = task.leaf.first_playout + i;
    light::HostChains<Rows> chains = leaf;
    Random random(job.seed, playout);
    Recorder recorder{.room = sums.moves};
    const auto record = [&](bool played) { recorder.played(played ? chains.last_move() : Move::pass()); };
    add_outcome(light::play_out(chains, position.size, turn, random, record), task.root(), playout, sums);
  }
}

template <class Rows>
HAYAGO_FLATTEN void play_heavy_leaf(const LeafTask& task, const LeafSums& sums) {
  const PlayoutJob& job = task.job;
  const Position& position = task.root().start.position;
  FastBoard<Rows> leaf(task.root().start);
  for (const Move move : task.leaf.moves()) leaf.play(move);
  if (!task.root().passes_are_final) leaf.forget_passes();

  for (int i = 0; i < task.leaf.playouts; ++i) {
    const std::uint64_t playout = task.leaf.first_playout + i;
    WeightMap<Rows> weights(task.tables);
    Random random(job.seed, playout);
    add_outcome(play_heavy(leaf, position.size, weights, task.tables, random, Recorder{.room = sums.moves}),
                task.root(), playout, sums);
  }
}

template <class Rows>
void play_leaf(const LeafTask& task, const LeafSums& sums) {
  (task.job.kind == PlayoutKind::kLight ? play_light_leaf<Rows> : play_heavy_leaf<Rows>)(task, sums);
}

// Fills in Routines. Each instruction set includes this with a lane count of its own.
// Picks the fewest vectors that hold the board.
template <int kLanes, int kVectors, int... kMoreVectors>
const Routines& smallest_instance(BoardSize size) {
  using Fitted = Rows<kLanes, kVectors>;
  if constexpr (sizeof...(kMoreVectors) > 0) {
    if (size.longer() > Fitted::kMaxSize) return smallest_instance<kLanes, kMoreVectors...>(size);
  } else {
    static_assert(Fitted::kMaxSize >= kMaxBoardSize);
  }
  static constexpr Routines kRoutines{prepare<Fitted>,           start_after<Fitted>,
                                      list_moves<Fitted>,        describe<Fitted>,
                                      Policy<kLanes>::find_odds, Policy<kLanes>::find_likeliest,
                                      play_leaf<Fitted>};
  return kRoutines;
}

}  // namespace hayago::cpu
