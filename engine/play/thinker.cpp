// A player's means of looking ahead, on whichever backend works.
#include "engine/play/thinker.hpp"

#include <utility>

#include "engine/life/final_status.hpp"

namespace hayago {

Thinker::Thinker(const EngineOptions& options, BackendSource source)
    : options_(options), source_(std::move(source)) {}

void Thinker::configure(const EngineOptions& options) {
  if (options.search != options_.search || options.seed != options_.seed) {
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
    drop_search_and_sampler();
    backend_ = std::move(backend);
  }
  return *backend_;
}

// Their batches may be in any state, and their memory may be what is lacking.
void Thinker::drop_search_and_sampler() {
  search_.reset();
  sampler_.reset();
}

template <typename Work>
bool Thinker::attempt(Work work) {
  if (!backend_) connect();
  try {
    work();
    return true;
  } catch (const BackendError& error) {
    drop_search_and_sampler();
    if (!source_.fall_back(error)) throw;
  } catch (...) {
    drop_search_and_sampler();
    throw;
  }
  connect();
  return false;
}

template <typename Work>
auto Thinker::with_fallback(Work work) {
  decltype(work()) result;
  while (!attempt([&] { result = work(); })) continue;
  return result;
}

SearchProgress Thinker::search(const SearchRequest& request, const Search::Monitor& monitor) {
  return with_fallback([&] { return current_search().run(request, monitor); });
}

std::vector<float> Thinker::priors(const SearchRequest& request) {
  return with_fallback([&] { return current_search().priors(request); });
}

Settlement Thinker::glance(const Board& board) {
  return with_fallback([&] { return look(board, OwnershipSampler::kFewestPlayouts); });
}

const Settlement& Thinker::study(const Board& board) {
  while (!try_study(board)) continue;
  return settlement_;
}

bool Thinker::try_study(const Board& board) {
  return studied_board_ == board || attempt([&] {
           settlement_ = look(board, kJudgingPlayouts);
           studied_board_ = board;
         });
}

Search& Thinker::current_search() {
  if (!search_) {
    SearchSettings settings = options_.search_settings();
    if (!source_.is_shared())
      settings.memory_mib = memory_beside_driver(settings.memory_mib, backend_->info());
    search_ = std::make_unique<Search>(backend_, source_.weights(), settings);
  }
  return *search_;
}

Settlement Thinker::look(const Board& board, int playouts) {
  if (!sampler_) sampler_ = std::make_unique<OwnershipSampler>(*backend_);
  return read_settlement(board, sampler_->sample(board, playouts));
}

}  // namespace hayago
