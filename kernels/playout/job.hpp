// What playouts are asked, and the sums that they give back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/board/position.hpp"

namespace hayago {

enum class PlayoutKind : std::uint8_t { kLight, kHeavy };

inline constexpr int kMaxLeafPlayouts = 255;  // What the one-byte counters of AmafCount hold.
inline constexpr int kMaxBatchLeaves = 8192;  // Well within a launch's grid, at some 40 MB of records.
inline constexpr int kMaxPathLength = 58;     // Makes a Leaf one 128-byte read.

// A position that some of a batch's leaves start from, and the terms of its game.
struct PlayoutRoot {
  Start start;
  float komi = 0;
  // If false, passes up to the leaf are forgotten, so that dead stones are captured before the count.
  bool passes_are_final = false;

  friend bool operator==(const PlayoutRoot&, const PlayoutRoot&) = default;
};

// What all leaves of a batch have in common.
struct PlayoutJob {
  std::vector<PlayoutRoot> roots;  // On boards of one size.
  PlayoutKind kind = PlayoutKind::kHeavy;
  std::uint64_t seed = 0;
  bool collect_amaf = false;
  bool collect_ownership = false;

  BoardSize board_size() const { return roots.front().start.position.size; }
};

// A position, given as legal moves of alternating colours from a root, and the playouts that it asks for.
struct alignas(128) Leaf {
  std::uint8_t length = 0;
  std::uint8_t playouts = 1;
  std::uint16_t root = 0;  // Its place in the job's roots.
  std::array<Move, kMaxPathLength> path;
  std::uint64_t first_playout = 0;  // Playout j draws from the random stream {seed, first_playout + j}.

  std::span<const Move> moves() const { return std::span(path).first(length); }
};

// Makes the leaves stand for the first root itself, with playouts that are numbered on from `first`.
inline void fill_with_root(std::span<Leaf> leaves, int playouts_each, std::uint64_t first = 0) {
  for (Leaf& leaf : leaves) {
    leaf = {.playouts = static_cast<std::uint8_t>(playouts_each), .first_playout = first};
    first += playouts_each;
  }
}

// Sums over a leaf's playouts. A score is Black's area less White's, without komi.
struct LeafTotals {
  std::uint32_t black_half_wins = 0;  // A win counts 2 and a draw 1.
  std::int32_t score = 0;
  std::uint32_t score_squared = 0;
  std::uint32_t moves = 0;
};

// For each colour: the playouts in which it was the first to play on a point, and those of them that it won.
struct AmafCount {
  std::array<std::uint8_t, 2> played;
  std::array<std::uint8_t, 2> won;
};

// For each colour: the playouts that ended with a point in its area.
struct OwnerCount {
  std::array<std::uint16_t, 2> owned;
};

// The spans follow Point::index, are empty unless the job asked for them, and last until the next submit.
struct LeafResult {
  LeafTotals totals;
  std::span<const AmafCount> amaf;
  std::span<const OwnerCount> ownership;
};

}  // namespace hayago
