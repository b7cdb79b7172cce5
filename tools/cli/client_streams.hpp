// Standard input and output, for a command that a client program drives.
#pragma once

#include <cstdlib>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "gtp/streams.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {

// Make it before any thread starts.
class ClientStreams {
 public:
  explicit ClientStreams(const EngineOptions& options)
      : output(kStandardOutput, kStandardError, checked_log(options.client.log)) {
    request_gpu_queues(options.search.memory_mib);
    exit_on_signals();  // Nothing is left to save: replies and the log are written as they happen.
  }

  int exit_status() const { return output.has_reported_failure() ? EXIT_FAILURE : EXIT_SUCCESS; }

  gtp::Input input{kStandardInput};
  gtp::Output output;

 private:
  static std::string checked_log(const std::string& log) {
    protect_input("log", log, "/dev/stdin");
    // Each line starts with its time: "2026-12-31T10:00:00.000Z > name".
    const auto has_log_line = [](std::string_view text) {
      return text.find("Z > ") != text.npos || text.find("Z ! ") != text.npos;
    };
    if (!log.ends_with(".log")) FileKind{"a log", has_log_line}.require(log);
    return log;
  }
};

}  // namespace hayago
