#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include "tools/match/referee.hpp"

namespace hayago::match {

Roster::Roster(const Plan& plan, const Notify& notify, const StopFlag& stop)
    : plan_(plan), notify_(notify), stop_(stop), idle_(plan.engines.size()) {
  EngineOptions referee_options;
  referee_options.backend = BackendChoice::kCpu;
  for (int player = 0; player < std::ssize(plan.engines); ++player) {
    if (const auto& options = plan.engines[player]) {
      if (backend_for(*options).backend->info().runs_on_caller()) continue;
      referee_options.backend = options->backend;
      referee_options.device = options->device;
    } else {
      try_out(player);
    }
  }
  referee_backend_ = backend_for(referee_options);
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
  // The constructor opened every backend, so `backend_for` only reads.
  const auto& options = plan_.engines[player];
  if (options) return make_hayago_contestant(*options, backend_for(*options), notify_, stop_);
  return make_external_contestant(plan_.settings.players[player].definition, plan_.timeout, stop_);
}

void Roster::put_back(int player, std::unique_ptr<Contestant> contestant) {
  const std::scoped_lock lock(mutex_);
  idle_[player].push_back(std::move(contestant));
}

const LoadedBackend& Roster::backend_for(const EngineOptions& options) {
  for (const auto& [opened, backend] : backends_) {
    if (opened.backend == options.backend && opened.device == options.device &&
        opened.weights == options.weights) {
      return backend;
    }
  }
  return backends_.emplace_back(options, open_backend(options, notify_)).second;
}

void Roster::try_out(int player) {
  std::unique_ptr<Contestant> contestant = take(player);
  try {
    contestant->start_game(starting_game(plan_.settings), plan_.settings.time, 0);
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(
        fmt::format("{} cannot play: it {}", plan_.settings.players[player].name, forfeit.what()));
  }
  put_back(player, std::move(contestant));
}

}  // namespace hayago::match
