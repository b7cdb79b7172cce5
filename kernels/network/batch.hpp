// The seam between the search and the network: fill a batch with positions, submit it, wait, read the
// outputs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "kernels/board/types.hpp"
#include "kernels/network/input.hpp"

namespace hayago {

// What the network says of a position, for the player to move. Stored networks depend on every formula here.
// The arrays follow Point::index. A network without a value head fills in the logits alone.
struct NetworkOutput {
  enum Scalar : std::uint8_t { kPass, kAreaCorrection, kSharpness, kWinCorrection, kDeviation, kScalars };

  // A move's probability is in proportion to the exponential of its logit.
  std::array<float, kMaxPoints> logits;
  std::array<float, kMaxPoints> ownership;  // At the end of the game, from -1 to 1.
  std::array<float, kScalars> scalars;

  float pass_logit() const;
};

struct NetworkValue {
  float win_rate = 0;
  float area_lead = 0;  // Without komi.
  float area_stdev = 0;
};

// The lead is the sum of the ownership, and the win rate follows from the lead. Each therefore learns from a
// label for every point, and the komi need not be the one that the network was shown.
NetworkValue read_value(const NetworkOutput& output, BoardSize size, float komi_against_mover);

// What every backend checks before it submits.
inline void check_positions(BoardSize size, int count, std::size_t max_positions) {
  if (!size.is_supported() || count < 1 || static_cast<std::size_t>(count) > max_positions)
    throw std::invalid_argument("a network batch's board size or position count is out of range");
}

// One thread uses a batch at a time. Any call may throw BackendError.
template <class Input, class Output>
class PositionBatch {
 public:
  virtual ~PositionBatch() = default;

  // Room for the positions, to be filled before `submit` and left alone until `wait` returns.
  virtual std::span<Input> inputs() = 0;
  virtual void submit(BoardSize size, int count) = 0;
  // Whether `wait` would return at once.
  virtual bool is_done() = 0;
  virtual void wait() = 0;
  virtual const Output& output(int position) const = 0;
};

using NetworkBatch = PositionBatch<NetworkInput, NetworkOutput>;

}  // namespace hayago
