// An outside network on the CPU. A batch runs on the thread that waits for it.
#pragma once

#include <memory>

#include "kernels/cpu/filter.hpp"
#include "kernels/outside/batch.hpp"

namespace hayago::cpu {

// A network's weights as one instruction set multiplies them, for any number of batches to share.
struct PackedProgram;

std::shared_ptr<const PackedProgram> pack_program(std::shared_ptr<const outside::Program> program,
                                                  const NetworkLoops* loops);

std::unique_ptr<outside::Batch> make_outside_batch(std::shared_ptr<const PackedProgram> packed,
                                                   int max_positions);

}  // namespace hayago::cpu
