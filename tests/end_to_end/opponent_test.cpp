// Setting Hayago up as an opponent: the board, the komi and the rank.
#include <doctest/doctest.h>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

TEST_CASE("flags give the starting size, komi and rank, and GTP changes them") {
  EngineProcess engine(kQuickFlags + "--size 9 --komi -2.5 --rank 12k");
  CHECK(engine.ask("clear_board") == "=");
  CHECK(engine.ask("play b J9") == "=");
  CHECK(engine.ask("final_score") == "= B+83.5");
  CHECK(engine.ask("hayago-param rank") == "= 12k");

  for (const char* command : {"boardsize 5", "komi 1", "play b C3", "hayago-param rank 1d"})
    CHECK(engine.ask(command) == "=");
  CHECK(engine.ask("final_score") == "= B+24");
  CHECK(engine.ask("hayago-param rank 1p").starts_with("? rank must be 20k to 1k"));
  CHECK(engine.ask("hayago-param rank") == "= 1d");
}

TEST_CASE("a starting size or komi out of range is refused") {
  for (const std::string flag : {"--size 26", "--komi 1001"}) {
    EngineProcess engine(flag);
    CHECK(engine.wait() == 2);
    CHECK(engine.errors().starts_with("hayago: " + flag.substr(0, flag.find(' ')) + " must be"));
  }
}

}  // namespace
}  // namespace hayago::test
