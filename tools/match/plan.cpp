#include "tools/match/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/player.hpp"
#include "tools/match/store.hpp"

namespace hayago::match {
namespace {

// For a player with no other limit. Unlike a time, it is fair however many games run at once.
constexpr std::uint64_t kDefaultVisits = 1000;

std::pair<std::string, std::string> split_at_equals(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return {text, ""};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string checksum(const std::string& file) {
  return file.empty() ? "" : fmt::format("{:016x}", mix_bytes(0, read_file(file, kMaxNetworkFileMib)));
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

// Without players, Hayago plays itself; variants or a lone engine need a Hayago to meet. Throws UsageError.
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

// Fills in the players, the baseline and the rules. Needs the plan's clock. Throws UsageError.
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

constexpr int kUnset = -1;
constexpr double kHandicapKomi = 0.5;
constexpr int kDefaultGames = 20;
constexpr int kDefaultSprtGames = 10'000;
constexpr double kDefaultTimeout = 120;
constexpr int kDefaultMovesPerPoint = 4;
constexpr int kLeastDefaultMaxMoves = 100;

constexpr const char* kHeading =
    "Usage: hayago match [OPTIONS]\n"
    "       hayago match --out DIR [--player NAME=OPTIONS | --external NAME=COMMAND]\n"
    "       hayago match --merge FOLDER... --out DIR\n\n"
    "Plays a tournament. With no players named, Hayago plays itself.\n"
    "--out alone resumes the match in that folder, and a new player is added to it.\n"
    "Engine options apply to every --player. One with no limit and no clock gets 1,000 visits a move.";

// The terms whose defaults depend on the handicap.
struct GivenTerms {
  std::optional<double> komi;
  std::optional<bool> fixed_colors;
};

bool parse_colors(const std::string& text) {
  if (text == "fixed" || text == "alternate") return text == "fixed";
  throw UsageError(fmt::format("--colors must be alternate or fixed, not '{}'", text));
}

Sprt parse_sprt(const std::string& text) {
  const auto parts = split(text, ',');
  if (parts.size() != 2 && parts.size() != 4) {
    throw UsageError(fmt::format("--sprt must be ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, not '{}'", text));
  }
  Sprt sprt{parse_flag_number("sprt ELO0", parts[0], -kMaxElo, kMaxElo),
            parse_flag_number("sprt ELO1", parts[1], -kMaxElo, kMaxElo)};
  if (sprt.elo0 >= sprt.elo1) throw UsageError("--sprt ELO0 must be less than ELO1");
  if (parts.size() == 4) {
    sprt.alpha = parse_flag_number("sprt ALPHA", parts[2], kLeastErrorRate, kLargestErrorRate);
    sprt.beta = parse_flag_number("sprt BETA", parts[3], kLeastErrorRate, kLargestErrorRate);
  }
  return sprt;
}

void declare_players(CommandLine& flags, Lineup& lineup) {
  flags.add({"player", "NAME=OPTIONS", "Hayago in this process, as in 'fast=--visits 100'; repeat for more"},
            [&](const std::string& text) { lineup.entries.push_back({false, text}); });
  flags.add({"external", "NAME=COMMAND", "any GTP engine, started by /bin/sh; repeat for more"},
            [&](const std::string& text) { lineup.entries.push_back({true, text}); });
  flags.add_text({"gauntlet", "NAME", "everyone plays only this player (default: a round robin)"},
                 lineup.baseline);
  flags.add({"vary", "OPTION=A,B,...",
             "add a Hayago for each value, in a gauntlet against the first player or --gauntlet's"},
            [&](const std::string& text) { lineup.variations.push_back(text); });
  flags.add({"threads", "N", "search threads a player (default: 1, or a share of the cores if timed)"},
            [&](const std::string& text) { find_option("threads").set(lineup.common, text); });
  flags.add({"memory", "MIB",
             "cap on each player's tree and own batches (default: a share of the machine's memory)"},
            [&](const std::string& text) { find_option("memory").set(lineup.common, text); });
  flags.add_engine_options(lineup.common, {"visits", "playouts", "seconds", "rules"});
}

void declare_games(CommandLine& flags, MatchSettings& settings, GivenTerms& given) {
  settings.opening_moves = settings.max_moves = kUnset;
  flags.add_size("board size", settings.size);
  flags.add_number({"komi", "POINTS", "komi (default: 7.5, or 0.5 with a handicap)"}, given.komi, -kMaxPoints,
                   kMaxPoints);
  flags.add_number({"handicap", "N", "fixed handicap stones for Black"}, settings.handicap, 0, kMaxPoints);
  flags.add({"colors", "alternate|fixed",
             "fixed gives Black to the first-named player (default: fixed with a handicap)"},
            [&](const std::string& text) { given.fixed_colors = parse_colors(text); });
  flags.add({"time", "CLOCK",
             "in seconds: 600, Fischer 600+10, byo-yomi 600+5x30 or Canadian 600+300/25 (default: none)"},
            [&](const std::string& text) { settings.time = parse_time(text); });
  flags.add_number({"opening-moves", "N", "random moves that start each game (default: 4 from 9x9 up)"},
                   settings.opening_moves, 0, kMaxPoints);
  flags.add_number({"max-moves", "N", "count the game after this many moves (default: 4 for each point)"},
                   settings.max_moves, 1, kMaxGameMoves);
  flags.add_number({"seed", "N", "seed of the openings and of Hayago's games"}, settings.seed, 0,
                   std::numeric_limits<std::uint64_t>::max());
  flags.add({"sprt", "ELO0,ELO1[,A,B]", "stop a pairing once it shows one of two Elo differences"},
            [&](const std::string& text) { settings.sprt = parse_sprt(text); });
}

void declare_run(CommandLine& flags, Plan& plan) {
  RunFlags& run = plan.run;
  plan.folder = "match";
  flags.add_number({"games", "N", "games a pairing (default: 20, or at most 10,000 with --sprt)"}, run.games,
                   1, kMaxGames);
  flags.add_number(
      {"concurrency", "N", "games at once (default: what fills the GPU, or one a core, or 1 if timed)"},
      run.concurrency, 1, kMaxConcurrency);
  flags.add_number({"timeout", "S", "seconds before a silent external engine forfeits (default: 120)"},
                   run.timeout, kShortestTimeout, kMaxSeconds);
  flags.add_shard(plan.shard);
  flags.add({"out", "DIR", "folder of the results (default: match)"}, [&](const std::string& text) {
    if (text.empty()) throw UsageError("--out must name a folder");
    plan.folder = text;
  });
}

void settle_games(MatchSettings& settings) {
  const BoardSize size = settings.size;
  if (settings.handicap == 1 || settings.handicap > max_fixed_handicap(size)) {
    throw UsageError(
        fmt::format("there is no fixed handicap of {} on {}", settings.handicap, format_size(size)));
  }
  if (settings.opening_moves == kUnset) {
    settings.opening_moves = settings.handicap > 0 ? 0 : default_opening_moves(size);
  } else if (settings.opening_moves > 0 && settings.handicap > 0) {
    throw UsageError("--opening-moves cannot be combined with --handicap");
  } else if (settings.opening_moves > max_opening_moves(size)) {
    throw UsageError(
        fmt::format("--opening-moves is at most {} on {}", max_opening_moves(size), format_size(size)));
  }
  if (settings.max_moves == kUnset) {
    settings.max_moves = std::max(kLeastDefaultMaxMoves, kDefaultMovesPerPoint * size.points());
  }
}

void check_merge(const Arguments& arguments, const Plan& plan) {
  if (plan.merge.empty()) throw UsageError("--merge needs the folders to merge");
  for (const std::string& word : arguments) {
    if (word.starts_with("--") && word != "--merge" && word != "--out" && !word.starts_with("--out=")) {
      throw UsageError(fmt::format("--merge takes its settings from the folders, so {} has no place", word));
    }
  }
}

// The command as the whole description of a match.
Plan plan_in_full(Plan plan, Lineup lineup, const Resumption* resumption) {
  settle_games(plan.settings);
  complete(lineup);
  if (resumption != nullptr) resumption->recall_players(lineup, /*founders_too=*/false);
  enter_players(lineup, plan);
  if (resumption != nullptr) resumption->seat_players(plan);
  return plan;
}

// The command as an addition to what the folder says.
Plan plan_from_folder(Plan plan, Lineup lineup, const Resumption& resumption) {
  resumption.inherit_terms(plan.settings, lineup);
  settle_games(plan.settings);
  // Two players make a match of their own, which was most likely meant for another folder.
  resumption.recall_players(lineup, /*founders_too=*/lineup.entries.size() < 2);
  enter_players(lineup, plan);
  resumption.seat_players(plan);
  return plan;
}

void settle_run(Plan& plan) {
  if (plan.games == 0) {
    plan.games = plan.run.games.value_or(plan.settings.sprt ? kDefaultSprtGames : kDefaultGames);
    plan.run.games = plan.games;
  }
  plan.concurrency = plan.run.concurrency.value_or(kAutomatic);
  plan.timeout = plan.run.timeout.value_or(kDefaultTimeout);
  if (plan.games * std::ssize(Schedule(plan.settings).pairings()) > kMaxGames) {
    throw UsageError(fmt::format("a match has at most {} games in all; lower --games", kMaxGames));
  }
}

// The default folder lends no settings, since its match may be one that the user has forgotten.
Plan plan_resumption(Plan given, const Lineup& lineup, const Arguments& arguments) {
  const Resumption resumption(given.folder, arguments);
  if (resumption.gives("out")) resumption.inherit_run(given);
  Plan plan;
  bool repeats_command = false;
  try {
    plan = plan_in_full(given, lineup, &resumption);
    repeats_command = plan.newcomers == 0;
  } catch (const UsageError&) {
    if (!resumption.gives("out")) throw;
    plan = plan_from_folder(given, lineup, resumption);
  }
  if (plan.newcomers > 0 && !plan.run.games) plan.run.games = read_match(plan.folder).run.games;
  // A folder without `games` does not tell its length. The command that began it does.
  if (!plan.run.games && !repeats_command && !plan.settings.sprt) plan.games = resumption.rounds_begun();
  settle_run(plan);
  resumption.ready_players(plan);
  return plan;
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

bool Plan::is_timed(int player) const {
  const auto& options = engines[player];
  return settings.time.system != TimeSystem::kNone ||
         (options && (options->move.seconds || options->move.ponder));
}

std::optional<Plan> parse_plan(const Arguments& arguments) {
  Plan plan;
  Lineup lineup;
  GivenTerms given;
  bool merging = false;
  CommandLine flags(kHeading);
  declare_players(flags, lineup);
  declare_games(flags, plan.settings, given);
  declare_run(flags, plan);
  flags.add_switch("merge", "gather the games of the given folders in --out, and report on them", merging);
  flags.add_operands(plan.merge);
  flags.add_example("match --vary policy=light --games 100 --out policies",
                    "Tries a setting against the defaults.");
  flags.add_example("match --out policies", "Resumes that match.");
  flags.add_example("match --out policies --external 'gnugo=gnugo --mode gtp'", "Adds a player to it.");
  if (!flags.parse(arguments)) return std::nullopt;

  if (merging) {
    check_merge(arguments, plan);
    return plan;
  }
  if (!plan.merge.empty()) throw UsageError(fmt::format("unexpected argument '{}'", plan.merge.front()));
  const bool has_handicap = plan.settings.handicap > 0;
  plan.settings.komi = given.komi.value_or(has_handicap ? kHandicapKomi : kDefaultKomi);
  plan.settings.fixed_colors = given.fixed_colors.value_or(has_handicap);
  if (holds_match(plan.folder)) return plan_resumption(plan, lineup, arguments);
  plan = plan_in_full(plan, lineup, nullptr);
  settle_run(plan);
  return plan;
}

}  // namespace hayago::match
