// The command loop on a machine that fails.
#include "gtp/server.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <future>
#include <system_error>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/go/game.hpp"
#include "tests/support/simulated_device.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::gtp {
namespace {

using test::SimulatedDevice;

// A server on a thread of its own.
class Connection {
 public:
  explicit Connection(const EngineOptions& options) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    commands_ = Descriptor(ends[1]);
    server_ = std::async(std::launch::async, [this, options, source = Descriptor(ends[0])] {
      const Descriptor replies(open(folder_.write("replies", "").c_str(), O_WRONLY));
      const Descriptor messages(open(folder_.write("messages", "").c_str(), O_WRONLY));
      Input input(source.get());
      Output output(replies.get(), messages.get(), "");
      serve(options, input, output, device->loaded());
      return output.has_reported_failure();
    });
  }

  void send(std::string_view lines) const { REQUIRE(write_all(commands_.get(), lines)); }
  std::string replies() const { return test::file_contents(folder_.path() / "replies"); }
  std::string messages() const { return test::file_contents(folder_.path() / "messages"); }

  void await_message() const {
    while (messages().empty()) {
      REQUIRE(server_.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout);
    }
  }

  // Whether the exit status would be 1.
  bool finish() {
    commands_ = {};
    return server_.get();
  }

  const std::shared_ptr<SimulatedDevice> device = std::make_shared<SimulatedDevice>();

 private:
  test::TemporaryFolder folder_;
  std::future<bool> server_;
  Descriptor commands_;  // Closes first, which ends the server.
};

TEST_CASE("a failure with no fallback is one line, and the game stays") {
  Connection engine({.evaluator = {BackendChoice::kCuda}, .move = {.playouts = 1}});
  std::string cause = "the card fell off the bus";
  std::string command = "genmove w";
  SUBCASE("in a move") {}
  SUBCASE("in scoring") { command = "final_score"; }
  SUBCASE("in an analysis") { command = "lz-analyze"; }
  SUBCASE("without memory") {
    engine.device->throw_failure = [] { throw std::bad_alloc(); };
    cause = "out of memory; lower --memory or --threads";
  }
  SUBCASE("without threads") {
    engine.device->throw_failure = [] { throw std::system_error(EAGAIN, std::generic_category()); };
    cause = "cannot start a thread or process; lower --threads, or a match's --concurrency";
  }
  engine.device->fail(SimulatedDevice::Call::kWait, 0);
  engine.send("play b A1\n7 " + command + "\n");
  engine.await_message();
  engine.device->repair();
  engine.send("printsgf\n8 genmove w\n");
  CHECK(engine.finish());
  CHECK(engine.messages() == "hayago: " + cause + "\n");
  const std::string refusal = command == "lz-analyze" ? "=7" : "?7 " + cause;
  CHECK(engine.replies().starts_with("=\n\n" + refusal + "\n\n= (;"));
  CHECK(engine.replies().find(";B[as])\n\n=8 ") != std::string::npos);
}

TEST_CASE("a failure while pondering is one line, and only cuda counts it as a failure") {
  for (const BackendChoice backend : {BackendChoice::kAuto, BackendChoice::kCuda}) {
    Connection engine({.evaluator = {backend}, .move = {.playouts = 1, .ponder = true}});
    engine.device->fail(SimulatedDevice::Call::kSubmit, 20);
    engine.send("genmove b\n");
    engine.await_message();
    engine.send("8 undo\n");
    const bool may_fall_back = backend == BackendChoice::kAuto;
    CHECK(engine.finish() == !may_fall_back);
    CHECK(engine.messages() == (may_fall_back ? "hayago: using the CPU: the card fell off the bus\n"
                                              : "hayago: the card fell off the bus\n"));
    CHECK(engine.replies().ends_with("\n\n=8\n\n"));
  }
}

TEST_CASE("a full game refuses moves without a search, and a refused sequence changes nothing") {
  Connection engine({.move = {.playouts = 1}});
  engine.device->fail(SimulatedDevice::Call::kMakeBatch, 0);
  for (int move = 1; move < kMaxGameMoves; ++move) engine.send("play b pass\n");
  engine.send("gogui-play_sequence b A1 w A2\nplay w A1\ngenmove b\n");
  CHECK_FALSE(engine.finish());
  CHECK(engine.replies().ends_with(
      "=\n\n? a game has at most 100000 moves\n\n=\n\n? a game has at most 100000 moves\n\n"));
  CHECK(engine.messages() == "");
}

}  // namespace
}  // namespace hayago::gtp
