// A player's means of looking ahead, on whichever backend works.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/player/backend_source.hpp"
#include "engine/player/outlook.hpp"
#include "engine/search/search.hpp"

namespace hayago {

// After a BackendError each call starts again on the CPU, or throws if the options forbid that.
class Thinker {
 public:
  Thinker(const EngineOptions& options, BackendSource source);

  // Takes new search settings. The tree is kept if they are the same.
  void configure(const EngineOptions& options);
  void forget_tree(std::optional<std::uint64_t> seed);

  bool is_ready() const { return source_.is_ready(); }
  // Chooses the backend for the calls that follow. See BackendSource::get.
  const Backend& connect(double patience = kForever);

  SearchProgress search(const SearchRequest& request, const Search::Monitor& monitor);
  SearchReport report() const { return search_->report(); }  // During or after `search`.
  std::vector<float> priors(const SearchRequest& request);

  // From so few playouts that every move can afford it.
  Outlook glance(const Board& board);
  // The same judgement as `judge_stones`. The last one is remembered.
  const Outlook& study(const Board& board);

 private:
  template <typename Work>
  auto with_fallback(Work work);
  Search& current_search();
  Outlook look(const Board& board, int playouts);

  EngineOptions options_;
  BackendSource source_;
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<OwnershipSampler> sampler_;
  std::optional<Board> studied_board_;
  Outlook outlook_;
};

}  // namespace hayago
