// The network on the CPU. A batch runs on the thread that waits for it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/cpu/filter.hpp"
#include "kernels/network/batch.hpp"
#include "kernels/network/network.hpp"

namespace hayago::cpu {

// A network with its convolutions packed for one instruction set. It must outlive its batches.
class HostNetwork {
 public:
  HostNetwork(std::shared_ptr<const Network> network, const NetworkLoops& loops);

  const Network& plain() const { return *network_; }
  const Filter& filter(std::size_t layer) const { return filters_[layer]; }

  std::unique_ptr<NetworkBatch> make_batch(int max_positions) const;

 private:
  std::shared_ptr<const Network> network_;
  std::vector<Filter> filters_;
};

}  // namespace hayago::cpu
