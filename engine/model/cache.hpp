// A model's latest answers, for positions that come up again: by another order of moves, after an undo, or in
// the search of the next turn.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>

#include "engine/model/model.hpp"

namespace hayago {

// Thread-safe. All its users must have the same model.
class EvaluationCache {
 public:
  // Of the whole state. Of the moves that led to it only the last counts, which shapes the policy most.
  static std::uint64_t key_of(const Question& question);

  // Memory is taken as it fills.
  explicit EvaluationCache(std::size_t max_bytes);

  std::optional<Evaluation> find(std::uint64_t key) const;
  // Replaces whatever has the key's slot.
  void store(std::uint64_t key, const Evaluation& evaluation);
  void clear();

 private:
  static constexpr std::size_t kShards = 64;

  struct Slot {
    std::uint64_t key = 0;
    std::unique_ptr<Evaluation> evaluation;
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
