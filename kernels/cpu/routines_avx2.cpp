// The only file compiled for AVX2.
#include "kernels/cpu/instances.hpp"

namespace hayago::cpu {

const Routines& avx2_routines(int size) { return smallest_instance<8, 2, 3, 4>(size); }

}  // namespace hayago::cpu
