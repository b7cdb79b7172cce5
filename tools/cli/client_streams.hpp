// Standard input and output, for a command that a client program drives.
#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "gtp/input.hpp"
#include "gtp/output.hpp"
#include "tools/cli/machine.hpp"
#include "tools/cli/protect_inputs.hpp"

namespace hayago {

// Make it before any thread starts.
class ClientStreams {
 public:
  ClientStreams(const CommandLine& command_line, const EngineOptions& options)
      : output(STDOUT_FILENO, STDERR_FILENO, checked_log(command_line, options)) {
    request_gpu_queues(options.search.memory_mib);
    std::signal(SIGPIPE, SIG_IGN);  // A server notices a closed output, and a closed stderr does no harm.
    std::signal(SIGINT, leave);
    std::signal(SIGTERM, leave);
  }

  int exit_status() const { return output.has_reported_failure() ? EXIT_FAILURE : EXIT_SUCCESS; }

  gtp::Input input{STDIN_FILENO};
  gtp::Output output;

 private:
  // Nothing is left to save: replies and the log are written as they happen.
  static void leave(int /*signal*/) { std::_Exit(EXIT_SUCCESS); }

  static std::string checked_log(const CommandLine& command_line, const EngineOptions& options) {
    Arguments inputs = command_line.config_files();
    inputs.insert(inputs.end(), {options.evaluator.weights, options.evaluator.network, "/dev/stdin"});
    if (!options.client.log.empty()) protect_inputs("log", options.client.log, inputs);
    return options.client.log;
  }
};

}  // namespace hayago
