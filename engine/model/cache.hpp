// The network's latest answers, for positions that come up again: by another order of moves, after an undo,
// or in the search of the next turn.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/network/input.hpp"
#include "kernels/network/output.hpp"

namespace hayago {

// Thread-safe. All its users must have the same network.
class NetworkCache {
 public:
  struct Answer {
    Symmetry symmetry;  // Under which the network saw the position.
    NetworkOutput output;
  };

  // Of the whole state. Of the moves that led to it only the last counts, which shapes the policy most.
  static std::uint64_t key_of(const Position& position, const GameTerms& terms);

  // Memory is taken as it fills.
  explicit NetworkCache(std::size_t max_bytes);

  // Null if there is none.
  std::shared_ptr<const Answer> find(std::uint64_t key) const;
  // Replaces whatever has the key's slot.
  void store(std::uint64_t key, int size, Symmetry symmetry, const NetworkOutput& output);
  void clear();

 private:
  static constexpr std::size_t kShards = 64;

  struct Slot {
    std::uint64_t key = 0;
    Symmetry symmetry;
    std::vector<float> values;  // The board's logits, its ownership, and the scalars.
  };
  struct Shard {
    mutable std::mutex mutex;
    std::vector<Slot> slots;  // Empty until the first is filled.
  };

  std::size_t slot_of(std::uint64_t key) const { return key / kShards % slots_per_shard_; }

  std::size_t slots_per_shard_;
  std::array<Shard, kShards> shards_;
};

}  // namespace hayago
