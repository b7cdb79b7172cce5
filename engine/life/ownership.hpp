// Who ends up with each point, over many playouts from a position.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "engine/go/board.hpp"
#include "kernels/batch.hpp"

namespace hayago {

struct Ownership {
  int size = 0;
  int playouts = 0;
  std::vector<std::array<double, 2>> shares;  // By Point::index and colour. They need not add up to 1.

  double share(Color color, Point point) const { return shares[point.index(size)][static_cast<int>(color)]; }
  double mean_share(Color color, std::span<const Point> points) const;
};

// Plays heavy playouts from a fixed seed, half with each colour to move, so that the result depends on the
// stones alone. It keeps one small batch, because a device is slow to allocate them.
class OwnershipSampler {
 public:
  static constexpr int kFewestPlayouts = 32;

  // The backend must outlive the sampler.
  explicit OwnershipSampler(Backend& backend);

  // `playouts` is rounded up to a multiple of kFewestPlayouts. Throws BackendError.
  Ownership sample(const Board& board, int playouts);

 private:
  std::unique_ptr<Batch> batch_;
};

}  // namespace hayago
