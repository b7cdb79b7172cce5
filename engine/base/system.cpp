#include "engine/base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <new>
#include <system_error>
#include <thread>

#include "kernels/cuda/queues.hpp"

namespace hayago {
namespace {

namespace fs = std::filesystem;

bool poll_one(int descriptor, short events, int milliseconds) {
  pollfd request{descriptor, events, 0};
  return poll(&request, 1, milliseconds) > 0;
}

// Where there is no limit, a file is absent or holds "max" or -1.
void apply_group(const fs::path& folder, Allowance& allowance) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    std::uint64_t bytes = 0;
    if (std::ifstream(folder / name) >> bytes) allowance.bytes = std::min(allowance.bytes, bytes);
  }
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) {
    allowance.cores = static_cast<int>(std::min<double>(allowance.cores, std::ceil(quota / period)));
  }
}

int cores_by_affinity() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::thread::hardware_concurrency());
}

// NVML is loaded at run time, since many machines lack it. It stays loaded until the process ends.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto function =
      reinterpret_cast<int (*)(Arguments...)>(library != nullptr ? dlsym(library, name) : nullptr);
  return function != nullptr && function(arguments...) == 0;
}

bool lacks_memory(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

bool lacks_threads(const std::exception& error) {
  const auto* const system = dynamic_cast<const std::system_error*>(&error);
  return system != nullptr && system->code() == std::errc::resource_unavailable_try_again;
}

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {  // Some clients hand over non-blocking pipes.
      poll_one(descriptor, POLLOUT, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool await_input(int descriptor, int milliseconds) { return poll_one(descriptor, POLLIN, milliseconds); }

bool read_more(int descriptor, std::string& text) {
  std::array<char, 4096> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

// Errors and hang-ups are reported unasked.
bool has_lost_reader(int descriptor) { return poll_one(descriptor, 0, 0); }

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

int terminal_columns(int descriptor) {
  winsize window{};
  return ioctl(descriptor, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file that is opened takes the lowest free number. The stand-ins are read-only, so writing still fails.
  for (const int stream : {kStandardInput, kStandardOutput, kStandardError}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream)
      throw std::runtime_error("a standard stream is closed, and /dev/null cannot take its place");
  }
}

void exit_on_signals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { std::_Exit(EXIT_SUCCESS); });
}

void set_on_signals(std::atomic<bool>& flag) {
  static std::atomic<std::atomic<bool>*> target;
  target = &flag;
  struct sigaction action{};
  action.sa_handler = [](int) { *target = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);  // `timeout` sends it twice.
  action.sa_flags |= SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
}

void remove_on_signals(const fs::path& file) {
  static std::string name;
  name = file;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int received) {
      unlink(name.c_str());
      std::signal(received, SIG_DFL);
      std::raise(received);
    });
    if (before == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
  }
}

Allowance cgroup_allowance(const fs::path& memberships, const fs::path& mount) {
  Allowance allowance;
  // "4:cpu,cpuacct:/jobs/7", or in version 2 "0::/jobs/7".
  std::ifstream lines(memberships);
  for (std::string id, controllers, group;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    // A container may have its own group mounted at the top, with none of the folders below.
    fs::path folder = mount / controllers;
    apply_group(folder, allowance);
    for (const fs::path& name : fs::path(group).relative_path()) apply_group(folder /= name, allowance);
  }
  return allowance;
}

Allowance machine_allowance() {
  Allowance allowance = cgroup_allowance("/proc/self/cgroup", "/sys/fs/cgroup");
  allowance.cores = std::min(allowance.cores, cores_by_affinity());
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
  allowance.bytes = std::min(allowance.bytes, installed);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0)
      allowance.bytes = std::min<std::uint64_t>(allowance.bytes, limit.rlim_cur);
  }
  return allowance;
}

std::string with_home(std::string_view path) {
  const char* const home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/") ? home + std::string(path.substr(1)) : std::string(path);
}

std::filesystem::path user_config_file() {
  const char* const named = std::getenv("XDG_CONFIG_HOME");
  const std::filesystem::path folder = named != nullptr && *named == '/' ? named : with_home("~/.config");
  return folder.is_absolute() ? folder / "hayago/hayago.cfg" : "";
}

Pages::Pages(std::size_t bytes) : start_(nullptr, Unmap{bytes}) {
  void* start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  start_.reset(static_cast<std::byte*>(start));
}

// These two are advice, which an older system may refuse.
void Pages::prefer_huge_pages() const { madvise(data(), start_.get_deleter().bytes, MADV_HUGEPAGE); }

void Pages::populate() const {
#ifdef MADV_POPULATE_WRITE
  madvise(data(), start_.get_deleter().bytes, MADV_POPULATE_WRITE);
#endif
}

void Pages::Unmap::operator()(std::byte* start) const { munmap(start, bytes); }

std::uint64_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void request_gpu_queues(std::size_t memory_mib) {
  setenv(gpu::kQueuesVariable, std::to_string(gpu::queues_for(memory_mib)).c_str(), /*replace=*/0);
}

std::optional<double> card_joules(const std::string& pci_address) {
  if (pci_address.empty()) return std::nullopt;
  static const bool is_ready = call_nvml("nvmlInit_v2");
  void* device = nullptr;
  unsigned long long millijoules = 0;
  if (!is_ready || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device) ||
      !call_nvml("nvmlDeviceGetTotalEnergyConsumption", device, &millijoules)) {
    return std::nullopt;
  }
  return static_cast<double>(millijoules) / 1000;
}

bool is_shortage(const std::exception& error) { return lacks_memory(error) || lacks_threads(error); }

const char* describe_failure(const std::exception& error) {
  if (lacks_memory(error)) return "out of memory; lower --memory or --threads";
  if (lacks_threads(error))
    return "cannot start a thread or process; lower --threads, or a match's --concurrency";
  return error.what();
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm date{};
  localtime_r(&now, &date);
  return fmt::format("{}-{:02}-{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
}

}  // namespace hayago
