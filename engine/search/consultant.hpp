// Takes the nodes that have earned it to the network, and brings its priors back while the search goes on.
#pragma once

#include <vector>

#include "engine/search/expander.hpp"
#include "kernels/batch.hpp"

namespace hayago {

// One for each thread. It keeps one batch in flight, and gathers the next one's nodes meanwhile.
class Consultant {
 public:
  Consultant(NetworkBatch& batch, Tree& tree, const SearchRoot& root, const Weights& weights,
             const SearchSettings& settings);

  // Asks for the node's priors and its `wanted` best moves. The caller holds the node's lock. With no room
  // in the next batch nothing happens, and the node's next visit asks again.
  void ask(Node& node, std::span<const Move> path, int wanted);

  // Takes in the answers if they are there, and then sends the questions.
  void exchange();
  // Waits for the batch in flight and withdraws the other questions. Call it before any node is freed.
  void finish();

  std::uint64_t evaluations() const { return evaluations_; }

 private:
  struct Question {
    Leaf position;
    Node* node;
    int wanted;
    Symmetry symmetry;
  };

  void send();
  void receive();

  NetworkBatch& batch_;
  Tree& tree_;
  const SearchRoot& root_;
  const SearchSettings& settings_;
  Expander expander_;
  std::vector<Question> queued_;
  std::vector<Question> sent_;
  std::uint64_t evaluations_ = 0;
};

}  // namespace hayago
