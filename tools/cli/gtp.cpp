// hayago gtp: the engine on standard input and output.
#include <unistd.h>

#include "engine/go/game.hpp"
#include "gtp/server.hpp"
#include "tools/cli/client_streams.hpp"
#include "tools/cli/subcommands.hpp"

namespace hayago {

int run_gtp(const Arguments& arguments) {
  EngineOptions options = default_engine_options();
  CommandLine command_line("Usage: hayago [gtp] [OPTIONS]\nSpeaks GTP on standard input and output.");
  double komi = kDefaultKomi;
  command_line.add_number({"size", "N", "board size, until the client sets one"}, options.game.board_size,
                          kMinBoardSize, kMaxBoardSize);
  command_line.add_number({"komi", "X", "komi, until the client sets one"}, komi, -kMaxKomi, kMaxKomi);
  command_line.add_engine_options(
      options, {"rank", "playouts", "seconds", "rules", "resign-threshold", "lag-margin", "ponder", "log"});
  command_line.add_example("--rank 10k --rules japanese",
                           "An opponent for a club player, in Sabaki or GoGui.");
  command_line.add_example("--lag-margin 1 --ponder --log games.log", "At full strength on a server.");
  if (!command_line.parse(arguments)) return EXIT_SUCCESS;
  options.game.komi = komi;

  ClientStreams client(command_line, options);
  if (isatty(STDIN_FILENO) != 0)
    client.output.message("type GTP commands, such as 'genmove black', 'showboard' or 'list_commands'");
  gtp::serve(options, client.input, client.output);
  return client.exit_status();
}

}  // namespace hayago
