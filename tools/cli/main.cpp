// The executable: picks a subcommand, and turns failures into one line and an exit status.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/go/game.hpp"
#include "gtp/server.hpp"
#include "kernels/backends.hpp"
#include "kernels/network/network.hpp"
#include "tools/cli/client_streams.hpp"
#include "tools/cli/katago_flags.hpp"

namespace hayago {
namespace {

constexpr int kUsageStatus = 2;

int run_gtp(const Arguments& arguments) {
  EngineOptions options = default_engine_options();
  CommandLine command_line("Usage: hayago [gtp] [OPTIONS]\nSpeaks GTP on standard input and output.");
  command_line.add_size("board size, until the client sets one", options.game.board_size);
  command_line.add_number(
      {"komi", "X", fmt::format("komi, until the client sets one (default: {})", kDefaultKomi)},
      options.game.komi, -kMaxKomi, kMaxKomi);
  command_line.add_engine_options(
      options, {"rank", "visits", "seconds", "rules", "resign-threshold", "lag-margin", "ponder", "log"});
  command_line.add_example("--rank 10k --rules japanese",
                           "An opponent for a club player, in Sabaki or GoGui.");
  command_line.add_example("--lag-margin 1 --ponder --log games.log", "At full strength on a server.");
  command_line.add_example("--network kata1-b18c384nbt.bin.gz", "With one of KataGo's networks.");
  command_line.add_user_config(UserConfig::kAll);
  if (!KataGoFlags(KataGoGtpSettings(options)).parse(command_line, arguments)) return EXIT_SUCCESS;

  ClientStreams client(options);
  if (is_terminal(kStandardInput))
    client.output.message("type GTP commands, such as 'genmove black', 'showboard' or 'list_commands'");
  gtp::serve(options, client.input, client.output);
  return client.exit_status();
}

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(const Arguments&);
};

// The first is the default.
constexpr Subcommand kSubcommands[] = {
    {"gtp", "Speak GTP on standard input and output (the default).", run_gtp},
    {"review", "Mark the mistakes in a game, in an SGF file and a page.", run_review},
    {"solve", "Say whether a group lives or dies.", run_solve},
    {"bench", "Measure the speed of playouts, the network and the search.", run_bench},
    {"analysis", "Answer queries in KataGo's JSON protocol, for KaTrain and scripts.", run_analysis},
    {"match", "Play a tournament between settings of Hayago and other engines.", run_match},
    {"selfplay", "Play games for the network to learn from.", run_selfplay},
    {"train", "Fit the playouts' patterns to games.", run_train},
};

void print_overview() {
  std::cout
      << "Hayago plays and analyses Go, with a network and Monte-Carlo playouts on the GPU.\n\nCommands:\n";
  for (const Subcommand& subcommand : kSubcommands) {
    std::cout << fmt::format("  {:<10}{}\n", subcommand.name, subcommand.summary);
  }
  std::cout << "\n'hayago help COMMAND' describes a command. 'hayago --version' names the version, "
               "backends and weights.\n\n";
}

void print_version() {
  std::cout << "hayago " HAYAGO_VERSION "\n"
            << "backends: " << (built_with_cuda() ? "cuda, cpu" : "cpu") << '\n'
            << "weights: " << describe_embedded_weights() << '\n'
            << "network: " << describe_embedded_network() << '\n';
  EngineOptions own;
  read_user_config(UserConfig::kMachine, own);
  for (const auto& [kind, file] :
       {std::pair{"weights", own.evaluator.weights}, {"network", own.evaluator.network}}) {
    if (!file.empty())
      std::cout << fmt::format("{} in use: {}, by {}\n", kind, file, user_config_file().string());
  }
}

bool is_usage_error(const std::exception& error) {
  return dynamic_cast<const UsageError*>(&error) != nullptr ||
         dynamic_cast<const OptionError*>(&error) != nullptr ||
         dynamic_cast<const ForeignFile*>(&error) != nullptr;
}

int dispatch(const Arguments& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--version" || first == "version") {
    print_version();
    return EXIT_SUCCESS;
  }
  if (first == "help") {
    Arguments asked(arguments.begin() + 1, arguments.end());
    asked.emplace_back("--help");
    return dispatch(asked);
  }
  if (first == "--help" || first == "--help-all" || first == "-h") print_overview();
  if (first.empty() || first.starts_with('-')) return kSubcommands[0].run(arguments);

  const auto* const subcommand = std::ranges::find(kSubcommands, first, &Subcommand::name);
  if (subcommand == std::end(kSubcommands)) {
    throw UsageError(fmt::format("unknown command '{}'; 'hayago help' lists the commands", first));
  }
  return subcommand->run({arguments.begin() + 1, arguments.end()});
}

}  // namespace
}  // namespace hayago

int main(int argc, char** argv) {
  try {
    hayago::prepare_process();
    const int status = hayago::dispatch({argv + 1, argv + argc});
    if (!std::cout.flush() || std::fflush(stdout) != 0) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const std::exception& error) {
    hayago::print_message(hayago::describe_failure(error));
    return hayago::is_usage_error(error) ? hayago::kUsageStatus : EXIT_FAILURE;
  }
}
