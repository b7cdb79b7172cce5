// A game's position, as the search is given it.
#pragma once

#include "engine/go/game.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// The search counts area, whatever the rules. This is the game's komi, with handicap compensation and the
// difference between territory and area.
double area_komi(const Game& game, Color to_move);

SearchRequest make_request(const Game& game, Color color);

// A game without moves that counts as the request's does. Its komi includes the prisoners.
Game game_of(const SearchRequest& request);

}  // namespace hayago
