#include <fmt/format.h>

#include <algorithm>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/play/player.hpp"
#include "tools/match/plan.hpp"

namespace hayago::match {
namespace {

// For a player with no other limit. Unlike a time, it is fair however many games run at once.
constexpr std::uint64_t kDefaultVisits = 1000;
constexpr std::size_t kMaxWeightsMib = 256;

std::pair<std::string, std::string> split_at_equals(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return {text, ""};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string checksum(const std::string& file) {
  return file.empty() ? "" : fmt::format("{:016x}", mix_bytes(0, read_file(file, kMaxWeightsMib)));
}

void enter(Entrant entrant, std::optional<EngineOptions> options, Plan& plan,
           Origin origin = Origin::kCommand) {
  if (entrant.name.empty() || entrant.name != printable(entrant.name)) {
    throw UsageError(
        fmt::format("a player's name must be printable UTF-8 text, not '{}'", printable(entrant.name)));
  }
  if (plan.settings.find_player(entrant.name) >= 0) {
    throw UsageError(fmt::format("two players are named '{}'", entrant.name));
  }
  if (plan.settings.players.size() == kMaxPlayers) {
    throw UsageError(fmt::format("a match has at most {} players", kMaxPlayers));
  }
  if (origin == Origin::kCommand && (entrant.external || !entrant.weights_checksum.empty())) {
    std::error_code removed;
    entrant.directory = std::filesystem::current_path(removed);
  }
  plan.settings.players.push_back(std::move(entrant));
  plan.origins.push_back(origin);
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
    options.move.visits = kDefaultVisits;
  }
  enter({name, false, define(options), checksum_files(options.evaluator)}, options, plan);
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
    const bool has_no_clock = plan.settings.time.system == TimeSystem::kNone && !options.move.seconds;
    if (options.client != base.client || (name == "lag-margin" && has_no_clock))
      throw UsageError(fmt::format("--vary: --{} has no effect in this match", name));
    enter_hayago(plan.variants.emplace_back(fmt::format("{}={}", name, value)), options, plan);
  }
}

}  // namespace

std::string checksum_files(const EvaluatorOptions& options) {
  return checksum(options.weights) + checksum(options.network);
}

bool Lineup::names(const std::string& name) const {
  const auto is_its_entry = [&](const Entry& entry) { return split_at_equals(entry.text).first == name; };
  const auto makes_it = [variant = split_at_equals(name)](const std::string& variation) {
    const auto [option, values] = split_at_equals(variation);
    return option == variant.first && std::ranges::count(split(values, ','), variant.second) > 0;
  };
  return std::ranges::any_of(entries, is_its_entry) || std::ranges::any_of(variations, makes_it);
}

void complete(Lineup& lineup) {
  std::vector<Lineup::Entry>& entries = lineup.entries;
  if (!lineup.variations.empty()) {
    if (entries.empty()) entries = {{false, "base"}};
    return;
  }
  if (entries.empty()) entries = {{false, "hayago-1"}, {false, "hayago-2"}};
  if (entries.size() == 1 && entries[0].external) entries.insert(entries.begin(), {false, "hayago"});
  if (entries.size() == 1) throw UsageError("a match needs two players: add a --player or an --external");
}

bool Plan::is_timed(int player) const {
  const auto& options = engines[player];
  return settings.time.system != TimeSystem::kNone ||
         (options && (options->move.seconds || options->move.ponder));
}

void enter_players(const Lineup& lineup, Plan& plan) {
  const EngineOptions common = lineup.inherited.value_or(lineup.common);
  plan.settings.rules = rules_for(common);
  plan.settings.common_options = define(common);
  std::vector<EngineOptions> given;
  for (const Lineup::Entry& entry : lineup.entries) {
    if (entry.stored) {
      given.push_back(entry.stored_options);
      enter(*entry.stored, entry.external ? std::nullopt : std::optional(given.back()), plan,
            Origin::kFolder);
      continue;
    }
    const auto [name, definition] = split_at_equals(entry.text);
    given.push_back(options_of(name, entry.external ? "" : definition, common));
    if (!entry.external) {
      enter_hayago(name, given.back(), plan);
    } else if (definition.empty()) {
      throw UsageError(fmt::format("--external must be NAME=COMMAND, not '{}'", printable(entry.text)));
    } else {
      enter({name, true, definition}, std::nullopt, plan);
    }
  }
  if (lineup.baseline.empty() && lineup.variations.empty()) return;

  const int baseline = lineup.baseline.empty() ? 0 : plan.settings.find_player(lineup.baseline);
  if (baseline < 0)
    throw UsageError(fmt::format("--gauntlet: no player is named '{}'", printable(lineup.baseline)));
  plan.settings.baseline = baseline;
  for (const std::string& variation : lineup.variations) enter_variants(variation, given[baseline], plan);
}

}  // namespace hayago::match
