// The seam between the search and the network: fill a batch with positions, submit it, wait, read the
// outputs.
#pragma once

#include <span>
#include <stdexcept>

#include "kernels/network/input.hpp"
#include "kernels/network/output.hpp"

namespace hayago {

// What every backend checks before it submits.
inline void check_positions(BoardSize size, int count, std::size_t max_positions) {
  if (!size.is_supported() || count < 1 || static_cast<std::size_t>(count) > max_positions)
    throw std::invalid_argument("a network batch's board size or position count is out of range");
}

// One thread uses a batch at a time. Any call may throw BackendError.
class NetworkBatch {
 public:
  virtual ~NetworkBatch() = default;

  // Room for the positions, to be filled before `submit` and left alone until `wait` returns.
  virtual std::span<NetworkInput> inputs() = 0;
  virtual void submit(BoardSize size, int count) = 0;
  // Whether `wait` would return at once.
  virtual bool is_done() = 0;
  virtual void wait() = 0;
  virtual const NetworkOutput& output(int position) const = 0;
};

}  // namespace hayago
