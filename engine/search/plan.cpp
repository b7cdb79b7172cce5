#include "engine/search/plan.hpp"

#include <algorithm>
#include <utility>

#include "engine/search/backup.hpp"
#include "kernels/network/network.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

// In flight for each that a device runs at once. The rest are queued, or back with their thread.
constexpr int kPlayoutOversubscription = 2;
constexpr int kPositionOversubscription = 3;
// An empty tree is treated as this large, or the first rounds would go by one leaf at a time.
constexpr double kHeadStartLeaves = 128;
// A search on the clock gains more from full flights than it loses by their blindness. One that has a limit
// on its visits gains nothing, so its flights stop growing at this share of the limit.
constexpr double kShareOfLimitToGrow = 0.15;
// A flight to a card has room for a node's priors for every few leaves.
constexpr int kLeavesPerPrior = 8;
constexpr int kLeastDevicePriors = 32;
// With the network's values, a card is given no fewer leaves at a time.
constexpr int kLeastDeviceLeaves = 4;
// On a slow card, no more of the network's work is in flight. A search then stops promptly, and no launch
// comes near the seconds that a display's watchdog allows.
constexpr double kLongestQueueSeconds = 0.05;

// An evaluation costs some 60 playouts on a CPU, and under 10 on tensor cores. A card may lack those.
bool is_network_dear(const BackendLimits& limits) {
  constexpr double kMostPlayoutsForCheapEvaluation = 25;
  return limits.works_in_wait ||
         limits.playouts_per_second > kMostPlayoutsForCheapEvaluation * limits.positions_per_second;
}

// The most that one flight to a card may carry.
int positions_in_time(const Pace& pace, int size) {
  const double seconds = pace.limits.seconds_per_position(size) * pace.all_flights;
  if (seconds * kMaxBatchLeaves <= kLongestQueueSeconds) return kMaxBatchLeaves;
  return std::max(static_cast<int>(kLongestQueueSeconds / seconds), 1);
}

// On a CPU a playout costs far more than a leaf, unless the network sees each one. On a GPU it is the other
// way round, and more so on small boards.
int default_leaf_playouts(SearchMode mode, const BackendLimits& limits, int size) {
  if (mode == SearchMode::kValue) return is_network_dear(limits) ? 16 : 4;
  if (limits.works_in_wait) return 1;
  return size <= 11 ? 8 : 4;
}

double default_network_visits(const BackendLimits& limits) { return is_network_dear(limits) ? 128 : 4; }

// A CPU takes one leaf at a time, so that a search can stop after any of them.
Load flight_room(SearchMode mode, const Pace& pace, int size, int leaf_playouts) {
  const BackendLimits& limits = pace.limits;
  if (mode == SearchMode::kValue) {
    const int share = limits.resident_positions * kPositionOversubscription / pace.all_flights;
    const int leaves = limits.works_in_wait
                           ? 1
                           : std::min(std::max(share, kLeastDeviceLeaves), positions_in_time(pace, size));
    return {leaves, leaves + (leaves + 1) / 2};
  }
  const int playouts = limits.resident_playouts * kPlayoutOversubscription / pace.all_flights;
  const int leaves = limits.works_in_wait ? 1
                                          : std::clamp(std::min(playouts, kMaxBatchPlayouts) / leaf_playouts,
                                                       1, kMaxBatchLeaves);
  if (mode == SearchMode::kPatterns) return {leaves, 0};
  const int priors = std::max(leaves / kLeavesPerPrior, kLeastDevicePriors);
  return {leaves, limits.works_in_wait ? 1 : std::min(priors, positions_in_time(pace, size))};
}

}  // namespace

SearchMode search_mode(const SearchSettings& settings, const Weights& weights, int board_size) {
  // It has learnt from no smaller board.
  constexpr int kLeastNetworkSize = 9;
  const bool is_chosen = settings.prior == PriorSource::kAuto ? board_size >= kLeastNetworkSize
                                                              : settings.prior == PriorSource::kNetwork;
  if (!is_chosen || !weights.network) return SearchMode::kPatterns;
  return weights.network->value && settings.tuning.value_weight != 0 ? SearchMode::kValue
                                                                     : SearchMode::kPolicy;
}

// At equal time the network is stronger alone (docs/strength.md). Whoever counts playouts still gets them.
double network_share(const SearchSettings& settings, std::uint64_t max_playouts) {
  constexpr double kBesidePlayouts = 0.75;
  const bool counts_playouts = max_playouts != kNoLimit || settings.leaf_playouts > 0;
  return settings.tuning.value_weight.value_or(counts_playouts ? kBesidePlayouts : 1);
}

SearchPlan::SearchPlan(SearchRequest asked, const SearchSettings& settings, const Weights& search_weights,
                       const Pace& search_pace)
    : request(std::move(asked)),
      weights(&search_weights),
      tuning(settings.tuning),
      seed(settings.seed),
      mode(request.has_time_for_network ? search_mode(settings, search_weights, size())
                                        : SearchMode::kPatterns),
      network_weight(mode == SearchMode::kValue ? network_share(settings, request.max_playouts) : 0),
      pace(search_pace) {
  // Play may go on after two passes.
  request.position.passes = std::min(request.position.passes, 1);
  std::ranges::sort(request.history);
  if (tuning.network_visits == 0) tuning.network_visits = default_network_visits(pace.limits);
  root = {prepare_start(request.position), static_cast<float>(request.komi + request.extra_komi),
          request.passes_are_final};

  const int preferred =
      settings.leaf_playouts > 0 ? settings.leaf_playouts : default_leaf_playouts(mode, pace.limits, size());
  shape = {.board_size = size(),
           .kind = settings.playout_kind,
           .leaf_playouts = static_cast<int>(
               std::clamp<std::uint64_t>(request.max_playouts, 1, runs_playouts() ? preferred : 1)),
           .collect_amaf = mode != SearchMode::kValue,
           .collect_ownership = request.collect_ownership};
  room = flight_room(mode, pace, size(), leaf_playouts());
  max_leaves = std::min(request.max_playouts / leaf_playouts(), request.max_leaves);
  point_value = tuning.value_score_weight / size();
}

bool SearchPlan::occurred_in_game(std::uint64_t hash) const {
  return std::ranges::binary_search(request.history, hash);
}

bool SearchPlan::repeats_position(Move root_move) const {
  return !root_move.is_pass() && occurred_in_game(hash_stones(position_after(root.start, {&root_move, 1})));
}

bool SearchPlan::bans(Color color, Move move, std::size_t depth) const {
  return std::ranges::any_of(request.bans, [&](const MoveBan& ban) {
    return ban.color == color && std::cmp_less(depth, ban.depth) && std::ranges::count(ban.moves, move) > 0;
  });
}

// Pending leaves are chosen blind to each other's results, so flights grow only as the tree does.
Load SearchPlan::next_load(std::uint64_t tree_leaves, int pending) const {
  const auto tree = static_cast<double>(tree_leaves);
  if (mode != SearchMode::kValue) {
    const double share = tuning.in_flight * (tree + kHeadStartLeaves) / pace.own_flights;
    const auto leaves = static_cast<int>(std::clamp<double>(share, 1, room.leaves));
    return {leaves, std::min(room.positions, leaves)};
  }
  const int least = std::min(kLeastDeviceLeaves, room.leaves);
  const double wanted =
      tuning.value_in_flight *
      std::min(tree + kHeadStartLeaves, kShareOfLimitToGrow * static_cast<double>(max_leaves));
  const double allowed = std::max<double>(wanted, pace.limits.works_in_wait ? pace.own_flights : least);
  if (pending >= allowed) return {};
  const auto leaves = static_cast<int>(std::clamp<double>(allowed / pace.own_flights, least, room.leaves));
  return {leaves, leaves + 1 + leaves / kLeavesPerPrior};
}

}  // namespace hayago
