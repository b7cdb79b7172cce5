#include "engine/search/plan.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "engine/search/backup.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

// In flight for each that a card runs at once. The rest are queued, or back with their thread.
constexpr int kPlayoutWavesInFlight = 2;
// An empty tree is treated as this large, or the first rounds would go by one visit at a time.
constexpr double kHeadStartVisits = 128;
// Large flights leave a search few rounds to learn in, so they stop growing at this share of its visits.
constexpr double kShareOfVisitsToGrow = 0.15;
// A flight has room to widen a node for every few visits.
constexpr int kVisitsPerWidening = 8;
// A card's network is given no fewer at a time.
constexpr int kLeastCardVisits = 4;

constexpr int kUsualDepth = 4;
// Beside a network, the playouts for each visit grow with the share of the board that is filled. Late
// playouts know more, and are the short ones.
constexpr double kOpeningPlayouts = 0.25;
constexpr double kPlayoutsOnFullBoard = 5;
// The host pays for each leaf and flight that has playouts, however many. So a few get them all.
constexpr int kPlayoutsInBundle = 8;
// With so many playouts, what they say of a node counts half, and so does how a move differs from its node.
constexpr double kDoubtedForNode = 8;
constexpr double kDoubtedForMove = 200;

// On a CPU a playout costs far more than a visit. On a card it is the other way round, and more so on small
// boards.
int playouts_without_value(const BackendLimits& limits, BoardSize size) {
  if (limits.is_cpu) return 1;
  return size.side() <= 11 ? 8 : 4;
}

// A card plays them while its host is busy. A CPU takes their time from the network, which they repay less
// on a small board.
double playouts_per_visit(const SearchPlan& plan) {
  constexpr double kFullSide = 19;
  const double scale = plan.pace.limits.is_cpu ? std::min(plan.size().side() / kFullSide, 1.0) : 1;
  return plan.traits.playout_scale * scale * (kOpeningPlayouts + kPlayoutsOnFullBoard * plan.filled);
}

// The tree at which flights stop growing. A search on the clock would lose visits by leaving a card idle.
double largest_growth(const SearchPlan& plan) {
  const double by_limit = kShareOfVisitsToGrow * static_cast<double>(plan.request.max_visits);
  if (plan.traits.is_outside) return by_limit;  // Its small batches take nearly as long as full ones.
  const Pace& pace = plan.pace;
  const double seconds_per_visit = pace.limits.seconds_per_position(plan.size());
  if (!plan.request.planned_seconds || seconds_per_visit == 0) return by_limit;
  const double by_time = kShareOfVisitsToGrow * *plan.request.planned_seconds / seconds_per_visit;
  const double to_fill_card = pace.limits.resident_positions / plan.in_flight;
  return std::min(by_limit, std::max(by_time, to_fill_card) * pace.devices);
}

// A CPU takes one visit at a time, so that a search can stop after any of them.
Load flight_room(const SearchPlan& plan) {
  const Pace& pace = plan.pace;
  if (pace.limits.is_cpu) return {1, 2};
  const Batching batching = plan.model->batching(pace.limits, plan.size());
  const int pending =
      std::max(batching.pending, plan.traits.has_value && pace.own_flights > 1 ? batching.pending_alone : 0);
  const int questions = std::max(pending * pace.devices / pace.all_flights, 1);
  if (plan.traits.has_value) {
    const int visits = std::min(std::max(questions, kLeastCardVisits), kMaxBatchLeaves / 2);
    return {visits, visits + (visits + 1) / 2};
  }
  const int playouts =
      kPlayoutWavesInFlight * pace.limits.resident_playouts * pace.devices / pace.all_flights;
  const int visits = std::clamp(std::min(playouts, kMaxFlightPlayouts) / plan.settings.leaf_playouts, 1,
                                kMaxBatchLeaves / 2);
  return {visits, batching.size > 0 ? questions : 2 * visits};
}

}  // namespace

SearchPlan::SearchPlan(SearchRequest asked, const SearchSettings& search_settings, const Model& search_model,
                       const Pace& search_pace)
    : request(std::move(asked)),
      settings(search_settings),
      model(&search_model),
      pace(search_pace),
      traits(model->traits(pace.limits)) {
  // Play may go on after two passes.
  request.position.passes = std::min(request.position.passes, 1);
  std::ranges::sort(request.history);
  root = {prepare_start(request.position), static_cast<float>(request.komi + request.extra_komi),
          request.passes_are_final};
  move_at.resize(size().points() + 1);
  for (int row = 0, index = 0; row < size().height; ++row) {
    for (int column = 0; column < size().width; ++column) move_at[index++] = Move(Point{row, column});
  }
  const int stones = kUsualDepth + request.position.black.size() + request.position.white.size();
  filled = std::min(1.0 * stones / size().points(), 1.0);

  // docs/strength.md says how these were chosen.
  const SearchTuning& tuning = settings.tuning;
  const bool has_value = traits.has_value;
  traits.exploration = tuning.exploration.value_or(traits.exploration);
  traits.prior_temperature = tuning.prior_temperature.value_or(traits.prior_temperature);
  traits.expand_visits = has_value ? 0 : tuning.expand_visits.value_or(traits.expand_visits);
  traits.bias_share = has_value ? tuning.bias_share.value_or(traits.bias_share) : 0;
  first_play = tuning.first_play.value_or(traits.first_play);
  virtual_loss = tuning.virtual_loss.value_or(has_value ? 0.2 : 0.3);
  in_flight = tuning.in_flight.value_or(has_value ? 0.3 : 0.05);
  caution = tuning.caution.value_or(has_value ? 0.45 : 100);
  point_value = tuning.score_weight / size().side();

  int& each = settings.leaf_playouts;
  if (has_value && tuning.value_weight == 1) {
    each = 0;
    flights_with_playouts = 0;
  } else if (has_value && each == 0 && tuning.value_weight != 0) {
    flights_with_playouts = playouts_per_visit(*this) / kPlayoutsInBundle;
  }
  if (!has_value) {
    if (each == 0) each = playouts_without_value(pace.limits, size());
    visit_worth = std::sqrt(each);
  }

  // A search that gives its leaves few playouts, or none, must end all the same.
  if (const std::uint64_t most = request.max_playouts; most != kNoLimit)
    request.max_visits = std::min(request.max_visits, each > 0 ? (most + each - 1) / each : most);

  room = flight_room(*this);
  // The flights have room for more on a slow card, which would then be slow to stop.
  if (traits.is_outside && !pace.limits.is_cpu)
    most_pending = model->batching(pace.limits, size()).pending * pace.devices;
  const bool merges_playouts = has_value && !pace.limits.is_cpu;
  shape = {
      model,
      {.board_size = size(),
       .kind = settings.playout_kind,
       .collect_amaf = !has_value,
       .collect_ownership = request.collect_ownership,
       .batch_size = merges_playouts ? std::max(pace.limits.resident_playouts / (2 * kPlayoutsInBundle), 1)
                                     : room.visits,
       .is_merged = merges_playouts}};
}

bool SearchPlan::occurred_in_game(std::uint64_t hash) const {
  return std::ranges::binary_search(request.history, hash);
}

bool SearchPlan::repeats_position(Move root_move) const {
  return !root_move.is_pass() && !request.history.empty() &&
         occurred_in_game(hash_stones(position_after(root.start, {&root_move, 1})));
}

bool SearchPlan::has_bans_at(std::size_t depth) const {
  return std::ranges::any_of(request.bans,
                             [&](const MoveBan& ban) { return std::cmp_less(depth, ban.depth); });
}

bool SearchPlan::bans(Color color, Move move, std::size_t depth) const {
  return std::ranges::any_of(request.bans, [&](const MoveBan& ban) {
    return ban.color == color && std::cmp_less(depth, ban.depth) && std::ranges::count(ban.moves, move) > 0;
  });
}

double SearchPlan::temperature_at(std::size_t depth) const {
  constexpr double kFlatteningByNoise = 4;  // As KataGo's clients expect.
  return traits.prior_temperature * (depth == 0 ? 1 + kFlatteningByNoise * request.wide_root_noise : 1);
}

// Multiples of the golden ratio spread evenly.
bool SearchPlan::has_playouts(std::uint64_t flight) const {
  return std::fmod(static_cast<double>(flight) * (std::numbers::phi - 1), 1.0) < flights_with_playouts;
}

// Playouts can change less where the game is decided, though they still tell by how much.
int SearchPlan::playouts_at(double spread) const {
  if (settings.leaf_playouts > 0) return settings.leaf_playouts;
  return static_cast<int>(std::lround(kPlayoutsInBundle * (1 + spread) / 2));
}

Blend SearchPlan::blend_for(const Tally& total) const {
  if (!traits.has_value) return {.share = 1};
  const Estimate gap = total.gap();
  const double share = settings.tuning.value_weight
                           ? 1 - *settings.tuning.value_weight
                           : model->playout_share(filled, std::abs(gap.area_lead) / size().side());
  const double playouts = total.playouts.count;
  const double trust = playouts > 0 ? playouts / (playouts + kDoubtedForNode * (1 - share)) : 0;
  const double shift = share * trust * gap.area_lead;
  const double most = settings.tuning.value_weight ? std::abs(shift) : traits.most_lead_shift * size().side();
  return {share * trust, kDoubtedForMove * (1 - share), gap, shift - std::clamp(shift, -most, most)};
}

// Pending visits are chosen blind to each other's results, so flights grow only as the tree does.
Load SearchPlan::next_load(std::uint64_t tree_visits, int pending) const {
  if (in_flight == 0) return pending > 0 ? Load{} : Load{1, 2};
  double tree = static_cast<double>(tree_visits) + kHeadStartVisits;
  if (traits.has_value) tree = std::min(tree, largest_growth(*this));
  const bool feeds_network = traits.has_value && !pace.limits.is_cpu;
  const int least = feeds_network ? std::min(kLeastCardVisits, room.visits) : 1;
  const double allowed = std::max<double>(in_flight * tree, feeds_network ? least : pace.own_flights);
  if (traits.has_value && pending >= std::min<double>(allowed, most_pending)) return {};
  const auto visits = static_cast<int>(std::clamp<double>(allowed / pace.own_flights, least, room.visits));
  return {visits, std::min(visits + 1 + visits / kVisitsPerWidening, room.questions)};
}

}  // namespace hayago
