// hayago gtp: the engine on standard input and output.
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "gtp/server/server.hpp"
#include "tools/cli/machine.hpp"
#include "tools/cli/protect_inputs.hpp"
#include "tools/cli/subcommands.hpp"

namespace hayago {
namespace {

// Nothing is left to save: replies and the log are written as they happen.
void leave(int /*signal*/) { std::_Exit(EXIT_SUCCESS); }

}  // namespace

int run_gtp(const Arguments& arguments) {
  EngineOptions options = default_engine_options();
  CommandLine command_line("Usage: hayago [gtp] [OPTIONS]\nSpeaks GTP on standard input and output.");
  command_line.add_engine_options(options);
  if (!command_line.parse(arguments)) return EXIT_SUCCESS;
  Arguments inputs = command_line.config_files();
  inputs.insert(inputs.end(), {options.evaluator.weights, options.evaluator.network, "/dev/stdin"});
  if (!options.client.log.empty()) protect_inputs("log", options.client.log, inputs);

  request_gpu_queues(options.search.memory_mib);
  std::signal(SIGPIPE, SIG_IGN);  // The server notices a closed output, and a closed stderr does no harm.
  std::signal(SIGINT, leave);
  std::signal(SIGTERM, leave);
  gtp::Input input(STDIN_FILENO);
  gtp::Output output(STDOUT_FILENO, STDERR_FILENO, options.client.log);
  if (isatty(STDIN_FILENO) != 0)
    output.message("type GTP commands, such as 'genmove black', 'showboard' or 'list_commands'");
  gtp::serve(options, input, output);
  return output.has_reported_failure() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace hayago
