// A position with its chains' liberties worked out, once, for all the playouts that start from it.
#pragma once

#include "kernels/position.hpp"

namespace hayago {

struct Start {
  Position position;
  PointSet atari;  // Stones whose chain has one liberty.
  PointSet weak;   // Stones whose chain has one or two.

  friend bool operator==(const Start&, const Start&) = default;
};

Start prepare_start(const Position& position);

}  // namespace hayago
