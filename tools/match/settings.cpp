#include "tools/match/settings.hpp"

#include <fmt/format.h>

#include "engine/base/encoding.hpp"
#include "engine/go/notation.hpp"

namespace hayago::match {
namespace {

// What a Fischer clock holds at the least, at the start of any move.
double assured_seconds(const TimeControl& fischer) { return std::min(fischer.main_time, fischer.period); }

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

// Each is a label and a value.
std::vector<std::pair<std::string, std::string>> terms_of(const MatchSettings& settings) {
  const auto& sprt = settings.sprt;
  return {
      {"a board of ", format_size(settings.size)},
      {"handicap ", std::to_string(settings.handicap)},
      {"komi ", fmt::to_string(settings.komi)},
      {"", format_rules(settings.rules) + " rules"},
      {"handicap compensation ",
       std::string(kCompensationNames[static_cast<int>(settings.rules.compensation)])},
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

// "--playouts 100", "--no-ponder".
std::string format_flag(const Option& option, const EngineOptions& options) {
  const std::string value = option.value.print(options);
  return option.value.kind == OptionValue::Kind::kSwitch
             ? fmt::format("--{}{}", value == "true" ? "" : "no-", option.name)
             : fmt::format("--{} {}", option.name, value);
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

// Whole seconds, since GTP has no others.
TimeControl parse_time(const std::string& text) {
  const auto parts = split(text, '+');
  if (parts.size() == 1) return TimeControl::absolute(parse_flag_number("time", text, 1, kMaxSeconds));
  const auto canadian = split(parts[1], '/');
  const auto byo_yomi = split(parts[1], 'x');
  const std::size_t separators = canadian.size() + byo_yomi.size() - 2;
  if (parts.size() > 2 || separators > 1) {
    throw UsageError(fmt::format(
        "--time must be MAIN, MAIN+INCREMENT, MAIN+PERIODSxPERIOD or MAIN+PERIOD/STONES, not '{}'", text));
  }
  const int main_time = parse_flag_number("time MAIN", parts[0], 0, kMaxSeconds);
  if (separators == 0)
    return TimeControl::fischer(main_time, parse_flag_number("time INCREMENT", parts[1], 1, kMaxSeconds));
  if (byo_yomi.size() == 2) {
    return TimeControl::byo_yomi(main_time, parse_flag_number("time PERIOD", byo_yomi[1], 1, kMaxSeconds),
                                 parse_flag_number("time PERIODS", byo_yomi[0], 1, kMaxPoints));
  }
  return TimeControl::canadian(main_time, parse_flag_number("time PERIOD", canadian[0], 1, kMaxSeconds),
                               parse_flag_number("time STONES", canadian[1], 1, kMaxPoints));
}

std::string describe_clock(const TimeControl& time) {
  switch (time.system) {
    case TimeSystem::kAbsolute: return fmt::format("{} s", time.main_time);
    case TimeSystem::kCanadian:
      return fmt::format("{} s and {} s for {}", time.main_time, time.period, count_of(time.count, "stone"));
    case TimeSystem::kByoYomi:
      return fmt::format("{} s and {} of {} s", time.main_time, count_of(time.count, "period"), time.period);
    case TimeSystem::kFischer:
      return fmt::format("{} s and {} s more with each move", time.main_time, time.period);
    case TimeSystem::kNone: break;
  }
  return "no clock";
}

std::vector<ClockCommand> clock_commands(const TimeControl& time) {
  const std::string times = fmt::format("{:.0f} {:.0f}", time.main_time, time.period);
  const std::string all = fmt::format("{} {}", times, time.count);
  switch (time.system) {
    case TimeSystem::kAbsolute:
      return {{"time_settings", all}, {"kgs-time_settings", fmt::format("absolute {:.0f}", time.main_time)}};
    case TimeSystem::kCanadian: return {{"time_settings", all}, {"kgs-time_settings", "canadian " + all}};
    case TimeSystem::kByoYomi:
      return {{"kgs-time_settings", "byoyomi " + all},
              {"kata-time_settings", "byoyomi " + all},
              {"time_settings", times + " 1", true}};
    case TimeSystem::kFischer: {
      const double period = assured_seconds(time);
      return {{"kata-time_settings", "fischer " + times},
              {"time_settings", fmt::format("{:.0f} {:.0f} 1", time.main_time - period, period), true}};
    }
    case TimeSystem::kNone: break;
  }
  return {};
}

std::pair<int, int> time_left_of(const GameClock& clock, bool stands_in) {
  const auto whole = [](double seconds) { return static_cast<int>(std::min<double>(seconds, kMaxSeconds)); };
  if (stands_in && clock.control().system == TimeSystem::kFischer) {
    const int spare = whole(clock.main_time() - assured_seconds(clock.control()));
    return spare > 0 ? std::pair(spare, 0) : std::pair(whole(clock.main_time()), 1);
  }
  // With overtime to come, "0 0" would read as a fallen flag.
  if (clock.main_time() >= 1 || clock.count() == 0) return {whole(clock.main_time()), 0};
  return {whole(clock.period_time()), stands_in ? 1 : clock.count()};
}

EngineOptions default_player_options() {
  EngineOptions options;
  options.search.threads = kAutomatic;
  options.search.memory_mib = kAutomatic;
  return options;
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
  const auto old_terms = terms_of(stored);
  const auto new_terms = terms_of(wanted);
  for (std::size_t term = 0; term < old_terms.size(); ++term) {
    const auto& [label, value] = old_terms[term];
    if (value != new_terms[term].second)
      return fmt::format("it has {}{}, not {}", label, value, new_terms[term].second);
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
