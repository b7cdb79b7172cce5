// `hayago match`: plays a tournament, or merges the shards of one.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "engine/base/encoding.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/search/memory.hpp"
#include "kernels/backends.hpp"
#include "kernels/cuda/queues.hpp"
#include "tools/cli/machine.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/match/difference.hpp"
#include "tools/match/report.hpp"
#include "tools/match/runner.hpp"
#include "tools/match/shards.hpp"
#include "tools/match/text.hpp"

namespace hayago::match {
namespace {

StopFlag stop_flag = false;
static_assert(StopFlag::is_always_lock_free, "a signal handler sets it");

// A signal ends the match in good order, and a second Ctrl-C at once. `timeout` sends SIGTERM twice.
void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_flag = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  action.sa_flags |= SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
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
  for (const Entrant& stored : read_settings(folder).players) {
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
  Store store(plan.folder, before, plan.shard, plan.run);
  Standings standings(settings, read_records(plan.folder, before));
  require_shard(plan.folder, standings, plan.shard);
  if (plan.newcomers > 0) store.admit(std::span(settings.players).last(plan.newcomers), plan.run);
  store.remember(plan.run);
  const MatchSettings stored = read_settings(plan.folder);
  for (int player = 0; player < std::ssize(plan.engines); ++player) {
    if (stored.players[player].engine_version != settings.players[player].engine_version) {
      console.say(
          "warning: the folder does not tell whether its games were played by the same engine versions");
    }
    if (plan.concurrency > 1 && plan.is_timed(player)) {
      console.say(
          "warning: timed games are not fair while they share the machine; use --playouts or --concurrency "
          "1");
    }
  }
  stop_on_signals();
  const Throughput throughput = play_games(roster, store, standings, console, stop_flag);
  console.clear_progress();
  publish(standings, store, throughput);
  if (stop_flag) {
    throw std::runtime_error(
        fmt::format("the match was interrupted; 'hayago match --out {}' resumes it", plan.folder.string()));
  }
}

void merge(const Plan& plan) {
  const MatchSettings settings = read_settings(plan.merge.front());
  for (const std::string& source : plan.merge) {
    if (const auto difference = first_difference(read_settings(source), settings)) {
      throw UsageError(printable(
          fmt::format("{} holds another match than {}: {}", source, plan.merge.front(), *difference)));
    }
  }
  Store store(plan.folder, settings, {}, read_run_flags(plan.merge.front()));
  RunFlags run = read_run_flags(plan.folder);
  Standings standings(settings, read_records(plan.folder, settings));
  std::vector<FinishedGame> added;
  std::vector<Shard> shards;
  for (const std::filesystem::path source : plan.merge) {
    shards.push_back(read_shard(source));
    run.games = std::max(run.games, read_run_flags(source).games);
    for (const GameRecord& record : read_records(source, settings)) {
      if (standings.games().contains(record.number)) continue;
      added.push_back({record, read_sgf_file(source / sgf_path(record.number))});
      standings.add(record);
    }
  }
  std::ranges::sort(added, {}, [](const FinishedGame& game) { return game.record.number; });
  if (!added.empty()) store.remove_shard_mark();
  store.remember(run);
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
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends a `tee`, which must not cost the report.
  if (plan->merge.empty()) {
    match::play(*plan, machine);
  } else {
    match::merge(*plan);
  }
  return EXIT_SUCCESS;
}
