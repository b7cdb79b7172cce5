#include "tools/match/sharing.hpp"

#include <algorithm>

#include "engine/play/request.hpp"
#include "engine/search/memory.hpp"
#include "tools/match/definition.hpp"

namespace hayago::match {
namespace {

constexpr std::size_t kLeastMemoryMib = 64;
// For each game whose leaves are on a card, another is ready to follow, or is between two searches.
constexpr double kGamesForEachInFlight = 2;
// Long before a tree has so many, its leaves fill a flight by themselves.
constexpr std::uint64_t kMostLeavesForeseen = 100'000;
// A leaf takes a node or a little more, and a tree keeps much of the searches before it.
constexpr double kNodesForEachLeaf = 4;
// A game has two. More are idle while the pairings in play change, since a player keeps its own.
constexpr std::size_t kMostTreesForEachGame = 4;

// A search starts with small flights, which grow with its tree.
double mean_flight_leaves(const SearchPlan& search) {
  const std::uint64_t wanted = std::clamp<std::uint64_t>(search.max_leaves, 1, kMostLeavesForeseen);
  int flights = 0;
  for (std::uint64_t leaves = 0; leaves < wanted; ++flights) leaves += search.next_load(leaves, 0).leaves;
  return static_cast<double>(wanted) / flights;
}

}  // namespace

// So that it repeats exactly, a game is in one flight at a time.
int games_for_cards(const EngineOptions& player, const Plan& plan, const Scheduler& scheduler,
                    std::size_t memory_mib) {
  Evaluator& evaluator = scheduler.evaluator();
  const Pace pace = scheduler.pace_on(evaluator.devices());
  SearchRequest request = make_request(Game(plan.settings.size), Color::kBlack);
  request.max_playouts = player.move.playouts.value_or(kNoLimit);
  request.max_leaves = player.move.visits.value_or(kNoLimit);
  const SearchPlan search(request, player.search, *evaluator.weights(), pace);

  const double filling =
      kGamesForEachInFlight * pace.all_flights * search.room.leaves / mean_flight_leaves(search);
  const double tree_bytes =
      kNodesForEachLeaf * static_cast<double>(search.max_leaves) * sizeof(Node) + sizeof(NodePool::Slab);
  const auto trees = static_cast<double>(std::min(plan.engines.size(), kMostTreesForEachGame));
  const double fitting = static_cast<double>(memory_mib * kMebibyte) / (trees * tree_bytes);
  return static_cast<int>(std::clamp<double>(std::min(filling, fitting), 1, kMaxConcurrency));
}

void share_machine(const EngineOptions& machine, Plan& plan, int card_games) {
  const int players = static_cast<int>(plan.engines.size());
  if (plan.concurrency == kAutomatic) {
    int threads_a_game = 1;
    for (int player = 0; player < players; ++player) {
      const int own_threads = plan.engines[player] ? plan.engines[player]->search.threads : 1;
      threads_a_game = std::max(threads_a_game, plan.is_timed(player) ? machine.search.threads : own_threads);
    }
    plan.concurrency = std::max({1, machine.search.threads / threads_a_game, card_games});
  }
  for (int player = 0; player < players; ++player) {
    if (!plan.engines[player]) continue;
    SearchSettings& search = plan.engines[player]->search;
    // With one thread, a game at fixed playouts repeats exactly.
    if (search.threads == kAutomatic) {
      search.threads = plan.is_timed(player) ? std::max(1, machine.search.threads / plan.concurrency) : 1;
    }
    if (search.memory_mib == kAutomatic) {
      // A player keeps its trees between games.
      const std::size_t trees = plan.engines.size() * plan.concurrency;
      search.memory_mib = std::max(kLeastMemoryMib, machine.search.memory_mib / trees);
    }
  }
}

}  // namespace hayago::match
