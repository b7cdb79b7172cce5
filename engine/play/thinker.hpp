// A player's means of looking ahead, on whichever backend works.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/life/settlement.hpp"
#include "engine/play/backend_source.hpp"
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
  const Backend& backend() const { return *backend_; }  // The one chosen last.

  SearchProgress search(const SearchRequest& request, const Search::Monitor& monitor);
  SearchReport report() const { return search_->report(); }  // During or after `search`.
  std::vector<float> priors(const SearchRequest& request);

  // From so few playouts that every move can afford it.
  Settlement glance(const Board& board);
  // The same judgement as `judge_stones`. The last one is remembered.
  const Settlement& study(const Board& board);
  // False if the backend failed and the CPU took over, on which a study takes far longer.
  bool try_study(const Board& board);

 private:
  void drop_search_and_sampler();
  // False if the work was cut short by a move to the CPU, which happens at most once.
  template <typename Work>
  bool attempt(Work work);
  template <typename Work>
  auto with_fallback(Work work);
  Search& current_search();
  Settlement look(const Board& board, int playouts);

  EngineOptions options_;
  BackendSource source_;
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<OwnershipSampler> sampler_;
  std::optional<Board> studied_board_;
  Settlement settlement_;
};

}  // namespace hayago
