// hayago gtp: the engine on standard input and output.
#include "tools/subcommands.hpp"

namespace hayago {

int run_gtp(const Arguments& arguments) {
  EngineOptions options = default_engine_options();
  CommandLine command_line("Usage: hayago [gtp] [OPTIONS]");
  command_line.add_engine_options(options);
  if (!command_line.parse(arguments)) return 0;
  throw std::runtime_error("this build has no GTP server");
}

}  // namespace hayago
