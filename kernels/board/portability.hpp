// Marks for code that is compiled for the host and for the device.
#pragma once

// Inlining is forced on the host too: the playout is compiled once for each instruction set, and a shared
// out-of-line copy could hand AVX2 code to a processor without it.
#ifdef __CUDACC__
#define HAYAGO_INLINE __host__ __device__ __forceinline__
#else
#define HAYAGO_INLINE [[gnu::always_inline]] inline
#endif

// Templates over a warp's row type. Each instruction set has its own row type, so their copies never mix.
#ifdef __CUDACC__
#define HAYAGO_WARP __device__ __forceinline__
#else
#define HAYAGO_WARP inline
#endif

// Inlines every call in a host function. With sanitizer checks added, GCC takes too long over the result.
#if defined(__SANITIZE_ADDRESS__) || defined(HAYAGO_SPARE_INLINING)
#define HAYAGO_FLATTEN
#else
#define HAYAGO_FLATTEN [[gnu::flatten]]
#endif

namespace hayago {

// Makes the compiler jump over a short block that is seldom needed, instead of running it under a predicate.
HAYAGO_INLINE void keep_branch() { asm volatile(""); }

}  // namespace hayago

namespace hayago::gpu {

// The kernels share it with the host code that lays out their data.
inline constexpr int kWarpSize = 32;

}  // namespace hayago::gpu
