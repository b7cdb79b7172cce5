// A search with a scheduler of its own.
#pragma once

#include "engine/play/request.hpp"
#include "engine/search/scheduler.hpp"
#include "engine/search/settings.hpp"
#include "kernels/backends.hpp"

namespace hayago::test {

inline std::shared_ptr<Evaluator> evaluator_of(Devices devices,
                                               std::shared_ptr<const Weights> weights = embedded_weights()) {
  return std::make_shared<Evaluator>([devices] { return devices; }, std::move(weights),
                                     /*may_fall_back=*/false, Notify());
}

inline SearchRequest request_for(const Game& game, std::uint64_t visits) {
  SearchRequest request = make_request(game, game.to_move());
  request.max_visits = visits;
  return request;
}

inline std::uint64_t total_visits(const SearchReport& report) {
  std::uint64_t total = 0;
  for (const Candidate& candidate : report.candidates) total += candidate.visits;
  return total;
}

inline bool considers(const SearchReport& report, Move move) {
  return std::ranges::count(report.candidates, move, &Candidate::move) > 0;
}

struct Searcher {
  explicit Searcher(const SearchSettings& settings = {},
                    const std::shared_ptr<const Weights>& weights = embedded_weights(),
                    const std::shared_ptr<Backend>& backend = nullptr)
      : search(settings, std::make_shared<NodePool>(node_bytes(settings.memory_mib))),
        scheduler(evaluator_of({backend ? backend : make_cpu_backend(*weights)}, weights), settings.threads,
                  /*is_shared=*/false) {}

  SearchReport run(const SearchRequest& request) {
    scheduler.run({&search, request});
    return search.report();
  }

  // By Point::index, with the pass last.
  std::vector<float> priors(SearchRequest request) {
    request.max_visits = 0;
    run(request);
    const BoardSize size = request.position.size;
    std::vector<float> priors(size.points() + 1);
    for (const auto& [move, prior] : search.priors())
      (move.is_pass() ? priors.back() : priors[move.point().index(size)]) = prior;
    return priors;
  }

  Search search;
  Scheduler scheduler;
};

}  // namespace hayago::test
