// Starts the engine in a scratch folder, with a file there for its messages.
#include "tests/end_to_end/engine_process.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

namespace hayago::test {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds kPatience = 60s;

}  // namespace

EngineProcess::EngineProcess(const std::string& arguments)
    : process_("cd '" + folder_.path().string() + "' && exec '" HAYAGO_EXECUTABLE "' 2>stderr " + arguments) {
}

bool EngineProcess::receive(std::string_view delimiter) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (delimiter.empty() || received_.find(delimiter) == std::string::npos) {
    if (!process_.receive(received_, 1s)) return false;
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("no end to: " + received_);
  }
  return true;
}

std::string EngineProcess::read_until(std::string_view delimiter) {
  if (!receive(delimiter)) throw std::runtime_error("the output ended early: " + received_ + errors());
  std::string text = received_.substr(0, received_.find(delimiter));
  received_.erase(0, text.size() + delimiter.size());
  return text;
}

std::string EngineProcess::ask(const std::string& command) {
  send(command + "\n");
  return read_until("\n\n");
}

std::string EngineProcess::read_to_end() {
  receive();
  return std::exchange(received_, {});
}

std::string EngineProcess::errors() const { return file_contents(folder_.path() / "stderr"); }

int EngineProcess::wait() {
  const std::optional<int> status = process_.wait(kPatience);
  if (!status) throw std::runtime_error("the engine does not exit");
  return *status;
}

}  // namespace hayago::test
