// The width of a warp, which the kernels and the host code that lays out their data share.
#pragma once

namespace hayago::gpu {

inline constexpr int kWarpSize = 32;

}  // namespace hayago::gpu
