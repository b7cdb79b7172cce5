// Finishes a game as players do before they count territory: they fill the neutral points in turn, and add
// the stones inside their own territory that this forces.
#pragma once

#include "engine/go/agreed_board.hpp"

namespace hayago {

// `status` is the one that `board` was made with.
void fill_dame(AgreedBoard& board, const FinalStatus& status, Color to_move);

}  // namespace hayago
