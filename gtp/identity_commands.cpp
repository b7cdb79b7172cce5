// Who the engine is, what it knows, and its options as GoGui's dialog and KataGo's clients read and change
// them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>

#include "engine/play/candidates.hpp"
#include "gtp/server.hpp"

namespace hayago::gtp {
namespace {

std::string protocol_version(Session&, Arguments&) { return "2"; }

std::string name(Session& session, Arguments&) {
  const std::string& chosen = session.player.options().client.gtp_name;
  return chosen.empty() ? "Hayago" : chosen;
}

std::string version(Session& session, Arguments&) {
  const std::string& chosen = session.player.options().client.gtp_version;
  return chosen.empty() ? HAYAGO_VERSION : chosen;
}

std::string title(Session& session, Arguments& arguments) {
  return name(session, arguments) + " " + version(session, arguments);
}

std::string describe_engine(Session& session, Arguments&) {
  const BackendInfo& backend = session.player.backend_info();
  const EngineOptions& options = session.player.options();
  const std::string& network = options.evaluator.network;
  return fmt::format("Hayago {} on {} ({}), {} threads{}", HAYAGO_VERSION, backend.name, backend.device,
                     options.search.threads, network.empty() ? "" : ", network " + network);
}

std::string known_command(Session&, Arguments& arguments) {
  return find_command(arguments.word("a command's name")) != nullptr ? "true" : "false";
}

std::string list_commands(Session&, Arguments&) {
  std::string text;
  for (const Command& command : all_commands()) text += fmt::format("{}\n", command.name);
  return text;
}

// Of all the host's threads; time on the GPU does not count.
std::string cpu_time(Session&, Arguments&) {
  return fmt::format("{:.3f}", static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

void quit(Session& session, Arguments&) { session.quitting = true; }

// KataGo's name for one of our options. It has a huge number where we have a word for no limit.
struct KataParameter {
  std::string_view name;
  std::string_view option;
  std::string_view no_limit;
  double huge = kForever;
};

constexpr std::string_view kNoise = "analysisWideRootNoise";  // No option, since play never has it.
constexpr double kHugeCount = 0x1p50;
constexpr double kHugeSeconds = 1e20;
constexpr auto kKataParameters = std::to_array<KataParameter>({
    {"maxVisits", "visits", "unlimited", kHugeCount},
    {"maxPlayouts", "visits", "unlimited", kHugeCount},  // What KataGo calls a playout is a visit.
    {"maxTime", "seconds", "auto", kHugeSeconds},
    {"numSearchThreads", "threads"},
});

void set_option(Session& session, const Option& option, std::string_view value) {
  if (option.change == Option::Change::kAtStart)
    throw Failure(fmt::format("{} can only be set at launch", option.name));
  EngineOptions options = session.player.options();
  option.set(options, value);
  session.set_options(options);
}

std::string dialog_line(const Option& option, const EngineOptions& options) {
  const std::string value = option.value.print(options);
  switch (option.value.kind) {
    case OptionValue::Kind::kSwitch: return fmt::format("[bool] {} {:d}\n", option.name, value == "true");
    case OptionValue::Kind::kChoice:
      return fmt::format("[list/{}] {} {}\n", fmt::join(option.value.choices, "/"), option.name, value);
    default: return fmt::format("[string] {} {}\n", option.name, value);
  }
}

// Lists the options that can change, prints one, or sets one.
std::string param(Session& session, Arguments& arguments) {
  const EngineOptions& options = session.player.options();
  if (arguments.empty()) {
    std::string text;
    for (const Option& option : option_table()) {
      if (option.change == Option::Change::kAnyTime) text += dialog_line(option, options);
    }
    return text;
  }
  const Option& option = find_option(arguments.word("an option"));
  if (arguments.empty()) return option.value.print(options);
  set_option(session, option, arguments.word("a value"));
  return "";
}

// Our own names work too.
KataParameter read_parameter(Arguments& arguments) {
  const std::string& name = arguments.word("a parameter");
  const auto found = std::ranges::find(kKataParameters, name, &KataParameter::name);
  return found != kKataParameters.end() ? *found : KataParameter{name, name};
}

std::string get_kata_parameter(Session& session, Arguments& arguments) {
  const KataParameter parameter = read_parameter(arguments);
  if (parameter.name == kNoise) return fmt::to_string(session.wide_root_noise);
  const std::string value = find_option(parameter.option).value.print(session.player.options());
  return !value.empty() && value == parameter.no_limit ? fmt::to_string(parameter.huge) : value;
}

void set_kata_parameter(Session& session, Arguments& arguments) {
  const KataParameter parameter = read_parameter(arguments);
  if (parameter.name == kNoise) {
    const double noise = arguments.number();
    if (noise < 0 || noise > kMaxWideRootNoise)
      throw Failure(fmt::format("{} must be from 0 to {}", kNoise, kMaxWideRootNoise));
    session.wide_root_noise = noise;
    return;
  }
  const bool lifts_limit = !parameter.no_limit.empty() && Arguments(arguments).number() >= parameter.huge;
  set_option(session, find_option(parameter.option),
             lifts_limit ? parameter.no_limit : arguments.word("a value"));
}

std::string list_kata_parameters(Session&, Arguments&) {
  std::vector<std::string_view> names;
  for (const KataParameter& parameter : kKataParameters) names.push_back(parameter.name);
  names.push_back(kNoise);
  for (const Option& option : option_table()) {
    if (option.change == Option::Change::kAnyTime) names.push_back(option.name);
  }
  return fmt::to_string(fmt::join(names, " "));
}

}  // namespace

Commands identity_commands() {
  return {
      {"protocol_version", 0, protocol_version},
      {"name", 0, name},
      {"version", 0, version},
      {"known_command", 1, known_command},
      {"list_commands", 0, list_commands},
      {"quit", 0, quit},
      {"cputime", 0, cpu_time},
      {"gogui-title", 0, title},
      {"gomill-cpu_time", 0, cpu_time},
      {"gomill-describe_engine", 0, describe_engine},
      {"hayago-param", 2, param},
      {"kata-get-param", 1, get_kata_parameter},
      {"kata-set-param", 2, set_kata_parameter},
      {"kata-list-params", 0, list_kata_parameters},
  };
}

}  // namespace hayago::gtp
