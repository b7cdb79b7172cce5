#include "tools/match/lineup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/play/player.hpp"
#include "engine/text/encoding.hpp"
#include "engine/text/read_file.hpp"
#include "tools/match/hashing.hpp"

namespace hayago::match {
namespace {

// For a player with no other limit. Unlike a time, it is fair however many games run at once.
constexpr std::uint64_t kDefaultPlayouts = 10'000;
constexpr std::size_t kLeastMemoryMib = 64;
constexpr std::size_t kMaxWeightsMib = 256;

std::pair<std::string, std::string> split_at_equals(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return {text, ""};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

// The same for every way of writing the same options. The device is left out, since shards differ in it.
std::string define(const EngineOptions& options) {
  const EngineOptions defaults = Lineup().common;
  std::string flags;
  for (const Option& option : option_table()) {
    std::string value = option.value.print(options);
    if (value == option.value.print(defaults) || option.name == "device") continue;
    if (option.name == "prior" && value == "patterns") value = "policy";  // As folders have always had it.
    if (!flags.empty()) flags += ' ';
    flags += option.value.kind == OptionValue::Kind::kSwitch
                 ? fmt::format("--{}{}", value == "true" ? "" : "no-", option.name)
                 : fmt::format("--{} {}", option.name, value);
  }
  return flags;
}

std::string checksum(const std::string& file) {
  return file.empty() ? "" : fmt::format("{:016x}", mix_bytes(0, read_file(file, kMaxWeightsMib)));
}

int find_player(const Plan& plan, const std::string& name) {
  const auto& players = plan.settings.players;
  const auto found = std::ranges::find(players, name, &Entrant::name);
  return found == players.end() ? -1 : static_cast<int>(found - players.begin());
}

void enter(Entrant entrant, std::optional<EngineOptions> options, Plan& plan) {
  if (entrant.name.empty() || entrant.name != printable(entrant.name)) {
    throw UsageError(
        fmt::format("a player's name must be printable UTF-8 text, not '{}'", printable(entrant.name)));
  }
  if (find_player(plan, entrant.name) >= 0) {
    throw UsageError(fmt::format("two players are named '{}'", entrant.name));
  }
  if (plan.settings.players.size() == kMaxPlayers) {
    throw UsageError(fmt::format("a match has at most {} players", kMaxPlayers));
  }
  plan.settings.players.push_back(std::move(entrant));
  plan.engines.push_back(std::move(options));
}

void enter_hayago(const std::string& name, EngineOptions options, Plan& plan) {
  if (rules_for(options) != plan.settings.rules) {
    throw UsageError(fmt::format("player '{}' has rules of its own; give them to the match", name));
  }
  if (!options.client.log.empty())
    throw UsageError("--log records GTP traffic, which only an --external player has");
  if (!options.move.counts_effort() && !options.move.seconds &&
      plan.settings.time.system == TimeSystem::kNone) {
    options.move.playouts = kDefaultPlayouts;
  }
  enter({name, false, define(options),
         checksum(options.evaluator.weights) + checksum(options.evaluator.network)},
        options, plan);
}

EngineOptions options_of(const std::string& name, const std::string& flags, const EngineOptions& common) {
  try {
    return parse_engine_options(flags, common);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("player '{}': {}", printable(name), error.what()));
  }
}

void enter_variants(const std::string& variation, const EngineOptions& base, Plan& plan) {
  const auto [name, values] = split_at_equals(variation);
  for (const std::string& value : split(values, ',')) {
    EngineOptions options = base;
    try {
      find_option(name).set(options, value);
    } catch (const OptionError& error) {
      throw UsageError(fmt::format("--vary: {}", error.what()));
    }
    enter_hayago(fmt::format("{}={}", name, value), options, plan);
  }
}

// Without players, Hayago plays itself; variants or a lone engine need a Hayago to meet.
std::vector<Lineup::Entry> completed(const Lineup& lineup) {
  std::vector<Lineup::Entry> entries = lineup.entries;
  if (!lineup.variations.empty())
    return entries.empty() ? std::vector{Lineup::Entry{false, "base"}} : entries;
  if (entries.empty()) return {{false, "hayago-1"}, {false, "hayago-2"}};
  if (entries.size() == 1 && entries[0].external) entries.insert(entries.begin(), {false, "hayago"});
  if (entries.size() == 1) throw UsageError("a match needs two players: add a --player or an --external");
  return entries;
}

}  // namespace

Lineup::Lineup() {
  common.search.threads = kAutomatic;
  common.search.memory_mib = kAutomatic;
}

bool Plan::is_timed(int player) const {
  const auto& options = engines[player];
  return settings.time.system != TimeSystem::kNone ||
         (options && (options->move.seconds || options->move.ponder));
}

void enter_players(const Lineup& lineup, Plan& plan) {
  plan.settings.rules = rules_for(lineup.common);
  std::vector<EngineOptions> given;
  for (const Lineup::Entry& entry : completed(lineup)) {
    const auto [name, definition] = split_at_equals(entry.text);
    given.push_back(options_of(name, entry.external ? "" : definition, lineup.common));
    if (!entry.external) {
      enter_hayago(name, given.back(), plan);
    } else if (definition.empty()) {
      throw UsageError(fmt::format("--external must be NAME=COMMAND, not '{}'", printable(entry.text)));
    } else {
      enter({name, true, definition}, std::nullopt, plan);
    }
  }
  if (lineup.baseline.empty() && lineup.variations.empty()) return;

  const int baseline = lineup.baseline.empty() ? 0 : find_player(plan, lineup.baseline);
  if (baseline < 0)
    throw UsageError(fmt::format("--gauntlet: no player is named '{}'", printable(lineup.baseline)));
  plan.settings.baseline = baseline;
  for (const std::string& variation : lineup.variations) enter_variants(variation, given[baseline], plan);
}

void share_machine(const EngineOptions& machine, Plan& plan) {
  const int players = static_cast<int>(plan.engines.size());
  if (plan.concurrency == kAutomatic) {
    int threads_a_game = 1;
    for (int player = 0; player < players; ++player) {
      const int own_threads = plan.engines[player] ? plan.engines[player]->search.threads : 1;
      threads_a_game = std::max(threads_a_game, plan.is_timed(player) ? machine.search.threads : own_threads);
    }
    plan.concurrency = std::max(1, machine.search.threads / threads_a_game);
  }
  for (int player = 0; player < players; ++player) {
    if (!plan.engines[player]) continue;
    SearchSettings& search = plan.engines[player]->search;
    // With one thread, a game at fixed playouts repeats exactly.
    if (search.threads == kAutomatic) {
      search.threads = plan.is_timed(player) ? std::max(1, machine.search.threads / plan.concurrency) : 1;
    }
    if (search.memory_mib == kAutomatic) {
      // A player keeps its trees between games.
      const std::size_t trees = plan.engines.size() * plan.concurrency;
      search.memory_mib = std::max(kLeastMemoryMib, machine.search.memory_mib / trees);
    }
  }
}

}  // namespace hayago::match
