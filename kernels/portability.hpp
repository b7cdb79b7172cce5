// Marks for code that is compiled for the host and for the device.
#pragma once

// Inlining is forced on the host too: the playout is compiled once for each instruction set, and a shared
// out-of-line copy could hand AVX2 code to a processor without it.
#ifdef __CUDACC__
#define HAYAGO_INLINE __host__ __device__ __forceinline__
#else
#define HAYAGO_INLINE [[gnu::always_inline]] inline
#endif
