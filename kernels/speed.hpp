// Times a card, so that the search can size its work to it.
#pragma once

#include "kernels/batch.hpp"

namespace hayago {

// Each takes a few launches of `count`, and gives the rate a second of the best.
double time_playouts(Backend& backend, int count);
double time_network(Backend& backend, int count);

}  // namespace hayago
