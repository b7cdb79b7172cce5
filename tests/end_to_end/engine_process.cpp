// Spawns the engine with pipes for its input and output, and a file for its messages.
#include "tests/end_to_end/engine_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>

namespace hayago::test {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds kPatience = 60s;

void require(bool condition, const std::string& fault) {
  if (!condition) throw std::runtime_error(fault);
}

}  // namespace

EngineProcess::EngineProcess(const std::string& arguments) {
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  require(pipe2(input.data(), O_CLOEXEC) == 0 && pipe2(output.data(), O_CLOEXEC) == 0, "no pipes");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);

  const std::string script = R"(cd "$0" && exec "$1" 2>stderr )" + arguments;
  const std::array<const char*, 6> words = {
      "sh", "-c", script.c_str(), folder_.path().c_str(), HAYAGO_EXECUTABLE, nullptr};
  const int error =
      posix_spawn(&child_, "/bin/sh", &actions, nullptr, const_cast<char**>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(input[0]);
  close(output[1]);
  input_ = input[1];
  output_ = output[0];
  require(error == 0, "cannot start the engine");
}

EngineProcess::~EngineProcess() {
  close_input();
  close_output();
  if (child_ < 0) return;
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

void EngineProcess::send(std::string_view text) const {
  require(write(input_, text.data(), text.size()) == std::ssize(text), "the engine takes no input");
}

bool EngineProcess::receive() {
  pollfd request{output_, POLLIN, 0};
  require(poll(&request, 1, kPatience.count()) > 0, "the engine is silent after: " + received_);
  std::array<char, 4096> buffer;
  const ssize_t count = read(output_, buffer.data(), buffer.size());
  if (count > 0) received_.append(buffer.data(), count);
  return count > 0;
}

std::string EngineProcess::read_until(std::string_view delimiter) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (received_.find(delimiter) == std::string::npos) {
    require(receive(), "the output ended early: " + received_ + errors());
    require(std::chrono::steady_clock::now() < deadline, "the reply does not end");
  }
  std::string text = received_.substr(0, received_.find(delimiter));
  received_.erase(0, text.size() + delimiter.size());
  return text;
}

std::string EngineProcess::ask(const std::string& command) {
  send(command + "\n");
  return read_until("\n\n");
}

std::string EngineProcess::read_to_end() {
  while (receive()) continue;
  return std::exchange(received_, {});
}

std::string EngineProcess::errors() const { return file_contents(folder_.path() / "stderr"); }

void EngineProcess::close_input() { close(std::exchange(input_, -1)); }
void EngineProcess::close_output() { close(std::exchange(output_, -1)); }
void EngineProcess::signal(int number) const { kill(child_, number); }

int EngineProcess::wait() {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  int status = 0;
  while (waitpid(child_, &status, WNOHANG) == 0) {
    require(std::chrono::steady_clock::now() < deadline, "the engine does not exit");
    std::this_thread::sleep_for(2ms);
  }
  child_ = -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace hayago::test
