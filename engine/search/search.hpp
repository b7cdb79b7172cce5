// Monte-Carlo tree search over batched playouts.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/search/request.hpp"
#include "engine/search/settings.hpp"
#include "kernels/models/weights.hpp"

namespace hayago {

bool uses_network(PriorSource prior, const Weights& weights, int board_size);

// What is left for a search of a cap on the whole process.
std::size_t memory_beside_driver(std::size_t memory_mib, const BackendInfo& backend);

class Search {
 public:
  // Called on the thread of `run` every few milliseconds, first when a move has been visited. The search
  // goes on while it returns true: clocks, interrupts and live output all belong here.
  using Monitor = std::function<bool(const SearchProgress&)>;

  // Cheap: memory is taken as the tree grows.
  Search(std::shared_ptr<Backend> backend, std::shared_ptr<const Weights> weights,
         const SearchSettings& settings);
  ~Search();

  // Reuses the tree if the position is the last run's, or follows it by one or two moves. Moves that fill
  // one's own eye are never considered. After a BackendError the tree is empty.
  SearchProgress run(const SearchRequest& request, const Monitor& monitor);

  // The state of the tree. May be called from the monitor.
  SearchReport report() const;

  // Forgets the tree and restarts the random streams.
  void reset(std::uint64_t seed);

  // The probability of each move before any playout, by Point::index; 0 if illegal or an own eye.
  std::vector<float> priors(const SearchRequest& request) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hayago
