#include "tools/match/definition.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hayago::match {

EngineOptions default_player_options() {
  EngineOptions options;
  options.search.threads = kAutomatic;
  options.search.memory_mib = kAutomatic;
  return options;
}

std::string format_flag(const Option& option, const EngineOptions& options) {
  std::string value = option.value.print(options);
  if (option.name == "prior" && value == "patterns") value = "policy";  // As folders have always had it.
  return option.value.kind == OptionValue::Kind::kSwitch
             ? fmt::format("--{}{}", value == "true" ? "" : "no-", option.name)
             : fmt::format("--{} {}", option.name, value);
}

std::string define(const EngineOptions& options) {
  const EngineOptions defaults = default_player_options();
  std::string flags;
  for (const Option& option : option_table()) {
    if (option.value.print(options) == option.value.print(defaults) || option.name == "device") continue;
    flags += (flags.empty() ? "" : " ") + format_flag(option, options);
  }
  return flags;
}

EngineOptions parse_definition(const std::string& definition) {
  constexpr std::string_view kNegation = "no-";
  EngineOptions options = default_player_options();
  for (std::string_view rest = definition; !rest.empty();) {
    std::string_view flag = rest.substr(0, rest.find(" --"));
    rest.remove_prefix(std::min(flag.size() + 1, rest.size()));
    if (flag.starts_with("--")) flag.remove_prefix(2);
    if (const std::size_t space = flag.find(' '); space != std::string_view::npos) {
      find_option(flag.substr(0, space)).set(options, flag.substr(space + 1));
    } else if (flag.starts_with(kNegation)) {
      find_option(flag.substr(kNegation.size())).set(options, "false");
    } else {
      find_option(flag).set(options, "true");
    }
  }
  return options;
}

}  // namespace hayago::match
