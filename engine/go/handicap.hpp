// Where handicap stones go.
#pragma once

#include <vector>

#include "engine/go/board.hpp"

namespace hayago {

// 9 if both sides are odd and at least 9, else 4 if both are at least 7, otherwise 0.
int max_fixed_handicap(BoardSize size);

// The placement that GTP prescribes. Throws std::invalid_argument outside 2 to max_fixed_handicap.
std::vector<Point> fixed_handicap(BoardSize size, int stones);

// The fixed points first, then the most open ones. On a crowded board it stops short, as GTP allows. Throws
// std::invalid_argument unless there are at least two stones, and fewer than the board has points.
std::vector<Point> free_handicap(BoardSize size, int stones);

// No stone is on the edge or touches another, as some do in nearly every composed position.
bool is_spread_like_handicap(const Board& board);

}  // namespace hayago
