#include "engine/search/search.hpp"

#include <algorithm>
#include <future>

#include "engine/search/consultant.hpp"
#include "engine/search/worker.hpp"

namespace hayago {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

// What the memory setting leaves for the tree, after the policy's tables, the network and the batches.
std::size_t tree_bytes(std::size_t memory_mib) {
  constexpr std::size_t kReserveMib = 40;
  return memory_mib * kMebibyte - std::min(kReserveMib * kMebibyte, memory_mib * kMebibyte / 2);
}

// On a CPU a playout costs far more than a leaf. On a GPU it is the other way round, and more so on small
// boards.
int default_leaf_playouts(const BackendInfo& backend, int size) {
  if (backend.runs_on_caller()) return 1;
  return size <= 11 ? 8 : 4;
}

// An evaluation costs some 60 playouts on a CPU. On a GPU it costs 10, and tensor cores that would be idle.
double default_network_visits(const BackendInfo& backend) { return backend.runs_on_caller() ? 128 : 4; }

bool has_line(Node& root, std::span<const Move> path) {
  Node* node = &root;
  for (const Move move : path) {
    Node* parent = std::exchange(node, nullptr);
    for_each_edge(*parent, [&](Edge edge) { node = edge.move() == move ? edge.child() : node; });
    if (node == nullptr) return false;
  }
  return true;
}

// The root searches every move. It is the one node that waits for the network, and whose moves are checked
// for superko in advance.
void open_root(Tree& tree, const SearchRoot& root, const Weights& weights, const SearchSettings& settings,
               NetworkBatch* network) {
  constexpr int kAllMoves = kMaxPoints + 1;
  Node& node = tree.root();
  node.hash = hash_stones(root.request.position);
  while (!node.has_all_moves || (network != nullptr && node.evaluations == 0)) {
    if (network != nullptr) {
      Consultant consultant(*network, tree, root, weights, settings);
      consultant.ask(node, {}, kAllMoves);
      consultant.exchange();
      consultant.finish();
    } else {
      Expander(weights, settings.tuning).widen(node, kAllMoves, root, {}, tree);
    }
    if (tree.is_full()) tree.prune();
  }
  for_each_edge(node, [&](Edge edge) {
    if (root.repeats_position(edge.move())) edge.prior() = Node::kBanned;
  });
}

}  // namespace

bool uses_network(PriorSource prior, const Weights& weights, int board_size) {
  // It has learnt from no smaller board, and gains nothing on one.
  constexpr int kLeastNetworkSize = 9;
  if (prior == PriorSource::kAuto) return weights.network != nullptr && board_size >= kLeastNetworkSize;
  return prior == PriorSource::kNetwork;
}

std::size_t memory_beside_driver(std::size_t memory_mib, const BackendInfo& backend) {
  // Where the cap cannot be kept, a tree that is large enough to play with is worth more than a near miss.
  constexpr std::size_t kLeastMib = 48;
  return std::max(memory_mib - std::min(memory_mib, backend.driver_mib), std::min(memory_mib, kLeastMib));
}

struct Search::State {
  std::shared_ptr<Backend> backend;
  std::shared_ptr<const Weights> weights;
  SearchSettings settings;
  Tree tree;
  SearchRoot root;
  PlayoutTotals totals;
  std::vector<Worker> workers;
  std::uint64_t next_playout = 0;

  void reuse_tree(const SearchRequest& next);
  void run_workers(Run& run, const Monitor& monitor);
};

void Search::State::reuse_tree(const SearchRequest& next) {
  const SearchRequest& last = root.request;
  if (last.position.size == next.position.size && last.komi == next.komi && last.bans == next.bans &&
      last.passes_are_final == next.passes_are_final) {
    const std::array latest{next.position.previous_move, next.position.last_move};
    // Bans count their depth from the root, so they hold only where it stays.
    for (std::size_t length = 0; length <= (next.bans.empty() ? latest.size() : 0); ++length) {
      const auto path = std::span(latest).last(length);
      if (has_line(tree.root(), path) && position_after(root.start, path) == next.position) {
        tree.descend(path);
        return;
      }
    }
  }
  tree.clear();
}

void Search::State::run_workers(Run& run, const Monitor& monitor) {
  const auto stop_on_failure = [&](const auto& task) {
    try {
      task();
    } catch (...) {
      run.stopped = true;
      throw;
    }
  };
  const auto consult_monitor = [&] {
    if (!run.stopped && !monitor(summarize_progress(tree.root(), totals))) run.stopped = true;
  };

  // The futures join their threads, also after a failure.
  std::vector<std::future<void>> helpers;
  stop_on_failure([&] {
    for (std::size_t i = 1; i < workers.size(); ++i) {
      helpers.push_back(
          std::async(std::launch::async, [&, i] { stop_on_failure([&] { workers[i].work(run, [] {}); }); }));
    }
    workers.front().work(run, consult_monitor);
  });
  for (std::future<void>& helper : helpers) helper.get();
  // The helpers may have filled a small tree before this thread had a batch.
  if (tree.is_full()) consult_monitor();
}

Search::Search(std::shared_ptr<Backend> backend, std::shared_ptr<const Weights> weights,
               const SearchSettings& settings)
    : state_(new State{std::move(backend), std::move(weights), settings,
                       Tree(tree_bytes(settings.memory_mib))}) {
  double& network_visits = state_->settings.tuning.network_visits;
  if (network_visits == 0) network_visits = default_network_visits(state_->backend->info());
}

Search::~Search() = default;

SearchProgress Search::run(const SearchRequest& request, const Monitor& monitor) {
  State& state = *state_;
  SearchRoot root(request);
  state.reuse_tree(root.request);
  state.root = std::move(root);
  state.totals.reset(request);
  while (std::ssize(state.workers) < state.settings.threads) state.workers.emplace_back(*state.backend);

  const std::uint64_t max_playouts = std::max<std::uint64_t>(request.max_playouts, 1);
  const int preferred = state.settings.leaf_playouts > 0
                            ? state.settings.leaf_playouts
                            : default_leaf_playouts(state.backend->info(), request.position.size);
  const auto leaf_playouts = static_cast<int>(std::min<std::uint64_t>(preferred, max_playouts));
  Run run{.settings = state.settings,
          .weights = *state.weights,
          .uses_network = uses_network(state.settings.prior, *state.weights, request.position.size),
          .root = state.root,
          .tree = state.tree,
          .totals = state.totals,
          .job = {.root = state.root.request.position,
                  .policy = state.settings.policy,
                  .komi = static_cast<float>(request.komi + request.extra_komi),
                  .leaf_playouts = leaf_playouts,
                  .seed = state.settings.seed,
                  .first_playout = state.next_playout,
                  .passes_are_final = request.passes_are_final,
                  .collect_amaf = true,
                  .collect_ownership = request.collect_ownership},
          .reused_leaves = static_cast<std::uint64_t>(state.tree.root().total.playouts) / leaf_playouts,
          .max_leaves = max_playouts / leaf_playouts};
  try {
    open_root(state.tree, state.root, *state.weights, state.settings,
              run.uses_network ? &state.workers.front().network_batch(run) : nullptr);
    do {
      if (state.tree.is_full()) state.tree.prune();
      state.run_workers(run, monitor);
    } while (!run.stopped && run.claimed_leaves < run.max_leaves);
  } catch (...) {
    // Visits are left pending, and batches may be in flight.
    state.workers.clear();
    state.tree.clear();
    throw;
  }
  SearchProgress progress = summarize_progress(state.tree.root(), state.totals);
  progress.evaluations = run.evaluations;
  state.next_playout += progress.playouts;
  return progress;
}

SearchReport Search::report() const {
  return summarize(state_->tree.root(), state_->totals, state_->root.request);
}

void Search::reset(std::uint64_t seed) {
  state_->tree.clear();
  state_->settings.seed = seed;
  state_->next_playout = 0;
}

std::vector<float> Search::priors(const SearchRequest& request) const {
  SearchSettings settings = state_->settings;
  settings.tuning.prior_temperature = settings.tuning.network_temperature = 1;
  const auto batch = uses_network(settings.prior, *state_->weights, request.position.size)
                         ? state_->backend->make_network_batch(1)
                         : nullptr;
  Tree tree(0);  // The least that a tree takes is room enough for a root.
  open_root(tree, SearchRoot(request), *state_->weights, settings, batch.get());

  const int size = request.position.size;
  std::vector<float> priors(static_cast<std::size_t>(size) * size);
  for_each_edge(tree.root(), [&](Edge edge) {
    if (!edge.move().is_pass() && !edge.is_banned()) priors[edge.move().point().index(size)] = edge.prior();
  });
  return priors;
}

}  // namespace hayago
