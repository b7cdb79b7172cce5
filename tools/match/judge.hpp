// The referee's own playouts. They come out the same on every backend.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/go/scoring.hpp"
#include "engine/life/ownership.hpp"
#include "engine/play/backend_source.hpp"

namespace hayago::match {

// One thread uses a judge at a time. If the backend fails, it goes on with the CPU or throws BackendError,
// as the source allows.
class Judge {
 public:
  explicit Judge(BackendSource source) : source_(std::move(source)) {}

  FinalStatus final_status(const Game& game);
  // Black's share of plain playouts after each move.
  std::vector<std::optional<double>> win_rates(const Game& game);

 private:
  template <typename Work>
  auto with_fallback(Work work);

  BackendSource source_;
  std::unique_ptr<OwnershipSampler> sampler_;
};

}  // namespace hayago::match
