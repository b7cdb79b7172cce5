// A model's latest answers, for positions that come up again: by another order of moves, after an undo, or in
// the search of the next turn.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "engine/base/system.hpp"
#include "engine/model/model.hpp"

namespace hayago {

// All that a search takes from the answer for a leaf, besides the ownership.
struct Verdict {
  static constexpr int kMoves = 16;

  Estimate value;
  float area_stdev = 0;
  std::uint8_t move_count = 0;
  bool has_all_moves = false;
  // The likeliest moves, by Point::index. The pass follows the last point.
  std::array<std::uint16_t, kMoves> places{};
  std::array<float, kMoves> priors{};
};

// Thread-safe. All its users must have the same model. Answers with ownership are kept apart from those
// without, which take a twentieth of the room.
class EvaluationCache {
 public:
  // Of the whole state. Of the moves that led to it only the last counts, which shapes the policy most.
  static std::uint64_t key_of(const Question& question);

  // Memory is taken as it fills.
  explicit EvaluationCache(std::size_t max_bytes);

  // For a cache that will soon be full: it gets quicker, and takes its memory in larger steps.
  void expect_heavy_use();

  void prefetch(std::uint64_t key, bool with_ownership) const;
  bool find(std::uint64_t key, Verdict& verdict, std::span<float> ownership) const;
  // Replaces whatever has the key's slot.
  void store(std::uint64_t key, const Verdict& verdict, std::span<const float> ownership);
  void clear() { generation_ += kGenerationStep; }

 private:
  static constexpr std::uint64_t kGenerationStep = 0x9e3779b97f4a7c15;

  struct Slot;
  struct Table {
    Table(std::size_t max_bytes, std::size_t bytes_per_slot);

    std::size_t slot_bytes;
    std::size_t slots;
    Pages pages;
  };

  Slot& slot_of(std::uint64_t key, bool with_ownership) const;
  // Calls `use(slot, stamp)` under the slot's lock, unless another thread has that.
  template <class Use>
  bool try_slot(std::uint64_t key, bool with_ownership, Use use) const;

  std::array<Table, 2> tables_;
  std::atomic<bool> is_heavily_used_ = false;
  std::atomic<std::uint64_t> generation_ = kGenerationStep;  // Is added to the keys.
};

}  // namespace hayago
