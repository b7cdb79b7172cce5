#include "tools/train/selfplay/answer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hayago::selfplay {

OwnershipMap Answer::ownership_for_black(Color mover) const {
  OwnershipMap ownership = report.ownership;
  if (mover == Color::kWhite) std::ranges::transform(ownership, ownership.begin(), std::negate());
  return ownership;
}

Move draw_move(const std::vector<MovePrior>& policy, double temperature, Random& random) {
  if (policy.empty()) return Move::pass();
  std::vector<double> odds;
  for (const MovePrior& move : policy) odds.push_back(std::pow(double{move.prior}, 1 / temperature) + 1e-300);
  return policy[std::discrete_distribution<std::size_t>(odds.begin(), odds.end())(random)].move;
}

double certainty(const OwnershipMap& ownership) {
  const auto magnitude = [](float owner) { return std::abs(owner); };
  return std::transform_reduce(ownership.begin(), ownership.end(), 0.0, std::plus(), magnitude) /
         static_cast<double>(std::max<std::size_t>(ownership.size(), 1));
}

double swing(const OwnershipMap& before, const OwnershipMap& after) {
  return std::transform_reduce(before.begin(), before.end(), after.begin(), 0.0, std::plus(),
                               [](float one, float other) { return (one - other) * (one - other); });
}

SearchRequest as_count(SearchRequest request) {
  constexpr std::uint64_t kPlayouts = 128;
  request.position.passes = 0;  // Neither player may end them with a pass.
  request.max_playouts = kPlayouts;
  return request;
}

OwnershipMap by_majority(OwnershipMap by_playouts) {
  for (float& owner : by_playouts) owner = std::clamp(2 * owner, -1.0F, 1.0F);
  return by_playouts;
}

}  // namespace hayago::selfplay
