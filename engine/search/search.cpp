#include "engine/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "engine/model/past.hpp"
#include "engine/search/backup.hpp"
#include "kernels/playout/heavy/move_list.hpp"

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

bool have_same_rules(const SearchRequest& one, const SearchRequest& other) {
  return !one.past || !other.past || one.past->rules() == other.past->rules();
}

// Callers want the policy as the model gave it, not as the search flattens it for itself.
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

Search::Search(const SearchSettings& settings, std::shared_ptr<NodePool> pool,
               std::shared_ptr<EvaluationCache> cache)
    : settings_(settings), tree_(std::move(pool)) {
  reset(settings.seed);
  cache_ = std::move(cache);  // After that, since others may have filled it.
}

void Search::forget_tree() {
  tree_.clear();
  bias_.clear();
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
  const bool has_same_terms = plan_.size() == next.size() && plan_.model == next.model &&
                              last.wide_root_noise == request.wide_root_noise &&
                              last.terms() == request.terms() && last.bans == request.bans &&
                              have_same_rules(last, request);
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

void Search::begin(const SearchRequest& request, const Model& model, const Pace& pace) {
  SearchPlan plan(request, settings_, model, pace);
  // Without a value, an answer is hardly worth keeping.
  if (plan.traits.has_value) plan.cache = cache_.get();
  if (plan.cache != nullptr && !pace.limits.is_cpu && pace.own_flights > 1) cache_->expect_heavy_use();
  if (!reuse_tree(plan)) forget_tree();
  if (plan.traits.bias_share > 0 && plan.request.max_visits > 0) {
    bias_.begin_search(settings_.threads, plan.request.max_visits);
    plan.bias = &bias_;
  }
  if (!request.ownership_by_move || !plan_.request.ownership_by_move) sums_ = {};
  plan_ = std::move(plan);
  has_seen_extra_komi_ = has_seen_extra_komi_ || request.extra_komi != 0;
  Node& root = tree_.root();
  root.hash = hash_stones(request.position);
  reused_visits_ = static_cast<std::uint64_t>(root.total.visits());
  visits_.reset(plan_.request.max_visits);
  playouts_.reset(plan_.request.max_playouts);
  finished_visits_ = finished_playouts_ = evaluations_ = flights_ = 0;
  priors_.clear();
  root_evaluation_ = {};
  root_ = RootState::kNeedsModel;
  if (!request.widens_root && root.move_count > 0) open_root();
}

// The root is the one node that every visit waits for, and whose moves are checked for superko in advance.
void Search::open_root() {
  Node& root = tree_.root();
  const std::scoped_lock guard(root.lock);
  for_each_edge(root, [&](Edge edge) {
    if (plan_.repeats_position(edge.move())) edge.prior() = Node::kBanned;
    if (!edge.is_banned()) priors_.push_back({edge.move(), edge.prior()});
  });
  undo_temperature(priors_, plan_.temperature_at(0));
  if (plan_.request.root_noise > 0) add_root_noise();
  root_ = RootState::kOpen;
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
    return {0, root == RootState::kNeedsModel ? 1 : 0};
  const std::uint64_t finished = finished_visits_;
  const std::uint64_t begun = visits_.taken();
  return plan_.next_load(reused_visits_ + begun, static_cast<int>(begun - finished));
}

bool Search::gather(Load room, Trail& trail) {
  trail.clear();
  trail.cargo.root = &plan_.root;
  if (tree_.is_full()) return false;
  RootState state = RootState::kNeedsModel;
  if (room.questions > 0 && root_.compare_exchange_strong(state, RootState::kAwaitsModel)) {
    Descent(plan_, tree_.root(), trail, 0, playouts_)
        .ask_for_root(plan_.request.widens_root ? kAllMoves : Node::kPageMoves);
    return true;
  }
  if (root_ != RootState::kOpen || is_spent()) return false;

  const Load wanted = demand();
  const int questions = std::min(wanted.questions, room.questions);
  const bool has_value = plan_.traits.has_value;
  const int visits =
      visits_.take(std::min({wanted.visits, room.visits, has_value ? questions : room.visits}));
  if (visits == 0) return false;
  Descent(plan_, tree_.root(), trail, has_value ? questions - visits : questions, playouts_)
      .gather(visits, plan_.has_playouts(flights_++));
  visits_.give_back(visits - trail.visits);
  if (trail.visits == 0 && trail.queries.empty()) {
    withdraw(trail);
    return false;
  }
  const std::uint64_t first_playout = next_playout_.fetch_add(trail.playouts);
  for (Leaf& leaf : trail.cargo.leaves) leaf.first_playout += first_playout;
  return true;
}

// Of a trail whose visits all met positions that are on their way to the model.
void Search::withdraw(const Trail& trail) {
  for (const Step& parent : trail.steps) {
    if (parent.node == nullptr) continue;
    const std::scoped_lock guard(parent.node->lock);
    for (const Step& step : std::span(trail.steps).subspan(parent.first_step, parent.step_count))
      step.edge.pending() -= static_cast<float>(step.pending);
  }
}

void Search::apply(const Trail& trail, Arrival arrival) {
  LineSums sums;
  Backup backup(plan_, tree_, trail, arrival);
  backup.apply(sums);
  {
    const std::scoped_lock guard(sums_mutex_);
    sums_ += sums;
  }
  if (arrival.playouts) finished_playouts_ += trail.playouts;
  if (!arrival.visits) return;
  finished_visits_ += trail.visits;
  if (!trail.descents.empty()) {
    evaluations_ += trail.cargo.questions.size();
  } else if (plan_.request.widens_root && tree_.is_full() && !tree_.root().has_all_moves) {
    root_ = RootState::kNeedsModel;  // Once pruning has made room for its moves.
  } else {
    root_evaluation_ = backup.evaluation();
    open_root();
  }
}

SearchProgress Search::progress() const {
  SearchProgress progress = summarize_progress(tree_.root(), plan_);
  progress.visits = finished_visits_;
  progress.playouts = finished_playouts_;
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
