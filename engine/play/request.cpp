#include "engine/play/request.hpp"

namespace hayago {

double area_komi(const Game& game, Color to_move) {
  const double komi = game.komi() + game.rules().handicap_points(game.handicap());
  if (game.rules().counting == Counting::kArea) return komi;
  // Area exceeds territory and prisoners by one point for each stone played. The player to move will play as
  // many more as the other, or one more.
  const auto played = [&](Color color) {
    return game.board().stone_count(color) + game.prisoners(opponent(color));
  };
  return komi + played(Color::kBlack) - played(Color::kWhite) + (to_move == Color::kBlack ? 0.5 : -0.5);
}

SearchRequest make_request(const Game& game, Color color) {
  return {.position = game.position(color),
          .history = game.history(),
          .recent_moves = game.recent_moves(color),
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
