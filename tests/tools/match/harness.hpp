// Runs the real executable on a scratch folder.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/base/process.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/match/record.hpp"

namespace hayago::match {

// Hayago with a network that takes no time to load. Boards below 9x9 do not use it.
inline const std::string kLightHayago =
    " --backend cpu --network '" HAYAGO_TEST_SOURCES "/../../kernels/network/tiny.network' ";

struct Outcome {
  int status = 0;
  std::string output;  // Standard output and error.

  bool says(std::string_view text) const { return output.find(text) != std::string::npos; }
};

// A shell command that runs while the test goes on.
class Job {
 public:
  explicit Job(const std::string& command) : process_("exec 2>&1; " + command) {}

  void signal(int number) const { process_.signal(number); }
  Outcome wait();

 private:
  ChildProcess process_;
};

class Harness {
 public:
  // The shell command for `hayago match FLAGS`, in the scratch folder. Results go to `match` in it.
  std::string command(const std::string& flags) const;
  Outcome run(const std::string& flags) const { return Job(command(flags)).wait(); }
  // Requires success, and returns the games by number.
  std::vector<GameRecord> play(const std::string& flags) const;
  std::vector<GameRecord> games(const std::string& out = "match") const;

  std::string read(const std::string& file) const { return test::file_contents(folder.path() / file); }
  // The processes that a scripted engine has started, itself included.
  std::vector<int> processes_of(const std::string& engine) const;

  test::TemporaryFolder folder;
};

// The flag for scripted_engine.sh, with the log NAME.log.
std::string scripted(const std::string& name, const std::string& actions = "");

// As in a folder from before the field.
void remove_field(const Harness& harness, const std::string& name, char last_letter);

int occurrences(std::string_view text, std::string_view part);
bool has_ended(int process);
// Fails the test if the condition does not come true within a minute.
void await(const std::function<bool()>& condition);

}  // namespace hayago::match
