#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include "tools/match/referee.hpp"

namespace hayago::match {

Roster::Roster(const Plan& plan, Notify notify, const StopFlag& stop, std::optional<LoadedBackend> given)
    : plan_(plan),
      settings_(plan.settings),
      notify_(std::move(notify)),
      stop_(stop),
      given_(std::move(given)),
      idle_(plan.engines.size()) {
  judge_options_.backend = BackendChoice::kCpu;
  for (int player = 0; player < std::ssize(plan.engines); ++player) {
    try_out(player);
    const auto& options = plan.engines[player];
    if (options && engine_for(options->evaluator).scheduler) {
      judge_options_.backend = options->evaluator.backend;
      judge_options_.devices = options->evaluator.devices;
    }
  }
  engine_for(judge_options_);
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
  if (!options) return make_external_contestant(settings_.players[player].definition, plan_.timeout, stop_);
  // Once the constructor has opened every backend, this only reads.
  SharedEngine engine = engine_for(options->evaluator);
  // A search against the clock must not queue behind other games.
  if (plan_.is_timed(player) || options->search.threads > 1) engine.scheduler = nullptr;
  return make_hayago_contestant(*options, engine, stop_);
}

void Roster::put_back(int player, std::unique_ptr<Contestant> contestant) {
  const std::scoped_lock lock(mutex_);
  idle_[player].push_back(std::move(contestant));
}

Judge Roster::make_judge() { return Judge(engine_for(judge_options_).evaluator); }

// On a card, the leaves of many games share flights. A CPU gains nothing by that.
SharedEngine Roster::engine_for(const EvaluatorOptions& options) {
  const auto found = std::ranges::find(engines_, options, &OpenEngine::options);
  if (found != engines_.end()) return found->engine;
  SharedEngine engine{std::make_shared<Evaluator>(options, notify_, given_)};
  if (!engine.evaluator->info().limits.works_in_wait) {
    engine.scheduler = std::make_shared<Scheduler>(engine.evaluator, default_engine_options().search.threads,
                                                   /*is_shared=*/true);
  }
  engines_.push_back({options, engine});
  return engine;
}

void Roster::try_out(int player) {
  Entrant& entrant = settings_.players[player];
  std::unique_ptr<Contestant> contestant = take(player);
  try {
    contestant->start_game(starting_game(settings_), settings_.time, 0);
    entrant.engine_version = contestant->version();
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(fmt::format("{} cannot play: it {}", entrant.name, forfeit.what()));
  }
  put_back(player, std::move(contestant));
}

}  // namespace hayago::match
