// Gives nodes their moves, in the order of the prior.
#pragma once

#include <span>
#include <vector>

#include "engine/search/request.hpp"
#include "engine/search/tree.hpp"
#include "kernels/policy/survey.hpp"
#include "kernels/policy/weights.hpp"

namespace hayago {

// A request, made ready for the threads that search it.
struct SearchRoot {
  SearchRoot() = default;
  explicit SearchRoot(SearchRequest asked);

  bool occurred_in_game(std::uint64_t hash) const;
  bool repeats_position(Move move) const;

  SearchRequest request;  // With its history sorted.
  Start start;
};

// One for each thread.
class Expander {
 public:
  struct RankedMove {
    Move move;
    float prior;
  };

  Expander(const Weights& weights, double temperature) : weights_(weights), temperature_(temperature) {}

  // The moves worth searching after `path`, the pass among them, in no order. Valid until the next call.
  std::span<RankedMove> weigh_moves(const SearchRoot& root, std::span<const Move> path);

  // Adds the next moves until the node has `wanted`, has them all, or memory runs out. Sets the node's hash.
  void widen(Node& node, int wanted, const SearchRoot& root, std::span<const Move> path, Tree& tree);

 private:
  const Weights& weights_;
  double temperature_;
  Survey survey_;
  std::vector<RankedMove> ranked_;
};

}  // namespace hayago
