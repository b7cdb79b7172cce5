#include "engine/search/backup.hpp"

#include <algorithm>
#include <mutex>

#include "engine/go/scoring.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago {
namespace {

constexpr int kCounters = sizeof(AmafCount);
constexpr int kPlayed = offsetof(AmafCount, played);
constexpr int kWon = offsetof(AmafCount, won);

// Far past the RAVE equivalence only a record's ratio matters, so it is halved before a float loses count.
constexpr float kMaxAmafPlayouts = 1 << 22;

// Beyond the root's moves, only lines this short and with this share of the tree have sums of their own.
constexpr int kMainLineDepth = 6;
constexpr double kMainLineShare = 1.0 / 32;

// Larger subtrees have left their local fight behind, and all threads would wait for their entries.
constexpr double kMostVisitsToTeach = 256;

template <class Counter>
void add_counters(const Counter* __restrict counters, std::size_t count, std::uint16_t* __restrict sums) {
  for (std::size_t i = 0; i < count; ++i) sums[i] += counters[i];
}

void add_amaf(Node& node, const std::uint16_t* sums) {
  for (Node* page = &node; page != nullptr; page = page->more) {
    for (int slot = 0; slot < page->used; ++slot) {
      const std::uint16_t* counters = sums + std::ptrdiff_t{page->index[slot]} * kCounters;
      page->amaf_playouts[slot] += static_cast<float>(counters[kPlayed]);
      page->amaf_wins[slot] += static_cast<float>(counters[kWon]);
      if (page->amaf_playouts[slot] > kMaxAmafPlayouts) {
        page->amaf_playouts[slot] /= 2;
        page->amaf_wins[slot] /= 2;
      }
    }
  }
}

Estimate count_exactly(const Position& position, float komi_against_mover) {
  Board board(position.size);
  for (const Point point : board.points()) board.set(point, position.stone_at(point));
  const int lead = position.to_move == Color::kBlack ? area_difference(board) : -area_difference(board);
  return {black_half_wins(lead, komi_against_mover) / 2.0, static_cast<double>(lead)};
}

}  // namespace

Backup::Backup(const SearchPlan& plan, Tree& tree, const Trail& trail, Arrival arrival)
    : plan_(plan),
      tree_(tree),
      trail_(trail),
      arrival_(arrival),
      collects_amaf_(plan.shape.playouts.collect_amaf),
      expander_(plan, tree),
      coin_(trail.cargo.leaves.empty() ? 1 : trail.cargo.leaves.front().first_playout + 1),
      tallies_(trail.steps.size()),
      new_nodes_(trail.steps.size()) {}

void Backup::apply(LineSums& sums) {
  line_ = &sums;
  if (arrival_.visits) prepare_nodes();
  // Other threads have written to these since the descent.
  for (const Step& step : trail_.steps) {
    const auto [page, slot] = step.edge;
    if (page == nullptr) continue;
    prefetch_lines</*kToWrite=*/true>(page, &page->is_asked, &page->pending, &page->tally[slot],
                                      &page->tally[slot].playouts.score);
  }
  for (const int root : trail_.descents)
    merge_node(trail_.steps[root], plan_.request.position.to_move, 1, scratch_.front());
}

// Widens those that asked, and takes the memory for the new ones.
void Backup::prepare_nodes() {
  for (const Query& query : trail_.queries) {
    if (query.node != nullptr) {
      answer_node(query);
    } else if (query.wanted > 0) {
      memory_.push_back(nullptr);
    }
  }
  memory_.resize(tree_.take_memory(memory_).size());
  std::ranges::reverse(memory_);
}

void Backup::answer_node(const Query& query) {
  trail_.cargo.decode(query.question, decoded_);
  expander_.weigh(query, decoded_, query.wanted);
  Node& node = *query.node;
  const std::scoped_lock guard(node.lock);
  expander_.widen(node);
  node.is_widening = false;
  // Any node but the root has had a visit since it was a leaf.
  if (node.total.visits() == 0)
    node.total.model = take_value(query, {decoded_.value, decoded_.area_stdev}, ownership_in(decoded_), 1);
}

std::span<const float> Backup::ownership_in(const Evaluation& evaluation) const {
  return plan_.request.collect_ownership ? evaluation.ownership : std::span<const float>();
}

Tally Backup::merge_node(const Step& into, Color mover, int depth, AmafSums& amaf) {
  const int first = into.first_step;
  const int end = first + into.step_count;
  // The first step writes straight into the result, so a line without branches never copies its sums.
  Tally total = tallies_[first] = merge_step(first, mover, depth, amaf);
  for (int step = first + 1; step < end; ++step) {
    total += tallies_[step] = merge_step(step, mover, depth, scratch_[depth]);
    add_counters(scratch_[depth].data(), amaf.size(), amaf.data());
  }

  if (!arrival_.visits && total.playouts.count == 0) return total;

  Node& node = *into.node;
  const std::scoped_lock guard(node.lock);
  if (plan_.bias != nullptr && total.visits() > 0 && node.total.visits() < kMostVisitsToTeach)
    plan_.bias->learn(node.likeness, node.first_value, total.model);
  node.total += total;
  for (int step = first; step < end; ++step) {
    const Step& taken = trail_.steps[step];
    taken.edge.add(tallies_[step]);
    if (!arrival_.visits) continue;
    taken.edge.pending() -= static_cast<float>(taken.pending);
    if (taken.expands) taken.edge.is_asked() = false;
    if (new_nodes_[step] != nullptr) adopt(taken.edge, *new_nodes_[step]);
  }
  if (collects_amaf_) add_amaf(node, amaf.data() + static_cast<int>(mover));
  return total;
}

// A new node starts with what its leaf had found. One that was pruned must earn its visits again.
void Backup::adopt(Edge edge, Node& child) const {
  const Tally leaf = edge.tally().for_opponent();
  const double kept = std::min(std::max(plan_.traits.expand_visits, 1.0) / leaf.visits(), 1.0);
  child.total = {leaf.model * kept, leaf.playouts * kept};
  edge.child() = &child;
}

Sums Backup::take_value(const Query& query, const Verdict& verdict, std::span<const float> ownership,
                        int visits) {
  if (!plan_.traits.has_value) return Sums{1, 0.5, 0} * visits;
  const float komi = query.mover == Color::kBlack ? plan_.root.komi : -plan_.root.komi;
  const Estimate value = query.passes >= 2 && plan_.request.passes_are_final
                             ? count_exactly(position_after(plan_.root.start, query.path.moves()), komi)
                             : verdict.value;
  line_->own.add_model(value.area_lead, verdict.area_stdev, ownership, query.mover, visits);
  return Sums{1, value.win_rate, value.area_lead} * visits;
}

// Returns their sums for the player who made the step's move.
Sums Backup::end_visits(int index) {
  const Step& step = trail_.steps[index];
  if (step.query < 0) return Sums{1, 0.5, 0} * step.ending;
  const Query& query = trail_.queries[step.query];
  if (plan_.bias != nullptr) plan_.bias->prefetch(query.likeness);
  const bool makes_node = query.wanted > 0 && !memory_.empty();
  if (makes_node) prefetch_bytes</*kToWrite=*/true>(memory_.back(), sizeof(Node) - sizeof(Node::tally));

  Verdict verdict;
  std::span<const float> ownership;
  if (query.verdict >= 0) {
    const std::size_t points = plan_.request.collect_ownership ? plan_.size().points() : 0;
    verdict = trail_.verdicts[query.verdict];
    ownership = std::span(trail_.ownership).subspan(query.verdict * points, points);
  } else {
    if (query.cache_key != 0) plan_.cache->prefetch(query.cache_key, plan_.request.collect_ownership);
    trail_.cargo.decode(query.question, decoded_);
    verdict = expander_.judge(query, decoded_);
    ownership = ownership_in(decoded_);
    if (query.cache_key != 0) plan_.cache->store(query.cache_key, verdict, ownership);
  }
  if (makes_node) {
    new_nodes_[index] = new (memory_.back()) Node;
    memory_.pop_back();
    expander_.fill(*new_nodes_[index], query, verdict);
  }
  if (plan_.bias != nullptr)
    verdict.value = plan_.bias->correct(query.likeness, verdict.value, plan_.traits.bias_share);
  return take_value(query, verdict, ownership, step.ending).for_opponent();
}

Sums Backup::merge_playouts(const Step& step, Color mover, AmafSums& amaf) {
  Sums black;
  for (int leaf = step.first_leaf; leaf < step.first_leaf + step.leaf_count; ++leaf) {
    const LeafResult result = trail_.cargo.result(leaf);
    if (collects_amaf_ && leaf + 1 < std::ssize(trail_.cargo.leaves)) {
      const std::span next = trail_.cargo.result(leaf + 1).amaf;
      prefetch_bytes(next.data(), next.size_bytes());
    }
    const double playouts = trail_.cargo.leaves[leaf].playouts;
    black += {playouts, result.totals.black_half_wins / 2.0, static_cast<double>(result.totals.score)};
    add_counters(reinterpret_cast<const std::uint8_t*>(result.amaf.data()), result.amaf.size_bytes(),
                 amaf.data());
    line_->own.add_playouts(result, playouts);
  }
  return mover == Color::kBlack ? black : black.for_opponent();
}

bool Backup::has_own_sums(const Step& step, int depth) const {
  const double root_visits = trail_.steps[trail_.descents.front()].node_visits;
  return plan_.request.ownership_by_move &&
         (depth == 1 || (depth <= kMainLineDepth && step.node_visits > kMainLineShare * root_visits));
}

Tally Backup::merge_step(int index, Color mover, int depth, AmafSums& amaf) {
  const Step& step = trail_.steps[index];
  LineSums* const outer_line = line_;
  if (has_own_sums(step, depth)) line_ = &line_->branch(step.edge.move());
  Tally tally;
  if (step.node != nullptr) {
    tally = merge_node(step, opponent(mover), depth + 1, amaf).for_opponent();
  } else if (collects_amaf_) {
    amaf.assign(static_cast<std::size_t>(plan_.size().points() + 1) * kCounters, 0);
  }
  if (arrival_.visits) tally.model += end_visits(index);
  if (arrival_.playouts) tally.playouts += merge_playouts(step, mover, amaf);
  line_ = outer_line;
  if (!collects_amaf_) return tally;

  // In all of these playouts, this move was the first on its point.
  const auto counters = amaf.begin() + std::ptrdiff_t{step.edge.page->index[step.edge.slot]} * kCounters;
  std::fill_n(counters, kCounters, 0);
  counters[kPlayed + static_cast<int>(mover)] = static_cast<std::uint16_t>(tally.playouts.count);
  // The counters are whole, so an odd draw is rounded at random.
  counters[kWon + static_cast<int>(mover)] =
      static_cast<std::uint16_t>(tally.playouts.wins + (coin_() % 2 == 0 ? 0.5 : 0));
  return tally;
}

}  // namespace hayago
