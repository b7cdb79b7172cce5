// One number that changes whenever the search or the playouts behave differently.
#pragma once

#include <cstdint>

namespace hayago::bench {

// From searches on one CPU thread with fixed seeds, with and without the network. The network's sums depend
// on the processor's vector width, so the number holds for x86-64 with AVX2.
std::uint32_t signature();

}  // namespace hayago::bench
