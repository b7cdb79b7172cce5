// Networks for tests.
#pragma once

#include "kernels/models/weights.hpp"
#include "kernels/network/input.hpp"
#include "kernels/network/network.hpp"

namespace hayago::test {

inline std::shared_ptr<const Weights> weights_with(Network network) {
  auto weights = std::make_shared<Weights>(*embedded_weights());
  weights->network = std::make_shared<const Network>(std::move(network));
  return weights;
}

// A stem alone. It gives `logit` to the four neighbours of the points in `plane`, and 0 to the rest.
inline Network network_drawn_to(int plane, float logit) {
  constexpr std::size_t kChannels = Network::kChannels.front();
  Convolution stem{plane::kCount, std::vector<float>(kChannels * Convolution::kTaps * plane::kCount),
                   std::vector<float>(kChannels)};
  for (const int tap : {1, 3, 5, 7}) stem.weights[tap * plane::kCount + plane] = 1;
  return {kChannels, {stem}, std::vector<float>(kChannels, logit)};
}

}  // namespace hayago::test
