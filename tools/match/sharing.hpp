// Shares the cores, the memory and the cards among the games of a match.
#pragma once

#include "engine/search/scheduler.hpp"
#include "tools/match/plan.hpp"

namespace hayago::match {

// How many games of this player keep the scheduler's cards busy, as far as their trees fit in the memory.
int games_for_cards(const EngineOptions& player, const Plan& plan, const Scheduler& scheduler,
                    std::size_t memory_mib);

// Settles whatever is kAutomatic. `machine` has the threads and the memory of all games together. If the
// cards do all the work, `card_games` is the number of games that suits them.
void share_machine(const EngineOptions& machine, Plan& plan, int card_games = 0);

}  // namespace hayago::match
