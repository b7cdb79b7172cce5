// This process in its machine: its streams, its signals, and the cores and memory that it may use.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hayago {

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  bool is_open() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

// False, with the cause in errno, if a write fails.
bool write_all(int descriptor, std::string_view text);
// Waits until a read would not block. A negative time sets no limit.
bool await_input(int descriptor, int milliseconds);
// Appends what one read gives. False at the end of the input.
bool read_more(int descriptor, std::string& text);
// Whether nobody reads an output any more.
bool has_lost_reader(int descriptor);
bool is_terminal(int descriptor);
int terminal_columns(int descriptor);  // 0 if unknown.

// Call first. A closed pipe or a file size limit then fails the write, and no longer ends the process, and no
// file can take the place of a closed standard stream.
void prepare_process();
// These say what SIGINT and SIGTERM do from now on: end the process with status 0; or set the flag, with a
// second Ctrl-C ending it; or remove the file, as SIGHUP then does too, and end it.
void exit_on_signals();
void set_on_signals(std::atomic<bool>& flag);
void remove_on_signals(const std::filesystem::path& file);

// In a container or a batch job these are less than the machine has.
struct Allowance {
  int cores = std::numeric_limits<int>::max();
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
};

// The least that the hardware, the CPU affinity, the control groups and `ulimit` allow.
Allowance machine_allowance();

// The tightest limits of the control groups that a file like /proc/self/cgroup lists, and of their ancestors.
// Reads both versions. A part of a core counts as one.
Allowance cgroup_allowance(const std::filesystem::path& memberships, const std::filesystem::path& mount);

// A path that starts with "~/" starts from the home folder. No shell does this for a GUI or a config file.
std::string with_home(std::string_view path);
// Where a user keeps the options for every run, by the XDG convention. Empty if there is no home.
std::filesystem::path user_config_file();

// Zeroed memory, straight from the system. It takes up room only once it is used.
class Pages {
 public:
  // Throws std::bad_alloc.
  explicit Pages(std::size_t bytes);

  std::byte* data() const { return start_.get(); }
  // Where the system has them. They take fewer faults, and scattered accesses are quicker.
  void prefer_huge_pages() const;
  // Takes up all of the room now.
  void populate() const;

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* start) const;
  };

  std::unique_ptr<std::byte, Unmap> start_;
};

// These start to bring memory into the processor's cache.
template <bool kToWrite = false>
void prefetch_lines(const auto*... places) {
  (__builtin_prefetch(places, kToWrite ? 1 : 0), ...);
  asm volatile("");  // GCC drops the call of a function that only prefetches.
}
template <bool kToWrite = false>
void prefetch_bytes(const void* start, std::size_t bytes) {
  constexpr std::size_t kLineBytes = 64;
  for (std::size_t byte = 0; byte < bytes; byte += kLineBytes)
    prefetch_lines<kToWrite>(static_cast<const std::byte*>(start) + byte);
}

// What this process has allocated and not freed, apart from Pages.
std::uint64_t heap_bytes();

// Asks the driver for the queues that suit this much memory, unless the user has set their number. It changes
// the environment, so call it before any thread starts.
void request_gpu_queues(std::size_t memory_mib);

// A card's energy since its driver was loaded. None if there is no such card, no NVML or no counter.
std::optional<double> card_joules(const std::string& pci_address);

// Whether the machine has run out of memory or of threads.
bool is_shortage(const std::exception& error);

// The error's own message, except for a shortage, where that would name no cause. Allocates nothing.
const char* describe_failure(const std::exception& error);

// The local date: "2026-12-30".
std::string today();

}  // namespace hayago
