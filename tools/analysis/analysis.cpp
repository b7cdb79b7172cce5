// hayago analysis: KataGo's JSON protocol on standard input and output.
#include "tools/analysis/query.hpp"
#include "tools/cli/client_streams.hpp"
#include "tools/cli/katago_flags.hpp"

namespace hayago {
namespace {

constexpr std::uint64_t kMaxLeavesPerVisit = 1'000'000;

}  // namespace

int run_analysis(const Arguments& arguments) {
  analysis::ServerOptions options{default_engine_options()};
  CommandLine command_line(
      "Usage: hayago analysis [OPTIONS]\n"
      "Answers queries in KataGo's JSON analysis protocol, on standard input and output. It accepts\n"
      "KataGo's flags too, and reads its -model and -config, but ignores -human-model and "
      "-analysis-threads.");
  command_line.add_example("analysis --visits 100 < queries.jsonl",
                           "One line of JSON for each turn asked for.");
  command_line.add_number({"visits", "N", "maxVisits for a query that gives none"},
                          options.settings.max_visits, 1, kNoLimit);
  command_line.add_number({"seconds", "S", "maxTime for a query that gives none"},
                          options.settings.max_seconds, 0, 1e9);
  command_line.add_number({"leaves-per-visit", "N",
                           "leaves searched for each of maxVisits (default: 1 with KataGo's networks, else "
                           "64 on a GPU and 4 on a CPU)"},
                          options.leaves_per_visit, 1, kMaxLeavesPerVisit);
  command_line.add_switch("quit-without-waiting", "terminate open queries at the end of the input",
                          options.quits_at_once);
  command_line.add_engine_options(options.engine, {"log"});
  command_line.add_user_config(UserConfig::kMachine);
  const auto apply = [&](const std::string& key, const std::string& value) {
    try {
      return analysis::apply_setting(key, value, options.settings);
    } catch (const JsonError& error) {
      throw UsageError(error.what());
    }
  };
  // What KataGo does if its file does not say.
  const auto report_for_mover = [&] { options.settings.perspective.reset(); };
  if (!KataGoFlags(apply, report_for_mover).parse(command_line, arguments)) return EXIT_SUCCESS;

  ClientStreams client(options.engine);
  analysis::serve(options, client.input, client.output);
  return client.exit_status();
}

}  // namespace hayago
