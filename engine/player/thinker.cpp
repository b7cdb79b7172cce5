// A player's means of looking ahead, on whichever backend works.
#include "engine/player/thinker.hpp"

#include <utility>

#include "engine/final_status.hpp"

namespace hayago {

Thinker::Thinker(const EngineOptions& options, BackendSource source)
    : options_(options), source_(std::move(source)) {}

void Thinker::configure(const EngineOptions& options) {
  if (options.search != options_.search || options.seed != options_.seed || options.prior != options_.prior) {
    search_.reset();
  }
  options_ = options;
}

void Thinker::forget_tree(std::optional<std::uint64_t> seed) {
  options_.seed = seed;
  if (search_) search_->reset(options_.search_settings().seed);
}

const Backend& Thinker::connect(double patience) {
  if (std::shared_ptr<Backend> backend = source_.get(patience); backend != backend_) {
    search_.reset();
    sampler_.reset();
    backend_ = std::move(backend);
  }
  return *backend_;
}

template <typename Work>
auto Thinker::with_fallback(Work work) {
  if (!backend_) connect();
  try {
    return work();
  } catch (const BackendError& error) {
    sampler_.reset();  // Its batch may be in any state.
    if (!source_.fall_back(error)) throw;
  }
  connect();
  return work();
}

SearchProgress Thinker::search(const SearchRequest& request, const Search::Monitor& monitor) {
  return with_fallback([&] { return current_search().run(request, monitor); });
}

std::vector<float> Thinker::priors(const SearchRequest& request) {
  return with_fallback([&] { return current_search().priors(request); });
}

Outlook Thinker::glance(const Board& board) { return look(board, OwnershipSampler::kFewestPlayouts); }

const Outlook& Thinker::study(const Board& board) {
  if (studied_board_ != board) {
    outlook_ = look(board, kJudgingPlayouts);
    studied_board_ = board;
  }
  return outlook_;
}

Search& Thinker::current_search() {
  if (!search_) search_ = std::make_unique<Search>(backend_, source_.weights(), options_.search_settings());
  return *search_;
}

Outlook Thinker::look(const Board& board, int playouts) {
  return with_fallback([&] {
    if (!sampler_) sampler_ = std::make_unique<OwnershipSampler>(*backend_);
    return read_outlook(board, sampler_->sample(board, playouts));
  });
}

}  // namespace hayago
