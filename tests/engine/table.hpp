// A player on a simulated device, with the notices that it gives.
#pragma once

#include <doctest/doctest.h>

#include "engine/play/player.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {

inline EngineOptions with_playouts(std::optional<std::uint64_t> playouts) {
  return {.seed = 1, .move = {.playouts = playouts}};
}

struct Table {
  explicit Table(const EngineOptions& options, int resident_playouts = 0,
                 const std::shared_ptr<const Weights>& weights = embedded_weights())
      : device(std::make_shared<SimulatedDevice>(resident_playouts, weights)),
        player(
            options, device, [this](std::string_view line) { notices.emplace_back(line); },
            device->loaded()) {
    player.backend_info();  // Pondering would not wait for it.
  }

  Decision play_move(Game& game, MoveMode mode = MoveMode::kPlay) {
    Decision decision = player.genmove(game, game.to_move(), {}, mode);
    REQUIRE_FALSE(game.repeats_position(game.to_move(), decision.move));
    game.play(game.to_move(), decision.move);
    return decision;
  }

  // The opponent only passes.
  void play_until_pass(Game& game, MoveMode mode) {
    while (!play_move(game, mode).move.is_pass()) play(game, "pass");
  }

  std::string move_for(const Game& game) {
    const Decision decision = player.genmove(game, game.to_move());
    return decision.resigns ? "resign" : format_move(decision.move);
  }

  std::shared_ptr<SimulatedDevice> device;
  std::vector<std::string> notices;
  Player player;
};

}  // namespace hayago::test
