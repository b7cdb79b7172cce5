// The part of the tree that one batch passed through, kept so that its results can go back up the same way.
#pragma once

#include <vector>

#include "engine/search/node.hpp"

namespace hayago {

// The moves taken from one node lie side by side. The first step stands for the root and has no edge.
struct Step {
  Edge edge;
  // The batch's leaves that lie right behind the edge.
  int first_leaf = 0;
  int leaf_count = 0;
  // The node behind the edge and the steps out of it, if the batch went on.
  Node* node = nullptr;
  int first_step = 0;
  int step_count = 0;
};

using Trail = std::vector<Step>;

}  // namespace hayago
