#include "tools/match/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/encoding.hpp"
#include "engine/go/notation.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/match/statistics.hpp"

namespace hayago::match {
namespace {

// How flags that a folder may hold begin, and how they do now.
constexpr auto kStoredSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"--prior policy", "--prior patterns"},
     {"--value-temperature", "--prior-temperature"},
     {"--value-weight", "--value-weight"},
     {"--value-", "--"}});

std::string present_spelling(std::string_view flag, const EngineOptions& options) {
  // The network's tuning did nothing to a search by patterns. `--prior` is stored ahead of it.
  for (const auto& [old, now] : kStoredSpellings) {
    if (flag.starts_with(old) && options.search.prior != PriorSource::kPatterns)
      return std::string(now).append(flag.substr(old.size()));
  }
  return std::string(flag);
}

struct Term {
  std::string label;
  std::string value;
};

std::vector<Term> terms_of(const MatchSettings& settings) {
  constexpr std::array kCompensations = {"none", "n-1", "n"};
  const auto& sprt = settings.sprt;
  return {
      {"a board of ", format_size(settings.size)},
      {"handicap ", std::to_string(settings.handicap)},
      {"komi ", fmt::to_string(settings.komi)},
      {"", format_rules(settings.rules) + " rules"},
      {"handicap compensation ", kCompensations[static_cast<int>(settings.rules.compensation)]},
      {"", settings.fixed_colors ? "fixed colours" : "alternating colours"},
      {"", count_of(settings.opening_moves, "opening move")},
      {"a limit of ", count_of(settings.max_moves, "move")},
      {"", (settings.time.system == TimeSystem::kNone ? "" : "a clock of ") + describe_clock(settings.time)},
      {"seed ", std::to_string(settings.seed)},
      {"", sprt ? fmt::format("--sprt {},{},{},{}", sprt->elo0, sprt->elo1, sprt->alpha, sprt->beta)
                : "games without an SPRT"},
      {"", settings.baseline ? "a gauntlet against " + settings.players[*settings.baseline].name
                             : "a round robin"}};
}

std::string name_players(const MatchSettings& settings) {
  std::string names;
  for (const Entrant& player : settings.players) {
    if (!names.empty()) names += &player == &settings.players.back() ? " and " : ", ";
    names += player.name;
  }
  return names;
}

std::optional<std::string> other_option(const Entrant& stored, const Entrant& wanted) {
  const EngineOptions old_options = parse_definition(stored.definition).options;
  const EngineOptions new_options = parse_definition(wanted.definition).options;
  const auto words = [](const Option& option, const EngineOptions& options) {
    const std::string flag = format_flag(option, options);
    // A player is the same whether or not it may fall back to the CPU.
    const bool is_left_out = flag.ends_with(' ') || flag == "--threads 0" || flag == "--memory 0" ||
                             flag == "--backend auto" || flag == "--backend cuda";
    return is_left_out ? fmt::format("the default --{}", option.name) : flag;
  };
  for (const Option& option : option_table()) {
    if (words(option, old_options) == words(option, new_options)) continue;
    return fmt::format("{} has {}, not {}", stored.name, words(option, old_options),
                       words(option, new_options));
  }
  return std::nullopt;
}

std::optional<std::string> other_player(const Entrant& stored, const Entrant& wanted) {
  if (stored.external != wanted.external) {
    return fmt::format("{} is {}", stored.name,
                       stored.external ? "an --external, not a --player" : "a --player, not an --external");
  }
  if (stored.definition != wanted.definition) {
    if (stored.external)
      return fmt::format("{} runs '{}', not '{}'", stored.name, stored.definition, wanted.definition);
    if (auto difference = other_option(stored, wanted)) return difference;
  }
  if (stored.joined_after != wanted.joined_after) return stored.name + " joined it at another point";
  if (stored.weights_checksum != wanted.weights_checksum) {
    return fmt::format("the weights file of {} had other contents", stored.name);
  }
  const bool is_known = !stored.engine_version.empty() && !wanted.engine_version.empty();
  if (!is_known || stored.engine_version == wanted.engine_version) return std::nullopt;
  return fmt::format(
      "{} was version '{}', not '{}' (to mix their games, delete its engine_version from match.json)",
      stored.name, stored.engine_version, wanted.engine_version);
}

}  // namespace

EngineOptions default_player_options() {
  EngineOptions options;
  options.search.threads = kAutomatic;
  options.search.memory_mib = kAutomatic;
  return options;
}

std::string format_flag(const Option& option, const EngineOptions& options) {
  const std::string value = option.value.print(options);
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

Definition parse_definition(const std::string& text) {
  constexpr std::string_view kNegation = "no-";
  Definition definition{default_player_options()};
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view written = rest.substr(0, rest.find(" --"));
    rest.remove_prefix(std::min(written.size() + 1, rest.size()));
    const std::string spelling = present_spelling(written, definition.options);
    std::string_view flag = spelling;
    if (flag.starts_with("--")) flag.remove_prefix(2);
    try {
      if (const std::size_t space = flag.find(' '); space != std::string_view::npos) {
        find_option(flag.substr(0, space)).set(definition.options, flag.substr(space + 1));
      } else if (flag.starts_with(kNegation)) {
        find_option(flag.substr(kNegation.size())).set(definition.options, "false");
      } else {
        find_option(flag).set(definition.options, "true");
      }
    } catch (const OptionError&) {
      definition.unknown += fmt::format("{}{}", definition.unknown.empty() ? "" : " ", written);
    }
  }
  return definition;
}

std::optional<std::string> first_difference(const MatchSettings& stored, const MatchSettings& wanted) {
  if (!std::ranges::equal(stored.players, wanted.players, {}, &Entrant::name, &Entrant::name)) {
    return fmt::format("its players are {}, not {}", name_players(stored), name_players(wanted));
  }
  const std::vector<Term> old_terms = terms_of(stored);
  const std::vector<Term> new_terms = terms_of(wanted);
  for (std::size_t term = 0; term < old_terms.size(); ++term) {
    const auto& [label, value] = old_terms[term];
    if (value != new_terms[term].value)
      return fmt::format("it has {}{}, not {}", label, value, new_terms[term].value);
  }
  for (std::size_t player = 0; player < stored.players.size(); ++player) {
    if (auto difference = other_player(stored.players[player], wanted.players[player])) return difference;
  }
  return std::nullopt;
}

void refuse_folder(const std::filesystem::path& folder, const std::string& difference) {
  throw UsageError(
      printable(fmt::format("{0} holds a match with other settings: {1}. 'hayago match --out {0}' resumes "
                            "it; a new match needs another --out",
                            folder.string(), difference)));
}

}  // namespace hayago::match
