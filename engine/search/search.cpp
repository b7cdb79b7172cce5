#include "engine/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "engine/search/backup.hpp"
#include "engine/search/descent.hpp"

namespace hayago {
namespace {

constexpr int kAllMoves = kMaxPoints + 1;

// The nodes along a line from the root; fewer than its moves if the tree ends first.
std::vector<const Node*> nodes_along(Node& root, std::span<const Move> path) {
  std::vector<const Node*> nodes;
  Node* node = &root;
  for (const Move move : path) {
    Node* parent = std::exchange(node, nullptr);
    for_each_edge(*parent, [&](Edge edge) { node = edge.move() == move ? edge.child() : node; });
    if (node == nullptr) break;
    nodes.push_back(node);
  }
  return nodes;
}

// Callers want the policy as the network gave it, not as the search flattens it for itself.
void undo_temperature(std::span<MovePrior> priors, double temperature) {
  double before = 0;
  double after = std::numeric_limits<double>::min();
  for (MovePrior& move : priors) {
    before += move.prior;
    after += move.prior = static_cast<float>(std::pow(move.prior, temperature));
  }
  for (MovePrior& move : priors) move.prior = static_cast<float>(move.prior / after * before);
}

}  // namespace

Search::Search(std::shared_ptr<const Weights> weights, const SearchSettings& settings,
               std::shared_ptr<NodePool> pool, std::shared_ptr<NetworkCache> cache)
    : weights_(std::move(weights)), settings_(settings), tree_(std::move(pool)) {
  reset(settings.seed);
  cache_ = std::move(cache);  // After that, since others may have filled it.
}

void Search::forget_tree() {
  tree_.clear();
  sums_ = {};
  has_seen_extra_komi_ = false;
}

// Searches share flights, and so the key of the random streams. Their seeds lead to far-apart streams.
void Search::reset(std::uint64_t seed) {
  forget_tree();
  if (cache_) cache_->clear();
  settings_.seed = seed;
  next_playout_ = seed * 0x9e3779b97f4a7c15;
}

bool Search::reuse_tree(const SearchPlan& next) {
  const SearchRequest& last = plan_.request;
  const SearchRequest& request = next.request;
  const bool has_same_terms = plan_.size() == next.size() && plan_.mode == next.mode &&
                              plan_.network_weight == next.network_weight &&
                              last.terms() == request.terms() && last.bans == request.bans;
  // Win rates under dynamic komi would pass for real ones, and superko bans would outlive their cause.
  if (!has_same_terms || (has_seen_extra_komi_ && request.extra_komi == 0) ||
      !std::ranges::includes(request.history, last.history)) {
    return false;
  }
  const std::array latest{request.position.previous_move, request.position.last_move};
  // Bans count their depth from the root, so they hold only where it stays.
  for (std::size_t length = 0; length <= (request.bans.empty() ? latest.size() : 0); ++length) {
    const auto path = std::span(latest).last(length);
    const std::vector<const Node*> nodes = nodes_along(tree_.root(), path);
    const auto occurred = [&](const Node* node) { return next.occurred_in_game(node->hash); };
    if (nodes.size() == length && std::ranges::all_of(nodes, occurred) &&
        position_after(plan_.root.start, path) == request.position) {
      tree_.descend(path);
      sums_.descend(path);
      return true;
    }
  }
  return false;
}

void Search::begin(const SearchRequest& request, const Pace& pace) {
  SearchPlan plan(request, settings_, *weights_, pace);
  plan.cache = cache_.get();
  if (!reuse_tree(plan)) forget_tree();
  if (!request.ownership_by_move || !plan_.request.ownership_by_move) sums_ = {};
  plan_ = std::move(plan);
  has_seen_extra_komi_ = has_seen_extra_komi_ || request.extra_komi != 0;
  Node& root = tree_.root();
  root.hash = hash_stones(request.position);
  reused_leaves_ = static_cast<std::uint64_t>(root.total.playouts) / plan_.leaf_playouts();
  claimed_leaves_ = finished_leaves_ = evaluations_ = 0;
  priors_.clear();

  while (plan_.mode == SearchMode::kPatterns && !root.has_all_moves) {
    if (tree_.is_full()) tree_.prune();
    Expander(plan_, tree_).widen(root, kAllMoves, {});
  }
  open_root_if_ready();
}

int Search::root_width() const { return plan_.request.widens_root ? kAllMoves : Node::kPageMoves; }

// The root is the one node that every visit waits for, and whose moves are checked for superko in advance.
void Search::open_root_if_ready() {
  Node& root = tree_.root();
  const std::scoped_lock guard(root.lock);
  const bool is_ready = (root.has_all_moves || root.move_count >= root_width()) &&
                        (plan_.mode == SearchMode::kPatterns || root.evaluations > 0);
  if (is_ready) {
    for_each_edge(root, [&](Edge edge) {
      if (plan_.repeats_position(edge.move())) edge.prior() = Node::kBanned;
      if (!edge.is_banned()) priors_.push_back({edge.move(), edge.prior()});
    });
    if (plan_.mode == SearchMode::kValue) undo_temperature(priors_, plan_.tuning.value_temperature);
    if (plan_.request.root_noise > 0) add_root_noise();
  }
  root_ = is_ready ? RootState::kOpen : RootState::kNeedsNetwork;
}

// Dirichlet noise, as in AlphaZero.
void Search::add_root_noise() {
  constexpr float kConcentration = 6;  // For all moves together.
  std::minstd_rand random(static_cast<std::uint32_t>((tree_.root().hash ^ settings_.seed) >> 32));
  std::gamma_distribution<float> gamma(kConcentration / static_cast<float>(tree_.root().move_count));
  std::vector<float> noise(tree_.root().move_count);
  std::ranges::generate(noise, [&] { return gamma(random); });
  const float sum = std::reduce(noise.begin(), noise.end(), std::numeric_limits<float>::min());
  auto share = noise.begin();
  for_each_edge(tree_.root(), [&](Edge edge) {
    if (!edge.is_banned()) edge.prior() = std::lerp(edge.prior(), *share++ / sum, plan_.request.root_noise);
  });
}

Load Search::demand() const {
  if (const RootState root = root_; root != RootState::kOpen)
    return {0, root == RootState::kNeedsNetwork ? 1 : 0};
  const std::uint64_t finished = finished_leaves_;
  const std::uint64_t claimed = claimed_leaves_;
  return plan_.next_load(reused_leaves_ + claimed, static_cast<int>(claimed - finished));
}

int Search::claim_leaves(int wanted) {
  for (std::uint64_t claimed = claimed_leaves_;;) {
    const std::uint64_t granted = std::min<std::uint64_t>(wanted, plan_.max_leaves - claimed);
    if (claimed_leaves_.compare_exchange_weak(claimed, claimed + granted)) return static_cast<int>(granted);
  }
}

bool Search::gather(Flight& flight, Trail& trail) {
  trail.clear();
  if (tree_.is_full()) return false;
  RootState state = RootState::kNeedsNetwork;
  if (flight.room_left().positions > 0 && root_.compare_exchange_strong(state, RootState::kAwaitsNetwork)) {
    Descent(plan_, tree_, flight, trail, 1).ask_for_root(root_width());
    return true;
  }
  if (root_ != RootState::kOpen) return false;

  const Load wanted = demand();
  const Load room = flight.room_left();
  const int positions = std::min(wanted.positions, room.positions);
  const bool needs_values = plan_.mode == SearchMode::kValue;
  const int leaves =
      claim_leaves(std::min({wanted.leaves, room.leaves, needs_values ? positions : room.leaves}));
  if (leaves == 0) return false;
  Descent(plan_, tree_, flight, trail, needs_values ? positions - leaves : positions).gather(leaves);
  claimed_leaves_ -= leaves - trail.leaves.size();

  if (trail.leaves.empty() && trail.queries.empty()) {
    cancel(trail);
    trail.clear();
    return false;
  }
  trail.first_playout = next_playout_.fetch_add(trail.leaves.size() * plan_.leaf_playouts());
  if (plan_.runs_playouts() && !trail.leaves.empty())
    trail.first_leaf = flight.add_leaves(plan_.root, trail.leaves, trail.first_playout);
  return true;
}

void Search::apply(const Flight& flight, const Trail& trail) {
  LineSums sums;
  Backup(plan_, tree_, flight, trail).apply(sums);
  {
    const std::scoped_lock guard(sums_mutex_);
    sums_ += sums;
  }
  finished_leaves_ += trail.leaves.size();
  if (trail.descents.empty()) {
    open_root_if_ready();
  } else {
    evaluations_ += std::ranges::count(trail.queries, nullptr, &Query::cached);
  }
}

void Search::cancel(const Trail& trail) {
  for (const Step& parent : trail.steps) {
    if (parent.node == nullptr) continue;
    const std::scoped_lock guard(parent.node->lock);
    for (const Step& step : std::span(trail.steps).subspan(parent.first_step, parent.step_count))
      step.edge.pending() -= static_cast<float>(step.visits * plan_.leaf_playouts());
  }
  for (const Query& query : trail.queries) {
    if (query.node == nullptr) continue;
    const std::scoped_lock guard(query.node->lock);
    query.node->awaits_network = false;
  }
  claimed_leaves_ -= trail.leaves.size();
  if (trail.descents.empty() && !trail.queries.empty()) root_ = RootState::kNeedsNetwork;
}

SearchProgress Search::progress() const {
  SearchProgress progress = summarize_progress(tree_.root(), plan_);
  progress.leaves = finished_leaves_;
  progress.playouts = progress.leaves * plan_.leaf_playouts();
  progress.evaluations = evaluations_;
  return progress;
}

SearchReport Search::report() const {
  std::unique_lock guard(sums_mutex_);
  const LineSums sums = sums_;
  guard.unlock();
  return summarize(tree_.root(), sums, plan_);
}

}  // namespace hayago
