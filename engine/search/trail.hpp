// The part of the tree that one flight's leaves came through, kept so that the results go back the same way.
#pragma once

#include <vector>

#include "engine/model/cache.hpp"
#include "engine/search/node.hpp"
#include "kernels/batch.hpp"

namespace hayago {

// The moves taken from one node lie side by side. A step that stands for the root has no edge.
struct Step {
  Edge edge;
  // The visits that are pending on the edge. Those that met a position on its way to the network bring back
  // nothing, and serve only to steer others away.
  int visits = 0;
  // The leaves that lie right behind the edge, and the query for their value if there is one.
  int first_leaf = 0;
  int leaf_count = 0;
  int query = -1;
  // The node behind the edge and the steps out of it, if the descent went on.
  Node* node = nullptr;
  double node_playouts = 0;  // As the descent found them.
  int first_step = 0;
  int step_count = 0;
};

// A position for the network.
struct Query {
  Leaf path;
  // A node that asks for its priors and its `wanted` best moves. Null for a leaf, which asks for its value
  // and becomes a node if it wants any moves.
  Node* node = nullptr;
  int wanted = 0;
  Symmetry symmetry;
  int place = 0;  // In the flight.
  EncodedPosition encoded;
  std::uint64_t cache_key = 0;
  std::shared_ptr<const NetworkCache::Answer> cached;  // A leaf that has this is not in the flight.
};

struct Trail {
  std::vector<Step> steps;
  std::vector<int> descents;  // The steps that stand for the root.
  std::vector<Query> queries;
  std::vector<Leaf> leaves;
  int first_leaf = 0;  // In the flight.
  std::uint64_t first_playout = 0;

  void clear() {
    steps.clear();
    descents.clear();
    queries.clear();
    leaves.clear();
  }
};

}  // namespace hayago
