#include "tests/tools/match/harness.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>
#include <thread>

#include "tools/match/store.hpp"

namespace hayago::match {
namespace {

using namespace std::chrono_literals;

}  // namespace

Outcome Job::wait() {
  std::string output;
  while (process_.receive(output, 1s)) continue;
  const std::optional<int> status = process_.wait(1min);
  REQUIRE_MESSAGE(status.has_value(), "the job does not exit");
  return {*status, output};
}

std::string Harness::command(const std::string& flags) const {
  return "cd '" + folder.path().string() + "' && exec '" HAYAGO_EXECUTABLE "' match " + flags;
}

std::vector<GameRecord> Harness::play(const std::string& flags) const {
  const Outcome outcome = run(flags);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.output);
  return games();
}

std::vector<GameRecord> Harness::games(const std::string& out) const {
  std::vector<GameRecord> records =
      read_records(folder.path() / out, read_match(folder.path() / out).settings);
  std::ranges::sort(records, {}, &GameRecord::number);
  return records;
}

std::vector<int> Harness::processes_of(const std::string& engine) const {
  std::vector<int> processes;
  std::istringstream words(read(engine + ".log"));
  for (std::string word; words >> word;) {
    if (word == "started") words >> processes.emplace_back();
  }
  return processes;
}

std::string scripted(const std::string& name, const std::string& actions) {
  return " --external \"" + name + "='" HAYAGO_TEST_SOURCES "/scripted_engine.sh' " + name + ".log " +
         actions + "\" ";
}

void remove_field(const Harness& harness, const std::string& name, char last_letter) {
  std::string settings = harness.read("match/match.json");
  const std::size_t field = settings.find('"' + name + '"');
  REQUIRE(field != std::string::npos);
  const std::size_t comma = settings.rfind(',', field);
  const std::size_t end = settings.find(last_letter, field) + (last_letter == ',' ? 0 : 1);
  harness.folder.write("match/match.json", settings.erase(comma, end - comma));
}

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

bool has_ended(int process) {
  const std::string status = test::file_contents("/proc/" + std::to_string(process) + "/stat");
  return status.empty() || status.find(") Z ") != std::string::npos;
}

void await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("waited in vain");
    std::this_thread::sleep_for(2ms);
  }
}

}  // namespace hayago::match
