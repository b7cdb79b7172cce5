// Gives nodes their moves, in the order of the prior.
#pragma once

#include <span>
#include <vector>

#include "engine/search/request.hpp"
#include "engine/search/settings.hpp"
#include "engine/search/tree.hpp"
#include "kernels/models/weights.hpp"
#include "kernels/playout/heavy/move_list.hpp"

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
  Expander(const Weights& weights, const SearchTuning& tuning);

  // For a node that the network has not seen. Adds the policy's next moves until the node has `wanted`, has
  // them all, or memory runs out. Sets the node's hash.
  void widen(Node& node, int wanted, const SearchRoot& root, std::span<const Move> path, Tree& tree);

  // Prepares `revise`, with no need of the node's lock. The logits are of the board under `symmetry`.
  void weigh_with_network(const SearchRoot& root, std::span<const Move> path, const Logits& logits,
                          Symmetry symmetry);
  // Gives the node those priors, and whichever of the `wanted` best moves it lacks. Its moves keep their
  // places, since batches in flight point to them.
  void revise(Node& node, int wanted, Tree& tree);

 private:
  struct RankedMove {
    Move move;
    float prior;
  };

  // Fills `ranked_` with the moves worth searching after `path`, in no order. The pass, if any, is last.
  void weigh_moves(const SearchRoot& root, std::span<const Move> path);
  std::span<RankedMove> sort_best(int wanted);
  void append(Node& node, std::span<const RankedMove> moves, Tree& tree) const;
  int index_of(Move move) const;

  const Weights& weights_;
  float inverse_temperature_;
  float inverse_network_temperature_;
  float network_trust_;
  MoveList move_list_;
  std::vector<RankedMove> ranked_;
};

}  // namespace hayago
