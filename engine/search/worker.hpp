// A search thread: it keeps its batches in flight, gathering one while the device plays the other.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "engine/search/expander.hpp"
#include "engine/search/settings.hpp"
#include "engine/search/summary.hpp"
#include "engine/search/trail.hpp"

namespace hayago {

// What the threads of one run share.
struct Run {
  const SearchSettings& settings;
  const Weights& weights;
  bool uses_network = false;
  const SearchRoot& root;
  Tree& tree;
  PlayoutTotals& totals;
  PlayoutJob job;  // Its first playout is the run's.
  std::uint64_t reused_leaves = 0;
  std::uint64_t max_leaves = 0;

  std::atomic<std::uint64_t> claimed_leaves = 0;
  std::atomic<std::uint64_t> evaluations = 0;
  std::atomic<bool> stopped = false;
};

class Worker {
 public:
  explicit Worker(Backend& backend) : backend_(backend) {}

  // Returns, with nothing in flight, once the run is stopped or spent or its tree is full.
  void work(Run& run, const std::function<void()>& after_batch);

  // Made on first use. The root borrows it before the work.
  NetworkBatch& network_batch(const Run& run);

 private:
  struct Flight {
    std::unique_ptr<Batch> batch;
    Trail trail;
    int leaf_count = 0;
  };

  int max_batch_leaves(const Run& run) const;
  int next_batch_leaves(const Run& run) const;
  void prepare_flights(const Run& run);

  Backend& backend_;
  std::vector<Flight> flights_;
  std::unique_ptr<NetworkBatch> network_batch_;
};

}  // namespace hayago
