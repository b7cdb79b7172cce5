// hayago analysis: KataGo's JSON protocol on standard input and output.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/base/words.hpp"
#include "tools/analysis/server.hpp"
#include "tools/cli/client_streams.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {
namespace {

using analysis::Json;

constexpr std::uint64_t kMaxLeavesPerVisit = 1'000'000;
constexpr int kClientPollMilliseconds = 200;

// KataGo's flags have one dash. Those with a value come first.
constexpr auto kKataGoFlags = std::to_array<std::string_view>(
    {"-override-config", "-model", "-human-model", "-config", "-analysis-threads", "-quit-without-waiting"});

Arguments without_katago_flags(const Arguments& arguments) {
  Arguments ours;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == kKataGoFlags.front() || *word == kKataGoFlags.back()) {
      ours.push_back("-" + *word);
    } else if (std::ranges::count(kKataGoFlags, *word) == 0) {
      ours.push_back(*word);
    } else if (++word == arguments.end()) {
      throw UsageError(arguments.back() + " needs a value");
    }
  }
  return ours;
}

void override_settings(const std::string& text, analysis::Settings& settings) {
  Json object = Json::object();
  for (const std::string& setting : split(text, ',')) {
    const std::vector<std::string> sides = split(setting, '=');
    const Json number = Json::parse(sides.back(), nullptr, /*allow_exceptions=*/false);
    object[std::string(trim(sides.front()))] =
        number.is_number() ? number : Json(std::string(trim(sides.back())));
  }
  try {
    analysis::apply_settings(object, settings);
  } catch (const analysis::FieldError& error) {
    throw UsageError(fmt::format("--override-config {}: {}", error.field, error.what()));
  }
}

}  // namespace

int run_analysis(const Arguments& arguments) {
  analysis::ServerOptions options{default_engine_options()};
  bool quits_at_once = false;
  CommandLine command_line(
      "Usage: hayago analysis [OPTIONS]\n"
      "Answers queries in KataGo's JSON analysis protocol, on standard input and output. It accepts\n"
      "KataGo's flags too, and ignores -model, -human-model, -config and -analysis-threads.");
  command_line.add_example("analysis --visits 100 < queries.jsonl",
                           "One line of JSON for each turn asked for.");
  command_line.add_number({"visits", "N", "maxVisits for a query that gives none"},
                          options.settings.max_visits, 1, kNoLimit);
  command_line.add_number({"seconds", "S", "maxTime for a query that gives none"},
                          options.settings.max_seconds, 0, 1e9);
  command_line.add_number(
      {"leaves-per-visit", "N", "leaves searched for each of maxVisits (default: 64 on a GPU, 4 on a CPU)"},
      options.leaves_per_visit, 1, kMaxLeavesPerVisit);
  command_line.add(
      {"override-config", "KEY=VALUE,...", "maxVisits, maxTime, analysisPVLen or reportAnalysisWinratesAs"},
      [&](const std::string& text) { override_settings(text, options.settings); });
  command_line.add_switch("quit-without-waiting", "terminate open queries at the end of the input",
                          quits_at_once);
  command_line.add_engine_options(options.engine, {"log"});
  if (!command_line.parse(without_katago_flags(arguments))) return EXIT_SUCCESS;

  ClientStreams client(command_line, options.engine);
  {
    analysis::Server server(options, client.output);
    while (!server.is_unheard()) {
      if (!client.input.is_waiting(kClientPollMilliseconds)) continue;
      const std::optional<gtp::Line> line = client.input.next();
      if (!line) break;
      server.take(*line);
    }
    if (!quits_at_once) server.finish_queries();
  }
  return client.exit_status();
}

}  // namespace hayago
