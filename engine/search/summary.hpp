// Reads a search's answer out of the tree and the sums over its leaves. Safe while the search runs.
#pragma once

#include <vector>

#include "engine/search/plan.hpp"
#include "engine/search/trail.hpp"

namespace hayago {

// What leaves say about the final position, wherever in the tree they lie. All is for Black.
class LeafSums {
 public:
  LeafSums() = default;
  explicit LeafSums(const SearchPlan& plan);

  void add_playouts(const LeafResult& result, int playouts);
  void add_network(const NetworkValue& value, const NetworkOutput& output, const Query& query, double weight);
  LeafSums& operator+=(const LeafSums& other);

  // Fills in the deviation and the ownership.
  void describe(SearchReport& report, const SearchPlan& plan) const;

 private:
  struct Source {
    double weight = 0;
    double score = 0;
    double score_squared = 0;
    std::vector<double> ownership;  // By point, if the request asks for it.

    void add(const Source& other);
    double mean(double sum) const { return weight > 0 ? sum / weight : 0; }
    double stdev() const;
  };

  Source playouts_;
  Source network_;
};

// Leaves the counts of the run to the caller.
SearchProgress summarize_progress(Node& root, const SearchPlan& plan);
SearchReport summarize(Node& root, const LeafSums& sums, const SearchPlan& plan);

}  // namespace hayago
