// The executable: picks a subcommand, and turns failures into one line and an exit status.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "engine/base/failure.hpp"
#include "kernels/backends.hpp"
#include "kernels/network/network.hpp"
#include "tools/cli/subcommands.hpp"

namespace hayago {
namespace {

constexpr int kUsageStatus = 2;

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
    {"bench", "Measure playouts a second.", run_bench},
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
}

// A file that is opened takes the lowest free number, and with it whatever is printed to a closed stream. The
// stand-ins are read-only, so that writing to them still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream) {
      throw std::runtime_error("a standard stream is closed, and /dev/null cannot take its place");
    }
  }
}

int dispatch(const Arguments& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--version") {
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
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, as a full disk does.
  try {
    hayago::occupy_closed_streams();
    const int status = hayago::dispatch({argv + 1, argv + argc});
    if (!std::cout.flush() || std::fflush(stdout) != 0) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const hayago::UsageError& error) {
    hayago::print_message(error.what());
    return hayago::kUsageStatus;
  } catch (const hayago::OptionError& error) {
    hayago::print_message(error.what());
    return hayago::kUsageStatus;
  } catch (const std::exception& error) {
    hayago::print_message(hayago::describe_failure(error));
    return EXIT_FAILURE;
  }
}
