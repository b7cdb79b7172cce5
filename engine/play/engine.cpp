#include "engine/play/engine.hpp"

#include <utility>

#include "engine/search/settings.hpp"

namespace hayago {

Engine::Engine(const EngineOptions& options, std::shared_ptr<Evaluator> own_evaluator)
    : options_(options), evaluator_(std::move(own_evaluator)), estimator_(evaluator_) {}

Engine::Engine(const EngineOptions& options, const SharedEngine& shared) : Engine(options, shared.evaluator) {
  shares_evaluator_ = true;
  shared_scheduler_ = shared.scheduler;
}

void Engine::configure(const EngineOptions& options) {
  if (options.search != options_.search || options.seed != options_.seed) search_.reset();
  if (options.seed != options_.seed) amateur_.reset();
  if (options.search.threads != options_.search.threads) own_scheduler_.reset();
  options_ = options;
}

void Engine::new_game(std::optional<std::uint64_t> seed) {
  options_.seed = seed;
  amateur_.reset();
  if (search_) search_->reset(options_.search_settings().seed);
}

const Model& Engine::model(BoardSize board_size) const {
  return choose_model(options_, *evaluator_, board_size);
}

Scheduler& Engine::scheduler() {
  if (shared_scheduler_) return *shared_scheduler_;
  if (!own_scheduler_)
    own_scheduler_ = std::make_unique<Scheduler>(evaluator_, options_.search.threads, /*is_shared=*/false);
  return *own_scheduler_;
}

Scheduler& Engine::own_kind() {
  if (!evaluator_->weights()->outside) return scheduler();
  if (!built_in_) {
    built_in_ = std::make_unique<Scheduler>(
        std::make_shared<Evaluator>(EvaluatorOptions{.backend = BackendChoice::kCpu}, Notify()), 1,
        /*is_shared=*/false);
  }
  return *built_in_;
}

Amateur& Engine::amateur() {
  if (!amateur_) amateur_ = std::make_unique<Amateur>(options_.search_settings().seed);
  return *amateur_;
}

Search& Engine::search() {
  if (!search_) {
    const std::size_t memory_mib = options_.search.memory_mib;
    const std::size_t driver_mib = shares_evaluator_ ? 0 : evaluator_->driver_mib();
    const std::size_t bytes =
        shared_scheduler_ ? memory_mib * kMebibyte : node_bytes(memory_beside_driver(memory_mib, driver_mib));
    search_ = std::make_unique<Search>(options_.search_settings(),
                                       std::make_shared<NodePool>(bytes - cache_bytes(bytes)),
                                       std::make_shared<EvaluationCache>(cache_bytes(bytes)));
  }
  return *search_;
}

void Engine::run(SearchTask task) {
  try {
    task.search = &search();
    scheduler().run(std::move(task));
  } catch (...) {
    search_.reset();
    throw;
  }
}

std::unique_ptr<Search> Engine::first_look(SearchRequest request, PriorSource source) {
  SearchSettings settings = options_.search_settings();
  settings.prior = source;
  // The least that a tree takes is room enough for a root.
  auto root_only = std::make_unique<Search>(settings, std::make_shared<NodePool>(0));
  request.max_visits = 0;
  scheduler().run({root_only.get(), std::move(request)});
  return root_only;
}

std::vector<float> Engine::priors(const SearchRequest& request) {
  const std::unique_ptr<Search> root_only = first_look(request, options_.search.prior);
  const BoardSize size = request.position.size;
  std::vector<float> priors(size.points());
  for (const auto& [move, prior] : root_only->priors()) {
    if (!move.is_pass()) priors[move.point().index(size)] = prior;
  }
  return priors;
}

}  // namespace hayago
