// Reads a search's answer out of the tree and the sums over its leaves. Safe while the search runs.
#pragma once

#include <vector>

#include "engine/search/plan.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

// What leaves say about the final position: its score's spread and its ownership. All is for Black.
class LeafSums {
 public:
  void add_playouts(const LeafResult& result, double playouts);
  void add_model(double area_lead, double area_stdev, std::span<const float> ownership, Color mover,
                 double visits);
  LeafSums& operator+=(const LeafSums& other);

  bool empty() const { return playouts_.weight + model_.weight == 0; }
  double score_stdev(const Blend& blend) const;
  // For the player to move at the root. Both are empty unless the request asks for ownership.
  std::vector<float> ownership(const Blend& blend, const SearchPlan& plan) const;
  std::vector<float> ownership_stdev(const Blend& blend, const SearchPlan& plan) const;

 private:
  struct Moments {
    double sum = 0;
    double squares = 0;

    Moments& operator+=(const Moments& other);
    void add(double value, double weight) { *this += {weight * value, weight * value * value}; }
    double mean(double weight) const { return weight > 0 ? sum / weight : 0; }
    double stdev(double weight) const;
  };
  struct Source {
    double weight = 0;
    Moments score;
    std::vector<Moments> ownership;  // By point, from the first leaf that has any.

    void add(const Source& other);
  };

  double mix(double by_model, double by_playouts, const Blend& blend) const;
  template <double (Moments::*kStatistic)(double) const>
  std::vector<float> map(double sign, const Blend& blend, const SearchPlan& plan) const;

  Source playouts_;
  Source model_;
};

// Sums for a tree's main lines, so that each move has its own ownership and a kept subtree keeps its share.
// A map for every node would take more memory than the tree. Each leaf is filed once, under the last move of
// its path that is held here.
struct LineSums {
  Move move;
  LeafSums own;
  std::vector<LineSums> branches;

  LineSums& branch(Move next);  // Makes it if it is missing.
  LineSums& operator+=(const LineSums& other);
  // Keeps only what lies behind these moves.
  void descend(std::span<const Move> path);

  LeafSums total() const;
  LeafSums total_after(Move next) const;
};

// Leaves the counts of the run to the caller.
SearchProgress summarize_progress(Node& root, const SearchPlan& plan);
SearchReport summarize(Node& root, const LineSums& sums, const SearchPlan& plan);

}  // namespace hayago
