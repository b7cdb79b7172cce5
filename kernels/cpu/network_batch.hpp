// The network on the CPU. A batch runs on the thread that waits for it.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "kernels/cpu/filter.hpp"
#include "kernels/network/batch.hpp"
#include "kernels/network/network.hpp"

namespace hayago::cpu {

// A network with its convolutions packed for one instruction set. It must outlive its batches.
class HostNetwork {
 public:
  HostNetwork(std::shared_ptr<const Network> network, const NetworkLoops& loops)
      : network_(std::move(network)), loops_(loops) {}

  const Network& plain() const { return *network_; }
  // For each layer. The first board that needs them has them packed, since most runs see one size.
  const std::vector<Filter>& filters(BoardSize size) const;

  std::unique_ptr<NetworkBatch> make_batch(int max_positions) const;

 private:
  struct Packing {
    std::once_flag is_made;
    std::vector<Filter> filters;
  };

  std::shared_ptr<const Network> network_;
  const NetworkLoops& loops_;
  mutable Packing small_tiles_;
  mutable Packing large_tiles_;
};

}  // namespace hayago::cpu
