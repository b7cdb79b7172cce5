#include "engine/play/request.hpp"

namespace hayago {
namespace {

// As far back as the colours alternate.
RecentMoves recent_moves(const Game& game, Color to_move) {
  RecentMoves recent;
  Color last = opponent(to_move);
  for (const PlayedMove& played :
       game.moves().last(std::min<std::size_t>(game.moves().size(), RecentMoves::kCount))) {
    if (played.color == last) recent = {};
    recent.push(played.move);
    last = played.color;
  }
  return last == to_move ? RecentMoves{} : recent;
}

}  // namespace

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
          .recent_moves = recent_moves(game, color),
          .komi = area_komi(game, color),
          .passes_are_final = !game.rules().removes_dead_stones,
.counts_territory = game.rules().counting == Counting::kTerritory};
}

}  // namespace hayago
