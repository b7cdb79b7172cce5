#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include "kernels/backends.hpp"
#include "tools/match/referee.hpp"
#include "tools/match/sharing.hpp"

namespace hayago::match {
namespace {

std::string shell_command(const Entrant& engine, Origin origin) {
  if (origin == Origin::kCommand || engine.directory.empty()) return engine.definition;
  std::string quoted;
  for (const char letter : engine.directory)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return fmt::format("cd -- '{}' || exit; {}", quoted, engine.definition);
}

}  // namespace

Roster::Roster(Plan plan, const EngineOptions& machine, Notify notify, const StopFlag& stop,
               std::optional<LoadedBackend> given)
    : plan_(std::move(plan)),
      machine_(machine),
      notify_(std::move(notify)),
      stop_(stop),
      given_(std::move(given)),
      idle_(plan_.engines.size()) {
  share_machine(machine_, plan_, card_games());
  for (int player = 0; player < std::ssize(plan_.engines); ++player) {
    if (plan_.origins[player] != Origin::kResting) try_out(player);
  }
  judges_evaluator_ = open_for_judges();
}

std::unique_ptr<Contestant> Roster::take(int player) {
  {
    const std::scoped_lock lock(mutex_);
    if (auto& idle = idle_[player]; !idle.empty()) {
      std::unique_ptr<Contestant> contestant = std::move(idle.back());
      idle.pop_back();
      return contestant;
    }
  }
  const auto& options = plan_.engines[player];
  // Once the constructor has opened every backend, this only reads.
  if (options) return make_hayago_contestant(*options, engine_of(player), stop_);
  return make_external_contestant(shell_command(plan_.settings.players[player], plan_.origins[player]),
                                  plan_.timeout, stop_);
}

void Roster::put_back(int player, std::unique_ptr<Contestant> contestant) {
  const std::scoped_lock lock(mutex_);
  idle_[player].push_back(std::move(contestant));
}

// On a card, the leaves of many games share flights. A CPU gains nothing by that.
SharedEngine Roster::engine_for(const EvaluatorOptions& options) {
  const auto found = std::ranges::find(engines_, options, &OpenEngine::options);
  if (found != engines_.end()) return found->engine;
  SharedEngine engine{std::make_shared<Evaluator>(options, notify_, given_)};
  if (!engine.evaluator->info().limits.works_in_wait) {
    engine.scheduler = std::make_shared<Scheduler>(engine.evaluator, machine_.search.threads,
                                                   /*is_shared=*/true);
  }
  engines_.push_back({options, engine});
  return engine;
}

SharedEngine Roster::engine_of(int player) {
  const EngineOptions& options = *plan_.engines[player];
  SharedEngine engine = engine_for(options.evaluator);
  // A search against the clock must not queue behind other games.
  if (plan_.is_timed(player) || options.search.threads > 1) engine.scheduler = nullptr;
  return engine;
}

// None if any player needs cores of its own. Else what suits the hungriest, so that all trees have room.
int Roster::card_games() {
  int games = kMaxConcurrency;
  for (int player = 0; player < std::ssize(plan_.engines); ++player) {
    if (plan_.origins[player] == Origin::kResting) continue;
    const auto scheduler = plan_.engines[player] ? engine_of(player).scheduler : nullptr;
    if (!scheduler) return 0;
    games = std::min(games,
                     games_for_cards(*plan_.engines[player], plan_, *scheduler, machine_.search.memory_mib));
  }
  return games;
}

// On a card if a player is, and with a player's evaluator if that has the embedded weights.
std::shared_ptr<Evaluator> Roster::open_for_judges() {
  for (const auto& [options, engine] : engines_) {
    if (!engine.scheduler) continue;
    return options.weights.empty() ? engine.evaluator
                                   : engine_for({options.backend, options.devices}).evaluator;
  }
  for (const auto& [options, engine] : engines_) {
    if (options.weights.empty()) return engine.evaluator;
  }
  // They need no network, which takes longer to load than a game takes to count.
  return std::make_shared<Evaluator>([] { return Devices{make_cpu_backend(*embedded_weights())}; },
                                     embedded_weights(), /*may_fall_back=*/false, notify_);
}

void Roster::try_out(int player) {
  Entrant& entrant = plan_.settings.players[player];
  std::unique_ptr<Contestant> contestant = take(player);
  try {
    contestant->start_game(starting_game(plan_.settings), plan_.settings.time, 0);
    entrant.engine_version = contestant->version();
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(fmt::format("{} cannot play: it {}", entrant.name, forfeit.what()));
  }
  put_back(player, std::move(contestant));
}

}  // namespace hayago::match
