// Who ends up with each point, over many playouts from a position.
#include "engine/life/ownership.hpp"

#include <algorithm>

namespace hayago {
namespace {

constexpr int kLeafPlayouts = OwnershipSampler::kFewestPlayouts / 2;
constexpr int kBatchLeaves = 32;
constexpr std::uint64_t kSeed = 1;

}  // namespace

double Ownership::mean_share(Color color, std::span<const Point> points) const {
  double sum = 0;
  for (const Point point : points) sum += share(color, point);
  return sum / static_cast<double>(points.size());
}

OwnershipSampler::OwnershipSampler(Backend& backend) : batch_(backend.make_batch(kBatchLeaves)) {}

Ownership OwnershipSampler::sample(const Board& board, int playouts) {
  const int leaves_per_color = (playouts + kFewestPlayouts - 1) / kFewestPlayouts;

  Ownership ownership{board.size(), leaves_per_color * kFewestPlayouts,
                      std::vector<std::array<double, 2>>(board.point_count())};
  const double weight = 1.0 / ownership.playouts;
  PlayoutJob job{.leaf_playouts = kLeafPlayouts, .seed = kSeed, .collect_ownership = true};

  for (const Color color : {Color::kBlack, Color::kWhite}) {
    Position position = board.position(color);
    position.ko = Move::pass();
    job.roots = {{prepare_start(position)}};
    for (int done = 0; done < leaves_per_color; done += kBatchLeaves) {
      const int leaves = std::min(kBatchLeaves, leaves_per_color - done);
      std::ranges::fill(batch_->leaves().first(leaves), Leaf{});
      batch_->submit(job, leaves);
      batch_->wait();
      job.first_playout += std::uint64_t{kLeafPlayouts} * leaves;
      for (int leaf = 0; leaf < leaves; ++leaf) {
        const std::span<const OwnerCount> counts = batch_->result(leaf).ownership;
        for (int index = 0; index < board.point_count(); ++index) {
          for (const int owner : {0, 1})
            ownership.shares[index][owner] += weight * counts[index].owned[owner];
        }
      }
    }
  }
  return ownership;
}

}  // namespace hayago
