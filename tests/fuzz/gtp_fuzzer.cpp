// Any bytes are a GTP session, in which every command gets one well-formed reply.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "engine/base/system.hpp"
#include "gtp/arguments.hpp"
#include "gtp/server.hpp"
#include "kernels/backends.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::fuzz {
namespace {

constexpr int kPlayouts = 4;
constexpr std::array<std::string_view, 5> kCostlyOptions = {"playouts", "leaf-playouts", "seconds", "threads",
                                                            "memory"};

// One light playout a leaf, whatever is asked for: judging dead stones would take most of the time.
class HastyBatch final : public Batch {
 public:
  explicit HastyBatch(std::unique_ptr<Batch> batch) : batch_(std::move(batch)) {}

  std::span<Leaf> leaves() override { return batch_->leaves(); }
  void submit(const PlayoutJob& job, int leaf_count) override {
    PlayoutJob hasty = job;
    hasty.kind = PlayoutKind::kLight;
    for (Leaf& leaf : leaves().first(leaf_count)) leaf.playouts = 1;
    batch_->submit(hasty, leaf_count);
  }
  bool is_done() override { return batch_->is_done(); }
  void wait() override { batch_->wait(); }
  LeafResult result(int leaf) const override { return batch_->result(leaf); }

 private:
  std::unique_ptr<Batch> batch_;
};

class HastyBackend final : public Backend {
 public:
  const BackendInfo& info() const override { return cpu_->info(); }
  std::unique_ptr<Batch> make_batch(int max_leaves) override {
    return std::make_unique<HastyBatch>(cpu_->make_batch(max_leaves));
  }
  std::unique_ptr<NetworkBatch> make_network_batch(int max_positions) override {
    return cpu_->make_network_batch(max_positions);
  }

 private:
  std::shared_ptr<Backend> cpu_ = make_cpu_backend(*embedded_weights());
};

struct Script {
  std::string text;
  int commands = 0;
};

bool lengthens_searches(const gtp::Request& request) {
  return request.name == "hayago-param" && request.arguments.size() > 1 &&
         std::ranges::count(kCostlyOptions, request.arguments.front()) > 0;
}

Script make_harmless(std::string bytes) {
  // With no slash, every file that a command can name lies in the working folder.
  std::ranges::replace(bytes, '/', '_');
  Script script{"boardsize 5\n", 1};
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    std::string as_read = line;
    std::erase(as_read, '\r');
    const std::optional<gtp::Request> request = gtp::parse_request(as_read);
    if (request && lengthens_searches(*request)) continue;
    script.text += line + '\n';
    if (request) ++script.commands;
    if (request && request->name == "quit") break;
  }
  return script;
}

std::string replies_to(const std::string& commands) {
  static const LoadedBackend backend{std::make_shared<HastyBackend>(), embedded_weights()};
  EngineOptions options = EngineOptions::for_machine(/*cores=*/1, /*memory_mib=*/0);
  options.evaluator.backend = BackendChoice::kCpu;
  options.seed = 1;
  options.move.playouts = kPlayouts;

  const test::TemporaryFolder streams;
  const Descriptor in(open(streams.write("in", commands).c_str(), O_RDONLY));
  const Descriptor out(open(streams.write("out", "").c_str(), O_WRONLY));
  const Descriptor messages(open(streams.write("messages", "").c_str(), O_WRONLY));
  gtp::Input input(in.get());
  gtp::Output output(out.get(), messages.get(), "");

  const test::TemporaryFolder working_folder;
  const std::filesystem::path home = std::filesystem::current_path();
  std::filesystem::current_path(working_folder.path());
  gtp::serve(options, input, output, backend);
  std::filesystem::current_path(home);
  return test::file_contents(streams.path() / "out");
}

void run(const Script& script) {
  const std::string replies = replies_to(script.text);
  int count = 0;
  for (std::size_t start = 0; start < replies.size(); ++count) {
    require(replies[start] == '=' || replies[start] == '?', "a reply starts with its status");
    const std::size_t end = replies.find("\n\n", start);
    require(end != std::string::npos, "a reply ends in an empty line");
    start = end + 2;
  }
  require(count == script.commands, "each command gets one reply");
}

}  // namespace
}  // namespace hayago::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hayago::fuzz;
  run(make_harmless(std::string(as_text(data, size))));
  return 0;
}
