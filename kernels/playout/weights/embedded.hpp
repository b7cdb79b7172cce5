// The default files of weights, as the build put them into the executable.
#pragma once

#include <string_view>

namespace hayago {

std::string_view embedded_weights_file();
std::string_view embedded_network_file();

}  // namespace hayago
