#include "engine/search/backup.hpp"

#include <algorithm>
#include <mutex>

namespace hayago {
namespace {

constexpr int kCounters = sizeof(AmafCount);
constexpr int kPlayed = offsetof(AmafCount, played);
constexpr int kWon = offsetof(AmafCount, won);

// Far past the RAVE equivalence only a record's ratio matters, so it is halved before a float loses count.
constexpr float kMaxAmafPlayouts = 1 << 22;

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

}  // namespace

Backup::Backup(const Position& root, int leaf_playouts)
    : root_mover_(root.to_move),
      points_(root.size * root.size),
      leaf_playouts_(leaf_playouts),
      scratch_(kMaxPathLength + 1) {}

void Backup::apply(const Batch& batch, const Trail& trail) {
  batch_ = &batch;
  trail_ = &trail;
  tallies_.resize(trail.size());
  merge_node(trail.front(), root_mover_, 1, scratch_.front());
}

Tally Backup::merge_node(const Step& into, Color mover, int depth, AmafSums& amaf) {
  const Trail& trail = *trail_;
  const int first = into.first_step;
  const int end = first + into.step_count;
  // The first step writes straight into the result, so a line without branches never copies its sums.
  Tally total = tallies_[first] = merge_step(trail[first], mover, depth, amaf);
  for (int step = first + 1; step < end; ++step) {
    total += tallies_[step] = merge_step(trail[step], mover, depth, scratch_[depth]);
    add_counters(scratch_[depth].data(), amaf.size(), amaf.data());
  }

  Node& node = *into.node;
  const std::scoped_lock guard(node.lock);
  node.total += total;
  for (int step = first; step < end; ++step) {
    trail[step].edge.add(tallies_[step]);
    trail[step].edge.pending() -= static_cast<float>(tallies_[step].playouts);
  }
  add_amaf(node, amaf.data() + static_cast<int>(mover));
  return total;
}

Tally Backup::merge_step(const Step& step, Color mover, int depth, AmafSums& amaf) {
  Tally tally;
  if (step.node != nullptr) {
    tally = merge_node(step, opponent(mover), depth + 1, amaf).for_opponent();
  } else {
    amaf.assign(static_cast<std::size_t>(points_ + 1) * kCounters, 0);
  }
  for (int leaf = step.first_leaf; leaf < step.first_leaf + step.leaf_count; ++leaf) {
    const LeafResult result = batch_->result(leaf);
    const Tally black{static_cast<double>(leaf_playouts_), result.totals.black_half_wins / 2.0,
                      static_cast<double>(result.totals.score)};
    tally += mover == Color::kBlack ? black : black.for_opponent();
    add_counters(reinterpret_cast<const std::uint8_t*>(result.amaf.data()), result.amaf.size_bytes(),
                 amaf.data());
  }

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
