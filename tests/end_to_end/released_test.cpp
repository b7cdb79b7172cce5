// Released flags and GTP commands, as their users wrote them. One leaves only with a step in CHANGELOG.md.
#include <doctest/doctest.h>

#include <sstream>

#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

constexpr std::string_view kEngineFlags =
    " --backend cpu --device 1 --threads 2 --memory 64 --playouts 8 --seconds 5 --leaf-playouts 2 --seed 3"
    " --policy light --prior net --weights '" HAYAGO_WEIGHTS "' --network '" HAYAGO_TINY_NETWORK
    "'"
    " --rules new-zealand --handicap-compensation n-1 --no-dynamic-komi --resign-threshold 0 --lag-margin 0.2"
    " --no-ponder --live-graphics off --gtp-name Old --gtp-version 1 --exploration 0.5 --prior-temperature "
    "1.1"
    " --rave-equivalence 200 --virtual-loss 0.2 --expand-visits 3 --widening 3"
    " --in-flight 0.1 --score-weight 0.1 ";

// With semicolons for line ends.
constexpr std::string_view kCommands =
    "protocol_version;name;version;known_command play;list_commands;boardsize 7;clear_board;komi 0.5;"
    "fixed_handicap 2;clear_board;place_free_handicap 2;clear_board;set_free_handicap A1 B2;kgs-rules "
    "japanese;"
    "time_settings 60 10 5;kgs-time_settings byoyomi 60 10 3;kata-list_time_settings;"
    "kata-time_settings fischer 60 5;time_left w 50 0;play w D4;genmove b;reg_genmove w;undo;gg-undo 1;"
    "genmove_analyze w 10;lz-genmove_analyze b 10;kata-genmove_analyze w 10 ownership true rootInfo true;"
    "analyze b 10;lz-analyze b 10;kata-analyze b 10;kgs-genmove_cleanup b;gomill-explain_last_move;"
    "gomill-describe_engine;gomill-cpu_time;cputime;showboard;printsgf game.sgf;loadsgf game.sgf;final_score;"
    "final_status_list dead;kgs-game_over;gogui-version "
    "1.5;gogui-title;gogui-analyze_commands;gogui-interrupt;"
    "clear_board;gogui-setup b C3;gogui-setup_player w;gogui-play_sequence w E5 b C5;hayago-ownership;"
    "hayago-best_moves;hayago-variation;hayago-prior;hayago-param prior patterns;hayago-param prior net;"
    "genmove w;quit";

void check_runs(const std::string& arguments) {
  EngineProcess process(arguments);
  process.read_to_end();
  CHECK_MESSAGE(process.wait() == 0, arguments, ": ", process.errors());
}

TEST_CASE("every released GTP command succeeds under every released flag") {
  const TemporaryFolder folder;
  const std::string config = folder.write("old.cfg", "prior = patterns\ndevice = 0\nponder = false\n");
  EngineProcess engine("gtp --dynamic-komi --log gtp.log --config '" + config + "'" +
                       std::string(kEngineFlags));
  std::istringstream commands{std::string(kCommands)};
  int count = 0;
  for (std::string command; std::getline(commands, command, ';');)
    engine.send(std::to_string(++count) + " " + command + "\n");
  for (int id = 1; id <= count; ++id) {
    const std::string reply = engine.read_until("\n\n");
    CHECK_MESSAGE(reply.starts_with("=" + std::to_string(id)), reply);
  }
  CHECK(engine.wait() == 0);
}

TEST_CASE("the other subcommands take every released flag") {
  const TemporaryFolder folder;
  const std::string here = " '" + folder.path().string() + "'/";
  const std::string flags(kEngineFlags);
  check_runs("bench --size 5 --opening-moves 2 --komi 0.5 --no-amaf --json" + flags);
  check_runs("bench --size 5 --search" + flags);
  check_runs("bench --size 5 --inference --backend cpu --seconds 0.001");
  check_runs(
      "match --player a --external 'b=\"" HAYAGO_EXECUTABLE
      "\" --backend cpu --playouts 4' --gauntlet a --vary widening=4"
      " --size 7 --komi 0.5 --handicap 2 --time 600 --opening-moves 0 --max-moves 6 --sprt 0,20 --games 2"
      " --concurrency 2 --timeout 60 --shard 1/1 --out" +
      here + "match" + flags);
  check_runs("match --merge" + here + "match --out" + here + "merged");
  const std::string games = folder.write("games.sgf", "(;SZ[5];B[cc];W[bb];B[bc];W[cb])");
  check_runs("train --positions 10 --out" + here + "weights " + games);
  check_runs("train --examples --out" + here + "examples " + games);
  check_runs("train --balance --balance-rate 0.1 --positions 2 --backend cpu --device 0 --weights" + here +
             "weights --out" + here + "balanced" + here + "match");
}

}  // namespace
}  // namespace hayago::test
