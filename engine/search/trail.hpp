// The part of the tree that one flight's visits came through, kept so that the results go back the same way.
#pragma once

#include <vector>

#include "engine/model/cache.hpp"
#include "engine/search/flight.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

// The moves taken from one node lie side by side. A step that stands for the root has no edge.
struct Step {
  Edge edge;
  int depth = 0;  // The moves from the root, this one included.
  // The visits that are pending on the edge. Those that met a position on its way to the model bring back
  // nothing, and serve only to steer others away.
  int pending = 0;
  // The visits that end right behind the edge, the query for that position, and their leaves in the cargo.
  int ending = 0;
  int playouts = 0;      // That each of them asks for.
  bool expands = false;  // Whether this step has marked the edge as asked.
  int query = -1;
  int first_leaf = 0;
  int leaf_count = 0;
  // The node behind the edge and the steps out of it, if the descent went on.
  Node* node = nullptr;
  std::uint64_t node_hash = 0;
  double node_visits = 0;  // As the descent found them.
  int widening = -1;       // The query for more of its moves.
  int first_step = 0;
  int step_count = 0;
};

// A position that the model is asked about.
struct Query {
  Line path;
  // A node that asks for its `wanted` best moves. Null for a leaf, which becomes a node if it wants any.
  Node* node = nullptr;
  int wanted = 0;
  Symmetry symmetry;
  // Of the position.
  Color mover = Color::kBlack;
  int passes = 0;
  std::uint64_t hash = 0;
  Likeness likeness{};          // Of a leaf, if the search has a BiasTable.
  int question = -1;            // In the cargo, unless the cache had the answer.
  int verdict = -1;             // Then it is in the trail.
  std::uint64_t cache_key = 0;  // 0 if the answer is not for the cache.
};

struct Trail {
  std::vector<Step> steps;
  std::vector<int> descents;  // The steps that stand for the root.
  std::vector<Query> queries;
  std::vector<Verdict> verdicts;
  std::vector<float> ownership;  // A map for each verdict, if the request collects it.
  Cargo cargo;
  int visits = 0;
  std::uint64_t playouts = 0;

  void clear() {
    steps.clear();
    descents.clear();
    queries.clear();
    verdicts.clear();
    ownership.clear();
    cargo.questions.clear();
    cargo.leaves.clear();
    cargo.answers = {};
    cargo.playouts = {};
    visits = 0;
    playouts = 0;
  }
};

// Which of a flight's results are at hand.
struct Arrival {
  bool visits = true;  // The model's answers, with which the visits are over.
  bool playouts = true;
};

}  // namespace hayago
