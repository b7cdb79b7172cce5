// The instances for AVX2, which this file is compiled for.
#include "kernels/cpu/play_leaf.hpp"

namespace hayago::cpu {

const Routines& avx2_routines(BoardSize size) { return smallest_instance<8, 2, 3, 4>(size); }

}  // namespace hayago::cpu
