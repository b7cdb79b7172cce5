// Chooses a move as a person does who sees only part of the board: the best of those that catch the eye.
#pragma once

#include <random>
#include <span>

#include "engine/play/skill.hpp"
#include "engine/search/search.hpp"

namespace hayago {

// `policy` is not empty, and has its best move first. The ownership is the mover's, by Point::index. A pass
// is chosen only if it is the best.
Move choose_noticed_move(const Position& position, std::span<const MovePrior> policy,
                         std::span<const float> ownership, const Skill& skill, std::mt19937_64& random);

}  // namespace hayago
