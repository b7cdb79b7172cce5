// Hopper's copy engine, which fills shared memory while the threads go on.
#pragma once

#include <cstdint>

namespace hayago::gpu {

__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

// The copy engine and the warpgroups' products see a thread's stores to shared memory only after this.
__device__ __forceinline__ void publish_stores() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// A place in shared memory that is filled again and again. One thread prepares it and starts the copies.
template <class Load>
struct alignas(128) CopySlot {
  __device__ void prepare() {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(&barrier)) : "memory");
    publish_stores();
  }

  // No thread may still need the last load.
  __device__ void fetch(const Load* source) {
    expect_load();
    fetch_part(load, source);
  }

  // The same, for a load whose parts come from different places.
  __device__ void expect_load() {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&barrier)),
                 "n"(sizeof(Load))
                 : "memory");
  }
  template <class Part>
  __device__ void fetch_part(Part& part, const Part* source) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %3, [%2];" ::"r"(
            shared_address(&part)),
        "l"(__cvta_generic_to_global(source)), "r"(shared_address(&barrier)), "n"(sizeof(Part))
        : "memory");
  }

  // The slot's copies are numbered from 0.
  __device__ const Load& await(int copy) const {
    for (std::uint32_t is_there = 0; is_there == 0;) {
      asm volatile(
          "{ .reg .pred done;\n"
          "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;\n"
          "selp.u32 %0, 1, 0, done; }"
          : "=r"(is_there)
          : "r"(shared_address(&barrier)), "r"(copy % 2)
          : "memory");
    }
    return load;
  }

  Load load;
  std::uint64_t barrier;
};

}  // namespace hayago::gpu
