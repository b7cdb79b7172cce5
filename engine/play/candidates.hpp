// What the protocols for analysis share: which of a search's moves to show, and how far to trust them.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/model/model.hpp"
#include "engine/search/request.hpp"

namespace hayago {

inline constexpr double kMaxWideRootNoise = 5;

struct MoveCount {
  std::size_t min = 0;
  std::size_t max = std::numeric_limits<std::size_t>::max();
};

// The candidates whose win rates mean something, best first. Sabaki graphs the highest win rate that it is
// sent, however few visits are behind it.
std::vector<Candidate> reliable_candidates(const SearchReport& report, MoveCount count);

// A lead above the best move's counts as far as the move was searched. Among many moves with few visits one
// is always lucky, and clients plot the highest lead.
double tempered_lead(const Candidate& candidate, const SearchReport& report);

// Of the win rate, at 95%.
double lower_confidence_bound(const Candidate& candidate, const SearchReport& report);

// Keeps the list's colour from all moves but the list's.
MoveBan ban_all_but(const MoveBan& allowed, BoardSize size);

// The model's probabilities for the player to move, by Point::index and with the pass last. -1 is illegal.
std::vector<float> raw_policy(const Evaluation& evaluation, const Game& game);

// From Point::index to the order of KataGo's protocols: row by row from the top left.
std::vector<float> from_top_left(std::span<const float> by_index, BoardSize size);

}  // namespace hayago
