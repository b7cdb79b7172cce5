#include "engine/base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace hayago {
namespace {

constexpr std::size_t kErrorTailSize = 1024;
constexpr std::chrono::milliseconds kExitPollInterval{2};

// Unlike PR_SET_PDEATHSIG, this reaches the engine behind a wrapper script, and survives the spawning thread.
constexpr const char* kGuardScript = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

struct Pipe {
  Descriptor read;
  Descriptor write;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start an engine");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor nonblocking(Descriptor descriptor) {
  fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
  return descriptor;
}

// `streams` become standard input, output and error; -1 is /dev/null. Group 0 starts a new group.
pid_t spawn_shell(std::string script, const std::array<int, 3>& streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    if (streams[stream] < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
  }
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);

  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), script.data(), nullptr};
  pid_t process = -1;
  const int error = posix_spawn(&process, shell.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start an engine");
  return process;
}

// Appends what is ready, and closes the source at its end.
void read_some(Descriptor& source, std::string& text) {
  if (source.is_open() && !read_more(source.get(), text)) source = {};
}

void reap(pid_t& process) {
  while (process > 0 && waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
  }
  process = -1;
}

std::string last_line(std::string text) {
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

std::string describe_ending(std::optional<int> status) {
  if (!status) return "closed its output";
  return *status < 0 ? "was killed by signal " + std::to_string(-*status)
                     : "exited with status " + std::to_string(*status);
}

}  // namespace

ChildProcess::ChildProcess(const std::string& command) {
  std::signal(SIGPIPE, SIG_IGN);  // Writing to a dead engine must fail, not kill the writer.
  Pipe lifeline = make_pipe();
  Pipe input = make_pipe();
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  guard_ = spawn_shell(kGuardScript, {lifeline.read.get(), -1, -1}, 0);
  try {
    child_ = spawn_shell(command, {input.read.get(), output.write.get(), errors.write.get()}, guard_);
  } catch (...) {
    kill_group();
    throw;
  }
  lifeline_ = std::move(lifeline.write);
  input_ = nonblocking(std::move(input.write));
  output_ = nonblocking(std::move(output.read));
  errors_ = nonblocking(std::move(errors.read));
}

ChildProcess::~ChildProcess() { kill_group(); }

void ChildProcess::send(std::string_view text) {
  unsent_ += text;
  flush_input();
}

bool ChildProcess::receive(std::string& output, std::chrono::milliseconds limit) {
  // poll skips closed descriptors, whose number is -1.
  std::array<pollfd, 3> watched = {{{output_.get(), POLLIN, 0},
                                    {errors_.get(), POLLIN, 0},
                                    {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
  if (output_.is_open() && poll(watched.data(), watched.size(), static_cast<int>(limit.count())) > 0) {
    flush_input();
    drain_errors();
    read_some(output_, output);
  }
  return output_.is_open();
}

void ChildProcess::signal(int number) const {
  if (child_ > 0) kill(child_, number);
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (child_ > 0 && std::chrono::steady_clock::now() < deadline) {
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) == child_) {
      child_ = -1;
      status_ = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
    } else {
      std::this_thread::sleep_for(kExitPollInterval);
    }
    drain_errors();
  }
  return status_;
}

std::string ChildProcess::finish(std::chrono::milliseconds grace) {
  close_input();
  const std::string ending = describe_ending(wait(grace));
  kill_group();
  const std::string last_words = last_line(error_tail_);
  return last_words.empty() ? ending : ending + " (" + last_words + ")";
}

void ChildProcess::flush_input() {
  if (unsent_.empty()) return;
  const ssize_t count = write(input_.get(), unsent_.data(), unsent_.size());
  if (count >= 0) {
    unsent_.erase(0, count);
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();  // The child is gone, which its output will show.
  }
}

void ChildProcess::drain_errors() {
  read_some(errors_, error_tail_);
  if (error_tail_.size() > kErrorTailSize) error_tail_.erase(0, error_tail_.size() - kErrorTailSize);
}

void ChildProcess::kill_group() {
  if (guard_ > 0) kill(-guard_, SIGKILL);  // The guard is not yet reaped, so the number is still ours.
  signal(SIGKILL);                         // In case the child has left the group.
  reap(child_);
  reap(guard_);
}

}  // namespace hayago
