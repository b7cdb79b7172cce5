// Networks for tests.
#pragma once

#include "kernels/network/batch.hpp"
#include "kernels/network/input.hpp"
#include "kernels/network/network.hpp"
#include "kernels/playout/weights/weights.hpp"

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

// A stem with a value head. Each stone owns its point and its four neighbours, and moves beside the
// opponent's stones in atari are liked.
inline Network network_of_influence() {
  constexpr std::size_t kChannels = Network::kChannels.front();
  constexpr float kCertain = 8;
  Network network = network_drawn_to(plane::kOpponent + plane::kLiberties, 2);
  network.policy[1] = network.policy[2] = 0;
  ValueHead head{.ownership = std::vector<float>(kChannels),
                 .hidden = {std::vector<float>((kPoolings * kChannels + NetworkInput::kScalars) * kChannels),
                            std::vector<float>(kChannels)},
                 .output = {std::vector<float>(kChannels * NetworkOutput::kScalars),
                            std::vector<float>(NetworkOutput::kScalars)}};
  for (const auto& [channel, player] : {std::pair{1, plane::kMover}, {2, plane::kOpponent}}) {
    for (const int tap : {1, 3, 4, 5, 7})
      network.layers[0]
          .weights[(channel * Convolution::kTaps + tap) * plane::kCount + player + plane::kStones] = 1;
    head.ownership[channel] = player == plane::kMover ? kCertain : -kCertain;
  }
  network.value = std::move(head);
  return network;
}

}  // namespace hayago::test
