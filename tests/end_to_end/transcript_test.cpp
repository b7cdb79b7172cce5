// Plays the files in transcripts/ to the executable, each in one burst, as a pipelining client would.
//
// A line that starts with "> " is sent. The lines after it are the reply, or after "~ " a regular expression
// for the whole reply. Lines that start with '#', and empty ones, are for the reader.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <vector>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

struct Exchange {
  int line = 0;
  std::string command;
  std::string reply;  // Empty if none is due.
};

std::vector<Exchange> read_transcript(const std::filesystem::path& file) {
  std::vector<Exchange> exchanges;
  std::ifstream in(file);
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    if (line.starts_with('>')) {
      exchanges.push_back({number, line.substr(std::min<std::size_t>(2, line.size()))});
    } else if (!line.empty() && !line.starts_with('#')) {
      REQUIRE_FALSE(exchanges.empty());
      exchanges.back().reply += (exchanges.back().reply.empty() ? "" : "\n") + line;
    }
  }
  return exchanges;
}

void check_transcript(const std::filesystem::path& file, const std::string& line_end) {
  const std::vector<Exchange> exchanges = read_transcript(file);
  REQUIRE_FALSE(exchanges.empty());
  EngineProcess engine(kQuickFlags);
  for (const Exchange& exchange : exchanges) engine.send(exchange.command + line_end);
  engine.close_input();

  for (const Exchange& exchange : exchanges) {
    if (exchange.reply.empty()) continue;
    const std::string reply = engine.read_until("\n\n");
    const bool is_pattern = exchange.reply.starts_with("~ ");
    const bool matches =
        is_pattern ? std::regex_match(reply, std::regex(exchange.reply.substr(2))) : reply == exchange.reply;
    CHECK_MESSAGE(matches, file.filename().string(), ":", exchange.line, ": ", exchange.command,
                  "\nexpected: ", exchange.reply, "\nreceived: ", reply);
  }
  CHECK(engine.read_to_end() == "");
  CHECK(engine.wait() == 0);
}

TEST_CASE("the transcripts hold") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(HAYAGO_TRANSCRIPTS)) {
    check_transcript(file.path(), "\n");
    ++count;
  }
  CHECK(count > 0);
}

TEST_CASE("lines may end in CR LF, as those of gtp2ogs do") {
  check_transcript(HAYAGO_TRANSCRIPTS "/protocol.gtp", "\r\n");
}

}  // namespace
}  // namespace hayago::test
