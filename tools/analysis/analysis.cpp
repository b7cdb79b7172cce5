// hayago analysis: KataGo's JSON protocol on standard input and output.
#include <fmt/format.h>

#include <cstring>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "tools/analysis/query.hpp"
#include "tools/cli/client_streams.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago {
namespace {

constexpr std::uint64_t kMaxLeavesPerVisit = 1'000'000;

constexpr int kMaxIncludeDepth = 8;

// "key = value". Keys that only KataGo has are added to `unused`.
void apply_line(std::string_view line, std::string_view place, analysis::Settings& settings,
                std::string& unused) {
  if (trim(line).empty()) return;
  const std::size_t equals = line.find('=');
  if (equals == line.npos)
    throw UsageError(fmt::format("{}: expected 'name = value', not '{}'", place, excerpt(line)));
  const std::string key(trim(line.substr(0, equals)));
  std::string value(trim(line.substr(equals + 1)));
  std::erase(value, '"');
  try {
    if (!analysis::apply_setting(key, value, settings)) unused += " " + excerpt(key);
  } catch (const JsonError& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

void read_katago_config(const std::filesystem::path& file, analysis::Settings& settings, std::string& unused,
                        int depth = 0) {
  if (depth > kMaxIncludeDepth) throw UsageError(file.string() + " includes itself");
  std::string text = read_file(file, 1);
  text = from_utf16(text).value_or(text);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  int number = 0;
  for (const std::string& whole_line : split(text, '\n')) {
    std::string line(trim(whole_line.substr(0, whole_line.find('#'))));
    const std::string place = fmt::format("{}:{}", file.string(), ++number);
    if (line.starts_with("@include")) {
      std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
      const std::size_t name = std::min(line.find_first_not_of(" \t=", std::strlen("@include")), line.size());
      read_katago_config(file.parent_path() / line.substr(name), settings, unused, depth + 1);
    } else {
      apply_line(line, place, settings, unused);
    }
  }
}

// KataGo's flags have one dash. Its config files are read here, so that every other flag overrides them.
Arguments without_katago_flags(const Arguments& arguments, analysis::Settings& settings,
                               std::string& unused) {
  Arguments ours;
  bool has_config = false;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::string& flag = *word;
    if (flag != "-model" && flag != "-human-model" && flag != "-analysis-threads" && flag != "-config") {
      ours.push_back(flag == "-override-config" || flag == "-quit-without-waiting" ? "-" + flag : flag);
    } else if (++word == arguments.end()) {
      throw UsageError(flag + " needs a value");
    } else if (flag == "-config") {
      try {
        analysis::Settings changed = settings;
        if (!has_config) changed.perspective.reset();  // What KataGo does if the file does not say.
        read_katago_config(*word, changed, unused);
        settings = changed;
        has_config = true;
      } catch (const ReadError& error) {
        print_message(fmt::format("warning: {}; going on without -config", error.what()));
      }
    }
  }
  return ours;
}

}  // namespace

int run_analysis(const Arguments& arguments) {
  analysis::ServerOptions options{default_engine_options()};
  std::string unused;
  CommandLine command_line(
      "Usage: hayago analysis [OPTIONS]\n"
      "Answers queries in KataGo's JSON analysis protocol, on standard input and output. It accepts\n"
      "KataGo's flags too, and reads its -config, but ignores -model, -human-model and -analysis-threads.");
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
      {"override-config", "KEY=VALUE,...", "KataGo's settings, such as maxTime or reportAnalysisWinratesAs"},
      [&](const std::string& text) {
        for (const std::string& line : split(text, ','))
          apply_line(line, "--override-config", options.settings, unused);
      });
  command_line.add_switch("quit-without-waiting", "terminate open queries at the end of the input",
                          options.quits_at_once);
  command_line.add_engine_options(options.engine, {"log"});
  if (!command_line.parse(without_katago_flags(arguments, options.settings, unused))) return EXIT_SUCCESS;
  if (!unused.empty()) print_message("these settings of KataGo's have no effect:" + unused);

  ClientStreams client(options.engine);
  analysis::serve(options, client.input, client.output);
  return client.exit_status();
}

}  // namespace hayago
