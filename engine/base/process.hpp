// A child process with pipes, which cannot outlive this one.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/system.hpp"

namespace hayago {

// Runs in a process group of its own, so Ctrl-C does not reach it. The group is killed on destruction, and
// also when this process dies in any way.
class ChildProcess {
 public:
  // Runs the command with /bin/sh. Throws std::system_error if the system is out of processes or files.
  explicit ChildProcess(const std::string& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Queues text for the child's standard input. Never blocks.
  void send(std::string_view text);

  // Waits at most `limit` for output, and appends it. Returns false once the child has closed its output.
  bool receive(std::string& output, std::chrono::milliseconds limit);

  void close_input() { input_ = {}; }  // Drops whatever is still queued.
  void close_output() { output_ = {}; }
  void signal(int number) const;

  // Waits at most `limit` for the child to end. Returns its exit status, or minus the signal that killed it.
  std::optional<int> wait(std::chrono::milliseconds limit);

  // Closes the child's input and gives it `grace` to exit. Says how it ended, with its last words on stderr.
  std::string finish(std::chrono::milliseconds grace);

 private:
  void flush_input();
  void drain_errors();
  void kill_group();

  pid_t guard_ = -1;  // Leads the group, and kills it when `lifeline_` closes.
  pid_t child_ = -1;
  std::optional<int> status_;
  Descriptor lifeline_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string unsent_;
  std::string error_tail_;
};

}  // namespace hayago
