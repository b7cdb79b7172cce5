// Describes a position to an outside network, by version 7 of KataGo's inputs.
#pragma once

#include <atomic>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/outside/planes.hpp"

namespace hayago::outside {

// "Own" is the player to move. Those that are left out belong to KataGo's encore, which Hayago does not play.
enum Plane : std::uint8_t {
  kOnBoard = 0,
  kOwnStones = 1,
  kOtherStones = 2,
  kLiberties = 3,  // Stones whose chain has one, two or three.
  kForbiddenByKo = 6,
  kRecentMoves = 9,  // Five, the latest first.
  kCaught = 14,      // In a ladder: now, before the last move, and before that.
  kLadderStarts = 17,
  kOwnArea = 18,
  kOtherArea = 19,
};

enum Number : std::uint8_t {
  kRecentPasses = 0,  // Five.
  kOwnKomi = 5,
  kSuperko = 6,
  kKindOfSuperko = 7,
  kSuicide = 8,
  kCountsTerritory = 9,
  kTaxesSeki = 10,
  kTaxesGroups = 11,
  kPassEnds = 14,
  kButton = 17,
  kKomiParity = 18,
};

// KataGo counts rows from the top, and numbers its symmetries as Hayago does.
constexpr Symmetry from_top(Symmetry symmetry) { return {symmetry.code ^ 1}; }

// Thread-safe.
class Encoder {
 public:
  explicit Encoder(bool area_assumes_suicide) : area_assumes_suicide_(area_assumes_suicide) {}

  // The question must have its past. Returns the legal points, less any suicide.
  PointSet encode(const Question& question, Input& input) const;

 private:
  // A leaf's earlier boards were leaves themselves, so their ladders are remembered.
  static constexpr std::size_t kRememberedBoards = 1 << 14;
  struct Memory {
    std::atomic_flag is_busy;
    std::uint64_t key = 0;
    PointSet caught;
  };

  void remember(const Position& position, const PointSet& caught) const;
  PointSet caught_in(const Position& position) const;

  bool area_assumes_suicide_;
  mutable std::vector<Memory> memories_ = std::vector<Memory>(kRememberedBoards);
};

}  // namespace hayago::outside
