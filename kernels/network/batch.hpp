// The seam between the search and the network: fill a batch with positions, submit it, wait, read the logits.
#pragma once

#include <span>
#include <stdexcept>

#include "kernels/network/input.hpp"

namespace hayago {

// By Point::index. A move's probability is in proportion to the exponential of its logit.
using Logits = std::array<float, kMaxPoints>;

// What every backend checks before it submits.
inline void check_positions(int size, int count, std::size_t max_positions) {
  if (size < kMinBoardSize || size > kMaxBoardSize || count < 1 ||
      static_cast<std::size_t>(count) > max_positions)
    throw std::invalid_argument("a network batch's board size or position count is out of range");
}

// One thread uses a batch at a time. Any call may throw BackendError.
class NetworkBatch {
 public:
  virtual ~NetworkBatch() = default;

  // Room for the positions, to be filled before `submit` and left alone until `wait` returns.
  virtual std::span<NetworkInput> inputs() = 0;
  virtual void submit(int size, int count) = 0;
  // Whether `wait` would sleep. On the CPU it never does: it does the work.
  virtual bool is_running() = 0;
  virtual void wait() = 0;
  virtual const Logits& logits(int position) const = 0;
};

}  // namespace hayago
