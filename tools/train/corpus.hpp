// Game records, reduced to what training needs.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/go/game.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::train {

// Moves of alternating colours.
struct Record {
  Position start;
  std::vector<Move> moves;
};

// A second move in a row by one colour becomes a pass and a move. Throws SgfError for a move that playouts
// cannot follow.
Record to_record(const Game& game);

inline constexpr std::size_t kHeldOutEvery = 20;

struct Corpus {
  std::vector<Record> training;
  std::vector<Record> held_out;
  int skipped = 0;  // Games that are broken, or have an illegal move.
};

// `warn` gets a line for each of the first games that are skipped. Throws std::runtime_error, naming the
// file, if one cannot be read, and if no game is left.
Corpus read_corpus(const std::vector<std::string>& files, const std::function<void(std::string_view)>& warn);

// Writes the games as examples for the network, which hold the moves and no values. Returns their number.
std::uint64_t export_corpus(const Corpus& corpus, int threads,
                            const std::function<void(std::string_view)>& write);

// Calls `visit(move_list, chosen)` for every `stride`-th move from the `first` on, passes aside.
template <class Visit>
void for_each_example(const Record& record, std::size_t first, std::size_t stride, Visit&& visit) {
  MoveList move_list;
  move_list.position = record.start;
  std::size_t reached = 0;
  for (std::size_t next = first; next < record.moves.size(); next += stride) {
    list_moves(prepare_start(move_list.position), std::span(record.moves).subspan(reached, next - reached),
               move_list);
    reached = next;
    const auto chosen = std::ranges::find(move_list.moves(), record.moves[next], &MoveFeatures::move);
    if (chosen != move_list.moves().end())
      visit(move_list, static_cast<int>(chosen - move_list.moves().begin()));
  }
}

}  // namespace hayago::train
