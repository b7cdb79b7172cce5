#include <fmt/format.h>

#include <algorithm>

#include "engine/play/player.hpp"
#include "tools/match/plan.hpp"
#include "tools/match/settings.hpp"
#include "tools/match/store.hpp"

namespace hayago::match {
namespace {

Standings read_standings(const std::filesystem::path& folder) {
  const MatchSettings settings = read_match(folder).settings;
  return Standings(settings,
                   holds_results(folder) ? read_records(folder, settings) : std::vector<GameRecord>());
}

// The options that a command would give for these rules.
GameOptions options_for(const Rules& rules) {
  GameOptions options{parse_rules(format_rules(rules)).value()};
  if (options.rules.compensation == rules.compensation) return options;
  options.handicap_compensation = rules.compensation == Compensation::kNone ? HandicapCompensation::kNone
                                  : rules.compensation == Compensation::kEveryStone
                                      ? HandicapCompensation::kN
                                      : HandicapCompensation::kNMinusOne;
  return options;
}

// So that the match resumes from any working directory. Where the old one is gone, the present one serves.
void find_files(Entrant& player, EvaluatorOptions& options) {
  std::error_code gone;
  if (!std::filesystem::is_directory(player.directory, gone)) player.directory.clear();
  for (std::string* file : {&options.weights, &options.network}) {
    if (!file->empty()) *file = std::filesystem::path(player.directory) / *file;
  }
}

}  // namespace

Resumption::Resumption(std::filesystem::path folder, Arguments arguments)
    : folder_(std::move(folder)), arguments_(std::move(arguments)), standings_(read_standings(folder_)) {}

// No value starts with two dashes, since the parser refuses that.
bool Resumption::gives(std::string_view flag) const {
  return std::ranges::any_of(arguments_, [&](std::string_view word) {
    word = word.substr(0, word.find('='));
    return word == fmt::format("--{}", flag) || word == fmt::format("--no-{}", flag);
  });
}

void Resumption::inherit_run(Plan& plan) const {
  const RunFlags last = read_match(folder_).run;
  if (!plan.run.games) plan.run.games = last.games;
  if (!plan.run.concurrency) plan.run.concurrency = last.concurrency;
  if (!plan.run.timeout) plan.run.timeout = last.timeout;
  if (!gives("shard")) plan.shard = read_match(folder_).shard;
}

void Resumption::inherit_terms(MatchSettings& settings, Lineup& lineup) const {
  const auto inherit = [&](std::string_view flag, auto term) {
    if (!gives(flag)) settings.*term = stored().*term;
  };
  inherit("size", &MatchSettings::size);
  inherit("komi", &MatchSettings::komi);
  inherit("handicap", &MatchSettings::handicap);
  inherit("colors", &MatchSettings::fixed_colors);
  inherit("time", &MatchSettings::time);
  inherit("opening-moves", &MatchSettings::opening_moves);
  inherit("max-moves", &MatchSettings::max_moves);
  inherit("seed", &MatchSettings::seed);
  inherit("sprt", &MatchSettings::sprt);
  if (lineup.baseline.empty() && stored().baseline) lineup.baseline = standings_.name(*stored().baseline);

  lineup.inherited = parse_definition(stored().common_options).options;
  if (rules_for(*lineup.inherited) != stored().rules) lineup.inherited->game = options_for(stored().rules);
  lineup.inherited = overridden(*lineup.inherited, lineup.common);

  // Before the terms are checked against each other, which would blame flags that nobody gave.
  MatchSettings terms = settings;
  terms.players = stored().players;
  terms.baseline = stored().baseline;
  terms.rules = rules_for(*lineup.inherited);
  require_same(terms);
}

// The command's engine options are for the Hayagos that it names. If it names none, they are for those that
// the match began with, or for the one that it varies, and so have to agree with the folder.
void Resumption::recall_players(Lineup& lineup, bool founders_too) const {
  const bool names_hayago = !std::ranges::all_of(lineup.entries, &Lineup::Entry::external);
  for (Entrant player : stored().players) {
    if (lineup.names(player.name) || (!founders_too && !player.joined_after)) continue;
    EngineOptions options = lineup.inherited.value_or(lineup.common);
    if (!player.external) {
      options = parse_definition(player.definition).options;
      options.evaluator.devices = lineup.common.evaluator.devices;
      if (!names_hayago && !player.joined_after &&
          (lineup.variations.empty() || player.name == lineup.baseline)) {
        options = overridden(options, lineup.common);
        player.definition = define(options);
      }
    }
    find_files(player, options.evaluator);
    lineup.entries.push_back({player.external, "", player, options});
  }
}

void Resumption::seat_players(Plan& plan) const {
  const Plan given = plan;
  std::vector<int> order;
  int last_named = -1;
  for (const Entrant& player : stored().players) {
    const int place = order.emplace_back(given.settings.find_player(player.name));
    if (place < 0) {
      refuse_folder(folder_, fmt::format("it has the player {}, whom the command lacks (add players one at a "
                                         "time, or name all the old ones too)",
                                         player.name));
    }
    if (player.joined_after || given.origins[place] != Origin::kCommand) continue;
    // The order decides the colours, and whom an SPRT tests.
    if (place < last_named) {
      refuse_folder(folder_, fmt::format("it names {} before {}", given.settings.players[last_named].name,
                                         player.name));
    }
    last_named = place;
  }
  for (int place = 0; place < std::ssize(given.engines); ++place) {
    if (stored().find_player(given.settings.players[place].name) < 0) order.push_back(place);
  }
  for (int seat = 0; seat < std::ssize(order); ++seat) {
    plan.settings.players[seat] = given.settings.players[order[seat]];
    plan.engines[seat] = given.engines[order[seat]];
    plan.origins[seat] = given.origins[order[seat]];
    if (given.settings.baseline == order[seat]) plan.settings.baseline = seat;
  }
  join(plan);
}

void Resumption::join(Plan& plan) const {
  std::vector<Entrant>& players = plan.settings.players;
  const std::size_t known = stored().players.size();
  const int round = std::max(rounds_begun(), stored().players.back().joined_after.value_or(0));
  for (std::size_t player = 0; player < players.size(); ++player)
    players[player].joined_after = player < known ? stored().players[player].joined_after : round;
  plan.newcomers = static_cast<int>(players.size() - known);
  require_same(plan.settings);
  if (plan.newcomers == 0) return;

  // Shards would number the new games differently.
  if (!plan.shard.is_whole() || !read_match(folder_).shard.is_whole()) {
    throw UsageError(
        fmt::format("{} cannot be added to a shard; merge the shards, and add it to the merged folder",
                    players[known].name));
  }
  const std::size_t pairings =
      stored().baseline ? players.size() - 1 : players.size() * (players.size() - 1) / 2;
  if (pairings * round > kMaxGames) {
    throw UsageError(
        fmt::format("with {}, the match would have more than {} games", players.back().name, kMaxGames));
  }
}

void Resumption::ready_players(Plan& plan) const {
  Standings standings(plan.settings);
  for (const auto& [number, game] : standings_.games())
    standings.add({.number = number, .result = game.result});
  std::vector<bool> plays(plan.engines.size());
  for (const Fixture& fixture : standings.missing(plan.games, plan.shard))
    plays[fixture.black] = plays[fixture.white] = true;

  for (std::size_t player = 0; player < stored().players.size(); ++player) {
    // The report goes on showing the flags that its games were played with.
    plan.settings.players[player].definition = stored().players[player].definition;
    if (plan.origins[player] != Origin::kFolder) continue;
    if (!plays[player]) {
      plan.origins[player] = Origin::kResting;
      plan.engines[player].reset();
    } else if (plan.engines[player]) {
      plan.settings.players[player].weights_checksum = checksum_files(plan.engines[player]->evaluator);
    }
  }
}

EngineOptions Resumption::overridden(EngineOptions options, const EngineOptions& common) const {
  const EngineOptions defaults = default_player_options();
  for (const Option& option : option_table()) {
    // A config file leaves no flag, and --seed is the match's own.
    const std::string value = option.value.print(common);
    if (value != option.value.print(defaults) || (gives(option.name) && option.name != "seed"))
      option.set(options, value);
  }
  return options;
}

void Resumption::require_same(MatchSettings wanted) const {
  if (wanted.baseline >= std::ssize(stored().players))
    refuse_folder(folder_,
                  fmt::format("it is no gauntlet against {}", wanted.players[*wanted.baseline].name));
  wanted.players.resize(stored().players.size());
  if (const auto difference = first_difference(stored(), wanted)) refuse_folder(folder_, *difference);
}

}  // namespace hayago::match
