#include "engine/search/backup.hpp"

#include <algorithm>
#include <mutex>

#include "engine/go/scoring.hpp"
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

template <class Counter>
void add_counters(const Counter* __restrict counters, std::size_t count, std::uint16_t* __restrict sums) {
  for (std::size_t i = 0; i < count; ++i) sums[i] += counters[i];
}

void add_amaf(Node& node, const std::uint16_t* sums) {
  for (Node* page = &node; page != nullptr; page = page->more) {
    for (int slot = 0; slot < page->used; ++slot) {
      const std::uint16_t* counters = sums + std::ptrdiff_t{page->amaf_index[slot]} * kCounters;
      page->amaf_playouts[slot] += static_cast<float>(counters[kPlayed]);
      page->amaf_wins[slot] += static_cast<float>(counters[kWon]);
      if (page->amaf_playouts[slot] > kMaxAmafPlayouts) {
        page->amaf_playouts[slot] /= 2;
        page->amaf_wins[slot] /= 2;
      }
    }
  }
}

NetworkValue count_exactly(const Position& position, float komi_against_mover) {
  Board board(position.size);
  for (const Point point : board.points()) board.set(point, position.stone_at(point));
  const int lead = position.to_move == Color::kBlack ? area_difference(board) : -area_difference(board);
  return {static_cast<float>(black_half_wins(lead, komi_against_mover)) / 2, static_cast<float>(lead)};
}

}  // namespace

Backup::Backup(const SearchPlan& plan, Tree& tree, const Flight& flight, const Trail& trail)
    : plan_(plan),
      tree_(tree),
      flight_(flight),
      trail_(trail),
      expander_(plan, tree),
      coin_(trail.first_playout + 1),
      tallies_(trail.steps.size()),
      new_nodes_(trail.steps.size()) {}

void Backup::apply(LineSums& sums) {
  line_ = &sums;
  for (const Query& query : trail_.queries) {
    if (query.node != nullptr) {
      answer_node(query);
    } else if (plan_.cache != nullptr && !query.cached) {
      plan_.cache->store(query.cache_key, plan_.size(), query.symmetry, output_of(query));
    }
  }
  for (const int root : trail_.descents)
    merge_node(trail_.steps[root], plan_.request.position.to_move, 1, scratch_.front());
}

const NetworkOutput& Backup::output_of(const Query& query) const {
  return query.cached ? query.cached->output : flight_.output(query.place);
}

void Backup::answer_node(const Query& query) {
  expander_.weigh_answer(query, output_of(query));
  Node& node = *query.node;
  const bool lacks_value = plan_.mode == SearchMode::kValue && query.path.length == 0;
  const std::scoped_lock guard(node.lock);
  expander_.revise(node, query.wanted);
  node.awaits_network = false;
  // Any other node has had a value since it was a leaf.
  if (lacks_value && node.total.playouts == 0)
    node.total = with_network_value({}, query, plan_.leaf_playouts());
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

  Node& node = *into.node;
  const std::scoped_lock guard(node.lock);
  node.total += total;
  for (int step = first; step < end; ++step) {
    const Edge edge = trail_.steps[step].edge;
    edge.add(tallies_[step]);
    edge.pending() -= static_cast<float>(trail_.steps[step].visits * plan_.leaf_playouts());
    if (new_nodes_[step] != nullptr) edge.child() = new_nodes_[step];
  }
  if (plan_.shape.collect_amaf) add_amaf(node, amaf.data() + static_cast<int>(mover));
  return total;
}

// The tally is for the player to move in the query's position. An empty one gets the network's value twice.
Tally Backup::with_network_value(Tally tally, const Query& query, double playouts) {
  const Position& position = query.encoded.position;
  const NetworkOutput& output = output_of(query);
  const float komi = position.to_move == Color::kBlack ? plan_.root.komi : -plan_.root.komi;
  const NetworkValue value = position.passes >= 2 && plan_.request.passes_are_final
                                 ? count_exactly(position, komi)
                                 : read_value(output, position.size, komi);
  tally.network_wins = playouts * value.win_rate;
  tally.network_score = playouts * value.area_lead;
  if (tally.playouts == 0)
    tally = {playouts, tally.network_wins, tally.network_score, tally.network_wins, tally.network_score};
  line_->own.add_network(value, output, query, playouts, plan_);
  return tally;
}

Tally Backup::merge_leaves(int index, Color mover, AmafSums& amaf) {
  const Step& step = trail_.steps[index];
  Tally black;
  for (int leaf = 0; leaf < step.leaf_count && plan_.runs_playouts(); ++leaf) {
    const LeafResult result = flight_.result(trail_.first_leaf + step.first_leaf + leaf);
    black += {static_cast<double>(plan_.leaf_playouts()), result.totals.black_half_wins / 2.0,
              static_cast<double>(result.totals.score)};
    add_counters(reinterpret_cast<const std::uint8_t*>(result.amaf.data()), result.amaf.size_bytes(),
                 amaf.data());
    line_->own.add_playouts(result, plan_);
  }
  if (step.query < 0) return mover == Color::kBlack ? black : black.for_opponent();

  const Query& query = trail_.queries[step.query];
  const Tally tally = with_network_value(mover == Color::kBlack ? black.for_opponent() : black, query,
                                         step.leaf_count * plan_.leaf_playouts());
  if (Node* node = query.wanted > 0 ? tree_.allocate() : nullptr) {
    expander_.weigh_answer(query, output_of(query));
    expander_.revise(*node, query.wanted);
    node->total = tally;
    new_nodes_[index] = node;
  }
  return tally.for_opponent();
}

bool Backup::has_own_sums(const Step& step, int depth) const {
  const double root_playouts = trail_.steps[trail_.descents.front()].node_playouts;
  return plan_.request.ownership_by_move &&
         (depth == 1 || (depth <= kMainLineDepth && step.node_playouts > kMainLineShare * root_playouts));
}

Tally Backup::merge_step(int index, Color mover, int depth, AmafSums& amaf) {
  const Step& step = trail_.steps[index];
  LineSums* const outer_line = line_;
  if (has_own_sums(step, depth)) line_ = &line_->branch(step.edge.move());
  Tally tally;
  if (step.node != nullptr) {
    tally = merge_node(step, opponent(mover), depth + 1, amaf).for_opponent();
  } else if (plan_.shape.collect_amaf) {
    amaf.assign(static_cast<std::size_t>(plan_.size() * plan_.size() + 1) * kCounters, 0);
  }
  tally += merge_leaves(index, mover, amaf);
  line_ = outer_line;
  if (!plan_.shape.collect_amaf) return tally;

  // In all of these playouts, this move was the first on its point.
  const auto counters = amaf.begin() + std::ptrdiff_t{step.edge.page->amaf_index[step.edge.slot]} * kCounters;
  std::fill_n(counters, kCounters, 0);
  counters[kPlayed + static_cast<int>(mover)] = static_cast<std::uint16_t>(tally.playouts);
  // The counters are whole, so an odd draw is rounded at random.
  counters[kWon + static_cast<int>(mover)] =
      static_cast<std::uint16_t>(tally.wins + (coin_() % 2 == 0 ? 0.5 : 0));
  return tally;
}

}  // namespace hayago
