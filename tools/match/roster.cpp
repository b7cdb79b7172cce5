#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include "tools/match/referee.hpp"

namespace hayago::match {
namespace {

Notify only_once(const Notify& notify) {
  return [notify, has_spoken = std::make_shared<std::atomic<bool>>(false)](std::string_view line) {
    if (!has_spoken->exchange(true)) notify(line);
  };
}

}  // namespace

Roster::Roster(const Plan& plan, Notify notify, const StopFlag& stop, Opener open)
    : plan_(plan),
      settings_(plan.settings),
      notify_(std::move(notify)),
      stop_(stop),
      open_(std::move(open)),
      idle_(plan.engines.size()) {
  judge_options_.backend = BackendChoice::kCpu;
  for (int player = 0; player < std::ssize(plan.engines); ++player) {
    try_out(player);
    const auto& options = plan.engines[player];
    if (options && !backend_for(*options).loaded.backend->info().runs_on_caller()) {
      judge_options_.backend = options->backend;
      judge_options_.device = options->device;
    }
  }
  backend_for(judge_options_);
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
  const SharedBackend& backend = backend_for(*options);
  return make_hayago_contestant(*options, backend.loaded, backend.notify, stop_);
}

void Roster::put_back(int player, std::unique_ptr<Contestant> contestant) {
  const std::scoped_lock lock(mutex_);
  idle_[player].push_back(std::move(contestant));
}

Judge Roster::make_judge() {
  const SharedBackend& backend = backend_for(judge_options_);
  return Judge(BackendSource(judge_options_, backend.notify, backend.loaded));
}

const Roster::SharedBackend& Roster::backend_for(const EngineOptions& options) {
  for (const SharedBackend& backend : backends_) {
    const EngineOptions& opened = backend.options;
    if (opened.backend == options.backend && opened.device == options.device &&
        opened.weights == options.weights && opened.network == options.network) {
      return backend;
    }
  }
  backends_.push_back({options, open_(options, notify_), only_once(notify_)});
  return backends_.back();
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
