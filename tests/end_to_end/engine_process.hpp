// The real executable as a child process, with nothing between a test and its bytes.
#pragma once

#include <string>
#include <string_view>

#include "engine/base/process.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::test {

// A small, repeatable search on any machine.
inline const std::string kQuickFlags = "--backend cpu --threads 1 --seed 1 --playouts 200 ";

// Every wait throws std::runtime_error after a minute, so that a hang fails the test.
class EngineProcess {
 public:
  // The shell reads the arguments. The engine's working folder is `folder()`.
  explicit EngineProcess(const std::string& arguments);

  const TemporaryFolder& folder() const { return folder_; }

  void send(std::string_view text) { process_.send(text); }
  // Takes the output up to the delimiter, and drops that. Throws if the output ends first.
  std::string read_until(std::string_view delimiter);
  // The reply, with its status and without its empty line.
  std::string ask(const std::string& command);
  std::string read_to_end();
  std::string errors() const;  // All of stderr so far.

  void close_input() { process_.close_input(); }
  void close_output() { process_.close_output(); }
  void signal(int number) const { process_.signal(number); }
  // The exit status, or minus the signal that killed it.
  int wait();

 private:
  // Takes in output until the delimiter, if one is given, has come. False if the output ends first.
  bool receive(std::string_view delimiter = {});

  TemporaryFolder folder_;
  ChildProcess process_;
  std::string received_;
};

}  // namespace hayago::test
