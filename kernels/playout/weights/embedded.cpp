#include "kernels/playout/weights/weights.hpp"

// The assembler includes megabytes in no time, where a compiler takes seconds over them as an initialiser.
#define HAYAGO_EMBED(name, path)                                                                   \
  asm(".pushsection .rodata\n" #name "_begin: .incbin \"" path "\"\n" #name "_end:\n.popsection"); \
  extern "C" const char name##_begin[], name##_end[]

HAYAGO_EMBED(hayago_weights, HAYAGO_WEIGHTS_PATH);
HAYAGO_EMBED(hayago_network, HAYAGO_NETWORK_PATH);

namespace hayago {

std::string_view embedded_weights_file() { return {hayago_weights_begin, hayago_weights_end}; }
std::string_view embedded_network_file() { return {hayago_network_begin, hayago_network_end}; }

}  // namespace hayago
