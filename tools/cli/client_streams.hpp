// Standard input and output, for a command that a client program drives.
#pragma once

#include <cstdlib>

#include "engine/base/system.hpp"
#include "gtp/input.hpp"
#include "gtp/output.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {

// Make it before any thread starts.
class ClientStreams {
 public:
  ClientStreams(const CommandLine& command_line, const EngineOptions& options)
      : output(kStandardOutput, kStandardError, checked_log(command_line, options)) {
    request_gpu_queues(options.search.memory_mib);
    exit_on_signals();  // Nothing is left to save: replies and the log are written as they happen.
  }

  int exit_status() const { return output.has_reported_failure() ? EXIT_FAILURE : EXIT_SUCCESS; }

  gtp::Input input{kStandardInput};
  gtp::Output output;

 private:
  static std::string checked_log(const CommandLine& command_line, const EngineOptions& options) {
    Arguments inputs = command_line.config_files();
    inputs.insert(inputs.end(), {options.evaluator.weights, options.evaluator.network, "/dev/stdin"});
    if (!options.client.log.empty()) protect_inputs("log", options.client.log, inputs);
    return options.client.log;
  }
};

}  // namespace hayago
