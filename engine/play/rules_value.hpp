// The value of the `rules` option: a choice, which also takes other spellings and KataGo's rule strings.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/play/options.hpp"

namespace hayago::option_values {

inline OptionValue rules_value() {
  std::vector<std::string_view> names;
  for (int set = 0; set < static_cast<int>(RuleSet::kCustom); ++set) {
    names.push_back(rule_set_name(static_cast<RuleSet>(set)));
  }
  return {OptionValue::Kind::kChoice,
          "NAME",
          fmt::format("one of {}, or a KataGo rule string", fmt::join(names, ", ")),
          [](EngineOptions& options, std::string_view text) {
            const std::optional<Rules> rules = parse_rules(text);
            if (rules) options.game.rules = *rules;
            return rules.has_value();
          },
          [](const EngineOptions& options) { return format_rules(options.game.rules); },
          names};
}

}  // namespace hayago::option_values
