#include "engine/play/request.hpp"

#include <utility>

#include "engine/go/scoring.hpp"
#include "engine/model/past.hpp"
#include "kernels/cpu/routines.hpp"

namespace hayago {
namespace {

// The search counts area alone, so the groups that there will be are foreseen once, by playouts.
double expected_group_tax(const Game& game, Color to_move) {
  constexpr int kPlayouts = 32;
  if (game.rules().tax != Tax::kAll) return 0;
  static const CompiledPatterns patterns(*embedded_weights());
  const PlayoutJob job{.roots = {{prepare_start(game.position(to_move))}}};
  double sum = 0;
  for (int playout = 0; playout < kPlayouts; ++playout) {
    Board board = game.board();
    Color mover = to_move;
    for (const Move move : cpu::record_playout(job, patterns.tables(), playout).moves)
      board.play(std::exchange(mover, opponent(mover)), move);
    sum += tax_difference(board, {}, game.rules());
  }
  // In whole groups, since a komi that wavers would cost the tree at every move.
  return 2 * std::round(sum / kPlayouts / 2);
}

}  // namespace

double area_komi(const Game& game, Color to_move) {
  const double komi = white_bonus(game) + expected_group_tax(game, to_move);
  if (game.rules().counting == Counting::kArea) return komi;
  // The player to move will play as many more stones as the other, or one more.
  return komi + surplus_of_stones(game) + (to_move == Color::kBlack ? 0.5 : -0.5);
}

SearchRequest make_request(const Game& game, Color color) {
  return {.position = game.position(color),
          .history = game.history(),
          .recent_moves = game.recent_moves(color),
          .past = std::make_shared<const Past>(game, color),
          .komi = area_komi(game, color),
          .passes_are_final = !game.rules().removes_dead_stones,
          .counts_territory = game.rules().counting == Counting::kTerritory};
}

Game game_of(const SearchRequest& request) {
  const Position& position = request.position;
  Board board(position.size);
  position.black.for_each([&](Point point) { board.set(point, Color::kBlack); });
  position.white.for_each([&](Point point) { board.set(point, Color::kWhite); });
  Game game(position.size, 0,
            {.counting = request.counts_territory ? Counting::kTerritory : Counting::kArea,
             .compensation = Compensation::kNone});
  game.set_up(board, position.to_move);
  game.set_komi(request.komi - area_komi(game, position.to_move));
  return game;
}

}  // namespace hayago
