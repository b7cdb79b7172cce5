// The heavy playouts' weights as integers, so that every backend draws the same moves.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/board/types.hpp"
#include "kernels/playout/heavy/features.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

inline constexpr std::uint32_t kPatternWeightOne = 32;
// A whole row's weights must add up in 16 bits.
inline constexpr std::uint32_t kMaxPatternWeight = 0xffff / kMaxBoardSize;

// A motive adds `pattern weight * boost >> kBoostShift` to a point.
inline constexpr int kBoostShift = 2;
inline constexpr std::uint32_t kMaxBoost = 0x7fff;

inline constexpr std::uint32_t kAlwaysAccept = 256;
// Bounds the draws that a move takes when only risky ones are left.
inline constexpr std::uint32_t kMinAcceptance = 8;

// Marks a pattern that passes Pattern::may_join_nakade. No weight comes this high.
inline constexpr std::uint32_t kNakadeHint = 1U << 31;

struct PatternTables {
  // By pattern code: the mover's weight in the low half and the opponent's in the high half. It is 0 for
  // suicide and for filling an own eye. It may come with kNakadeHint.
  const std::uint32_t* patterns = nullptr;
  std::array<std::uint32_t, kMotives + 1> boost{};
  // By risk: the chance, out of kAlwaysAccept, that a drawn move is played.
  std::array<std::uint32_t, kRisks> acceptance{};
};

// Owns the pattern table, which a device backend copies to its own memory.
class CompiledPatterns {
 public:
  explicit CompiledPatterns(const Weights& weights);
  CompiledPatterns(const CompiledPatterns&) = delete;
  CompiledPatterns& operator=(const CompiledPatterns&) = delete;

  const PatternTables& tables() const { return tables_; }

 private:
  std::vector<std::uint32_t> patterns_;
  PatternTables tables_;
};

}  // namespace hayago
