// Reads weights and networks from the disk. Both throw std::runtime_error with one line that names the file
// and the fault.
#pragma once

#include <filesystem>
#include <memory>

#include "kernels/network/network.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file);
std::shared_ptr<const Network> load_network(const std::filesystem::path& file);

}  // namespace hayago
