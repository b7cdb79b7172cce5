// Finds a flight's leaves. It locks each node once, however many of the leaves lie below it.
#pragma once

#include <atomic>

#include "engine/search/selector.hpp"
#include "engine/search/trail.hpp"

namespace hayago {

// Hands out the parts of a limit to any number of threads.
class Quota {
 public:
  void reset(std::uint64_t limit) {
    limit_ = limit;
    taken_ = 0;
  }
  std::uint64_t taken() const { return taken_; }
  bool is_spent() const { return taken_ >= limit_; }
  int take(int wanted);
  void give_back(int count) { taken_ -= count; }

 private:
  std::uint64_t limit_ = 0;
  std::atomic<std::uint64_t> taken_ = 0;
};

class Descent {
 public:
  // It may ask `spare_questions`, besides those for its leaves' values.
  Descent(const SearchPlan& plan, Node& root, Trail& trail, int spare_questions, Quota& playouts)
      : plan_(plan),
        root_(root),
        trail_(trail),
        spare_questions_(spare_questions),
        playouts_(playouts),
        selector_(plan) {}

  // Asks the model for the root's `wanted` best moves.
  void ask_for_root(int wanted);
  // The root must have its moves. Where positions are on their way to the model, it may make fewer visits.
  void gather(int visits, bool with_playouts);

 private:
  // A position on the cursor's path.
  struct Base {
    const Start* start;
    int depth;
  };

  void share_out_from(int root);
  void visit_node(int index);
  Step plan_step(const Step& into, const Share& share);
  void follow(int index);
  Start start_here() const;
  void add_leaves(Step& step);
  void ask_for_moves(Step& into, int wanted);
  // False if the leaf repeats an earlier position.
  bool ask_about_leaf(Step& step);
  void consult_cache();
  Symmetry draw_symmetry(std::uint64_t hash, int turn) const;
  // For the position at the cursor.
  Question& pose(Query& query);
  bool repeats_position(std::uint64_t hash) const;
  bool ends_path(const Step& into, Move move) const;
  std::span<const Move> path() const { return cursor_.moves(); }

  const SearchPlan& plan_;
  Node& root_;
  Trail& trail_;
  int spare_questions_;
  Quota& playouts_;
  Selector selector_;

  Leaf cursor_;
  Base base_{&plan_.root.start, 0};
  bool with_playouts_ = false;
  std::array<std::uint64_t, kMaxPathLength> hashes_;  // Of the nodes on the cursor's path.
  std::vector<Share> shares_;
  std::vector<int> waiting_;  // The steps that lead to nodes.
  std::vector<int> posed_;    // The queries, in the order of their questions.
};

}  // namespace hayago
