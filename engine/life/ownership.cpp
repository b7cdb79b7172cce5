// Who ends up with each point, over many playouts from a position.
#include "engine/life/ownership.hpp"

#include <algorithm>

namespace hayago {

double Ownership::mean_share(Color color, std::span<const Point> points) const {
  double sum = 0;
  for (const Point point : points) sum += share(color, point);
  return sum / static_cast<double>(points.size());
}

std::optional<Ownership> sample_ownership(Evaluator& evaluator, const Board& board, int playouts) {
  constexpr int kLeafPlayouts = kFewestOwnershipPlayouts / 2;
  const int leaves = (playouts + kFewestOwnershipPlayouts - 1) / kFewestOwnershipPlayouts;
  std::array<PlayoutRoot, 2> roots;
  std::array<Cargo, 2> cargoes;
  for (const int mover : {0, 1}) {
    Position position = board.position(static_cast<Color>(mover));
    position.ko = Move::pass();
    roots[mover] = {prepare_start(position)};
    cargoes[mover] = {.root = &roots[mover], .leaves = std::vector<Leaf>(leaves)};
    fill_with_root(cargoes[mover].leaves, kLeafPlayouts, std::uint64_t{kLeafPlayouts} * leaves * mover);
  }
  if (!evaluator.play_out(cargoes, /*collect_ownership=*/true)) return std::nullopt;

  Ownership ownership{board.size(), leaves * kFewestOwnershipPlayouts,
                      std::vector<std::array<double, 2>>(board.point_count())};
  const double weight = 1.0 / ownership.playouts;
  for (const Cargo& cargo : cargoes) {
    for (int leaf = 0; leaf < leaves; ++leaf) {
      const std::span<const OwnerCount> counts = cargo.result(leaf).ownership;
      for (int index = 0; index < board.point_count(); ++index) {
        for (const int owner : {0, 1}) ownership.shares[index][owner] += weight * counts[index].owned[owner];
      }
    }
  }
  return ownership;
}

}  // namespace hayago
