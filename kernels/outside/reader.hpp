// Reads a network in KataGo's format, of model version 8 to 17, into the steps that a backend runs.
#pragma once

#include <istream>
#include <stdexcept>

#include "kernels/outside/program.hpp"

namespace hayago::outside {

// The stream does not even start as such a network does.
struct UnknownFormat : std::runtime_error {
  UnknownFormat() : std::runtime_error("it is not a network in Hayago's or KataGo's format") {}
};

// Takes what a .bin or .txt file holds, up to its end. Throws std::runtime_error with a clause that names the
// fault, and passes on what the stream's buffer throws.
Program read_program(std::istream& stream);

}  // namespace hayago::outside
