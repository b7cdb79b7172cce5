// Where handicap stones go.
#pragma once

#include <vector>

#include "engine/go/board.hpp"

namespace hayago {

// 9 on odd boards from 9x9, 4 on 7x7 and larger even boards, otherwise 0.
int max_fixed_handicap(int size);

// The placement that GTP prescribes. Throws std::invalid_argument outside 2 to max_fixed_handicap.
std::vector<Point> fixed_handicap(int size, int stones);

// The fixed points first, then the most open ones. On a crowded board it stops short, as GTP allows. Throws
// std::invalid_argument unless there are at least two stones, and fewer than the board has points.
std::vector<Point> free_handicap(int size, int stones);

// No stone is on the edge or touches another, as some do in nearly every composed position.
bool is_spread_like_handicap(const Board& board);

}  // namespace hayago
