// `hayago match`: plays a tournament, or merges the shards of one.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "engine/base/encoding.hpp"
#include "engine/base/system.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/search/settings.hpp"
#include "kernels/backends.hpp"
#include "kernels/cuda/queues.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/match/roster.hpp"
#include "tools/match/settings.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {
namespace {

constexpr std::size_t kMaxListedShards = 32;

StopFlag stop_flag = false;

std::string describe_missing(std::vector<int> indices, int count) {
  if (indices.size() == 1) return fmt::format("shard {} of {} is missing", indices.front(), count);
  const bool is_cut = indices.size() > kMaxListedShards;
  if (is_cut) indices.resize(kMaxListedShards);
  return fmt::format("shards {}{} of {} are missing", fmt::join(indices, ", "), is_cut ? " and more" : "",
                     count);
}

// Throws UsageError if the folder, which holds these standings, belongs to another shard.
void require_shard(const std::filesystem::path& folder, const Standings& standings, Shard wanted) {
  const Shard marked = read_match(folder).shard;
  if (marked == wanted) return;
  if (!marked.is_whole()) {
    throw UsageError(
        fmt::format("{0} holds shard {1}/{2}; resume it with --shard {1}/{2}, or name another --out",
                    folder.string(), marked.index, marked.count));
  }
  // A folder with no mark may still be a shard's. Its games tell.
  for (const auto& [number, game] : standings.games()) {
    if (standings.schedule().fixture(number).shard_among(wanted.count) == wanted) continue;
    throw UsageError(
        fmt::format("{} holds game {}, which is not of shard {}/{}; name another --out, or leave "
                    "out --shard to play the whole match",
                    folder.string(), number, wanted.index, wanted.count));
  }
}

// A line for each sign that the standings, merged from folders of these shards, are not the whole match.
std::vector<std::string> missing_parts(const Standings& standings, const std::vector<Shard>& merged) {
  const auto& games = standings.games();
  std::map<int, std::set<int>> present;  // By the number of shards.
  for (const Shard shard : merged) present[shard.count].insert(shard.index);
  std::vector<std::string> lines;
  for (auto& [count, indices] : present) {
    // An earlier merge may have brought a shard's games.
    for (const auto& [number, game] : games) {
      indices.insert(standings.schedule().fixture(number).shard_among(count).index);
    }
    std::vector<int> missing;
    for (int index = 1; index <= count; ++index) {
      if (!indices.contains(index)) missing.push_back(index);
    }
    if (!missing.empty()) lines.push_back(describe_missing(missing, count));
  }
  // An SPRT leaves gaps on purpose.
  const std::size_t gaps =
      games.empty() || standings.settings().sprt ? 0 : games.rbegin()->first - games.size();
  if (gaps > 0 && lines.empty()) {
    lines.push_back(
        fmt::format("a shard is missing or unfinished, with at least {}", count_of(gaps, "game")));
  }
  return lines;
}

// The summary comes first, since a full disk can fail the report.
void publish(const Standings& standings, const Store& store, const Throughput& throughput) {
  std::cout << format_summary(standings);
  if (throughput.games > 0) std::cout << format_throughput(throughput) << '\n';
  std::cout.flush();
  const std::filesystem::path report = store.write_report(make_report(standings, store.folder()));
  std::cout << "Report: " << report.string() << '\n';
}

// An upgrade of Hayago must not lock its users out of their folders, so its players keep their stored
// version.
MatchSettings across_upgrade(MatchSettings settings, const std::filesystem::path& folder, Console& console) {
  if (!holds_match(folder)) return settings;
  for (const Entrant& stored : read_match(folder).settings.players) {
    const auto player = std::ranges::find(settings.players, stored.name, &Entrant::name);
    if (player == settings.players.end() || player->external || stored.engine_version.empty() ||
        stored.engine_version == player->engine_version) {
      continue;
    }
    console.say(fmt::format("warning: {} was version '{}', and its further games are played by '{}'",
                            stored.name, stored.engine_version, player->engine_version));
    player->engine_version = stored.engine_version;
  }
  return settings;
}

// What the command itself does not show.
void announce(const Plan& plan, Console& console) {
  const int players = static_cast<int>(plan.engines.size());
  for (int player = 0; player < players; ++player) {
    const Entrant& entrant = plan.settings.players[player];
    if (const std::string unknown = plan.engines[player] ? parse_definition(entrant.definition).unknown : "";
        !unknown.empty()) {
      console.say(printable(
          fmt::format("warning: this Hayago has no '{}', so {} plays its further games without that", unknown,
                      entrant.name)));
    }
    const bool is_new = player >= players - plan.newcomers;
    if (!is_new && plan.origins[player] != Origin::kFolder) continue;
    console.say(printable(fmt::format("{} {}: {}{}", is_new ? "adding" : "resuming with", entrant.name,
                                      entrant.external ? "" : "hayago ", entrant.definition)));
  }
  if (!plan.run.games) {
    console.say(
        fmt::format("the folder does not tell how long its match was to be, so each pairing gets {}; "
                    "--games sets another number",
                    count_of(plan.games, "game")));
  }
}

void play(const Plan& wanted, const EngineOptions& machine) {
  Console console;
  announce(wanted, console);
  // The roster comes before the store, so that a mistyped command leaves no folder to refuse the right one.
  Roster roster(wanted, machine, [&](std::string_view message) { console.say(message); }, stop_flag);
  const Plan& plan = roster.plan();
  const MatchSettings settings = across_upgrade(plan.settings, plan.folder, console);
  MatchSettings before = settings;
  before.players.resize(settings.players.size() - plan.newcomers);
  Store store(plan.folder, {before, plan.shard, plan.run});
  Standings standings(settings, read_records(plan.folder, before));
  require_shard(plan.folder, standings, plan.shard);
  if (plan.newcomers > 0) store.admit(std::span(settings.players).last(plan.newcomers), plan.run);
  store.remember(read_match(plan.folder).shard, plan.run);
  const MatchSettings stored = read_match(plan.folder).settings;
  for (int player = 0; player < std::ssize(plan.engines); ++player) {
    if (stored.players[player].engine_version != settings.players[player].engine_version) {
      console.say(
          "warning: the folder does not tell whether its games were played by the same engine versions");
    }
    if (plan.concurrency > 1 && plan.is_timed(player) && plan.origins[player] != Origin::kResting) {
      console.say(
          "warning: timed games are not fair while they share the machine; use --visits or --concurrency "
          "1");
    }
  }
  set_on_signals(stop_flag);
  const Throughput throughput = play_games(roster, store, standings, console, stop_flag);
  console.clear_progress();
  publish(standings, store, throughput);
  if (stop_flag) {
    throw std::runtime_error(
        fmt::format("the match was interrupted; 'hayago match --out {}' resumes it", plan.folder.string()));
  }
}

void merge(const Plan& plan) {
  const MatchSettings settings = read_match(plan.merge.front()).settings;
  for (const std::string& source : plan.merge) {
    if (const auto difference = first_difference(read_match(source).settings, settings)) {
      throw UsageError(printable(
          fmt::format("{} holds another match than {}: {}", source, plan.merge.front(), *difference)));
    }
  }
  Store store(plan.folder, {settings, {}, read_match(plan.merge.front()).run});
  StoredMatch merged = read_match(plan.folder);
  Standings standings(settings, read_records(plan.folder, settings));
  std::vector<FinishedGame> added;
  std::vector<Shard> shards;
  for (const std::filesystem::path source : plan.merge) {
    const StoredMatch part = read_match(source);
    shards.push_back(part.shard);
    merged.run.games = std::max(merged.run.games, part.run.games);
    for (const GameRecord& record : read_records(source, settings)) {
      if (standings.games().contains(record.number)) continue;
      added.push_back({record, read_sgf_file(source / sgf_path(record.number))});
      standings.add(record);
    }
  }
  std::ranges::sort(added, {}, [](const FinishedGame& game) { return game.record.number; });
  // A shard's folder that takes in the games of others is no longer a shard.
  store.remember(added.empty() ? merged.shard : Shard{}, merged.run);
  store.add(added);
  publish(standings, store, {});
  for (const std::string& line : missing_parts(standings, shards)) std::cerr << "warning: " << line << '\n';
}

}  // namespace
}  // namespace hayago::match

int hayago::run_match(const Arguments& arguments) {
  EngineOptions machine = default_engine_options();
  request_gpu_queues(machine.search.memory_mib);
  if (built_with_cuda())
    machine.search.memory_mib = memory_beside_driver(machine.search.memory_mib, gpu::driver_mib());
  const std::optional<match::Plan> plan = match::parse_plan(arguments);
  if (!plan) return EXIT_SUCCESS;
  if (plan->merge.empty()) {
    match::play(*plan, machine);
  } else {
    match::merge(*plan);
  }
  return EXIT_SUCCESS;
}
