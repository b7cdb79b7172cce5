// Lines in and replies out.
#include <doctest/doctest.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "gtp/arguments.hpp"
#include "gtp/streams.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::gtp {
namespace {

struct Pipe {
  Pipe() { REQUIRE(pipe(ends.data()) == 0); }
  ~Pipe() {
    close_reader();
    close_writer();
  }
  void send(std::string_view text) const {
    REQUIRE(write(ends[1], text.data(), text.size()) == std::ssize(text));
  }
  void close_reader() { close(std::exchange(ends[0], -1)); }
  void close_writer() { close(std::exchange(ends[1], -1)); }

  std::array<int, 2> ends{};
};

TEST_CASE("a request is an id, a name and arguments, less comments and control characters") {
  const auto request = parse_request("\xEF\xBB\xBF 12\tplay  B\x01 d4 # good move");
  REQUIRE(request);
  CHECK(request->id == "12");
  CHECK(request->name == "play");
  CHECK(request->arguments == std::vector<std::string>{"B", "d4"});

  CHECK(parse_request("name")->id.empty());
  CHECK(parse_request("7")->name.empty());
  CHECK(parse_request("7up")->name == "7up");
  for (const char* blank : {"", " \t", "# name", "  #"}) CHECK_FALSE(parse_request(blank));
}

TEST_CASE("a reply has no trailing space and one empty line, at its end") {
  CHECK(success_reply("", "") == "=\n\n");
  CHECK(success_reply("3", "D4") == "=3 D4\n\n");
  CHECK(failure_reply("3", "illegal move") == "?3 illegal move\n\n");
  CHECK(success_reply("", "a \n\n \nb\r\n") == "= a\nb\n\n");
  CHECK(success_reply("", "\n1 2\n3 4") == "= 1 2\n3 4\n\n");
}

TEST_CASE("input waits for whole lines, and sees those that it has already read") {
  Pipe pipe;
  Input input(pipe.ends[0]);
  pipe.send("na");
  CHECK_FALSE(input.is_waiting());
  pipe.send("me\r\n\r\nquit");
  CHECK(input.next()->text == "name");
  CHECK(input.is_waiting());
  CHECK(input.next()->text.empty());
  CHECK_FALSE(input.is_waiting());
  pipe.close_writer();
  CHECK(input.next()->text == "quit");
  CHECK(input.is_waiting());
  CHECK_FALSE(input.next());
}

TEST_CASE("an interrupt holds for the commands before it and no others") {
  Pipe pipe;
  Input input(pipe.ends[0]);
  pipe.send("genmove b\n# another comment\n");
  input.next();
  CHECK_FALSE(input.is_interrupted());
  pipe.send("# interrupt\r\ngenmove w\n");
  CHECK(input.is_interrupted());
  while (input.next()->text != "genmove w") continue;
  pipe.close_writer();
  CHECK_FALSE(input.is_interrupted());
}

TEST_CASE("output notices that its reader has gone before it next writes") {
  Pipe pipe;
  Output output(pipe.ends[1], pipe.ends[1], "");
  CHECK_FALSE(output.is_closed());
  pipe.close_reader();
  CHECK(output.is_closed());
}

TEST_CASE("the log is appended to, and marks who wrote each line") {
  const test::TemporaryFolder folder;
  const auto file = folder.write("gtp.log", "earlier\n");
  const Pipe pipe;
  Output output(pipe.ends[1], pipe.ends[1], file);
  output.log_received("name");
  output.send("= Hayago\n\n");
  output.message("no card");

  const std::string log = test::file_contents(file);
  CHECK(log.starts_with("earlier\n"));
  for (const char* line : {"Z > name\n", "Z < = Hayago\n", "Z ! no card\n"})
    CHECK(log.find(line) != log.npos);
  CHECK_THROWS_AS(Output(1, 2, folder.path() / "missing" / "gtp.log"), std::runtime_error);
}

}  // namespace
}  // namespace hayago::gtp
