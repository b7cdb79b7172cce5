// Where each feature's weight lies in the two vectors of Weights. This is part of the weights files' format.
#pragma once

#include "kernels/playout/heavy/features.hpp"

namespace hayago {

// Both vectors start with one weight for each pattern class.
inline constexpr int kPatternClassCount = 27'174;

namespace playout_layout {
inline constexpr int kBoost = kPatternClassCount;      // By motive.
inline constexpr int kAcceptance = kBoost + kMotives;  // By risk.
inline constexpr int kSize = kAcceptance + kRisks;
}  // namespace playout_layout

namespace prior_layout {
inline constexpr int kStoneCounts = 7;  // 0, 1, 2, 3, 4 to 5, 6 to 9, more.
inline constexpr int kDistances = 32;   // 0 for no move.
inline constexpr int kLines = 7;
// Distances and lines mean something else on a small board, so they have a second set of weights there.
inline constexpr int kBoardKinds = 2;
inline constexpr int kLargestSmallBoard = 11;

inline constexpr int kTactic = kPatternClassCount;  // By motive.
inline constexpr int kRisk = kTactic + kMotives;
inline constexpr int kCaptured = kRisk + kRisks;
inline constexpr int kRescued = kCaptured + kStoneCounts;
inline constexpr int kTrapped = kRescued + kStoneCounts;
inline constexpr int kLastDistance = kTrapped + kStoneCounts;
inline constexpr int kPreviousDistance = kLastDistance + kBoardKinds * kDistances;
inline constexpr int kLine = kPreviousDistance + kBoardKinds * kDistances;  // By the lines from both edges.
inline constexpr int kSize = kLine + kBoardKinds * kLines * kLines;
}  // namespace prior_layout

}  // namespace hayago
