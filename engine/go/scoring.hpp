// Counts a finished game, given which stones are dead or in seki.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/go/game.hpp"

namespace hayago {

enum class StoneStatus : std::uint8_t { kAlive, kDead, kSeki };

// The default has every stone alive, as Tromp-Taylor rules count.
struct FinalStatus {
  PointSet dead;
  PointSet seki;
  // By colour, the points that it can expect to hold. They stand in for borders that are still open.
  std::array<PointSet, 2> spheres;

  // The dead stones and the seki again, where Japanese rules settle a shape otherwise than play would.
  struct Ruling {
    PointSet dead;
    PointSet seki;

    friend bool operator==(const Ruling&, const Ruling&) = default;
  };
  std::optional<Ruling> japanese_ruling;

  const PointSet& sphere(Color color) const { return spheres[static_cast<int>(color)]; }
  StoneStatus of(Point stone) const {
    if (dead.contains(stone)) return StoneStatus::kDead;
    return seki.contains(stone) ? StoneStatus::kSeki : StoneStatus::kAlive;
  }

  friend bool operator==(const FinalStatus&, const FinalStatus&) = default;
};

// Applies the Japanese ruling if territory is counted, and otherwise drops it.
FinalStatus with_ruling(const FinalStatus& status, const Rules& rules);

// One list of stones for each chain that has the status.
std::vector<std::vector<Point>> chains_with_status(const Board& board, const FinalStatus& status,
                                                   StoneStatus wanted);

Board without_dead_stones(const Board& board, const FinalStatus& status);

// By Point::index: the colour of a stone, or the only colour that an empty point reaches.
std::vector<std::optional<Color>> area_owners(const Board& board);

// Black's area less White's, with every stone alive and no komi.
int area_difference(const Board& board);

// What Black loses to the tax less what White does, where every stone is alive. Territory counts leave out a
// seki's eyes by themselves.
int tax_difference(const Board& board, const PointSet& seki, const Rules& rules);

// What White gets beside the board: komi, handicap compensation and the button, once that is taken.
double white_bonus(const Game& game);

// The stones that Black has played less White's. Area exceeds territory and prisoners by this.
int surplus_of_stones(const Game& game);

// Black's lead under the game's rules, after komi and handicap compensation. Territory is counted once the
// neutral points are filled.
double final_score(const Game& game, const FinalStatus& status);

}  // namespace hayago
