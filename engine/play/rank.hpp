// The amateur ranks that Hayago can play at.
#pragma once

namespace hayago {

struct Rank {
  int level = 0;  // 1 is 1 dan, 0 is 1 kyu, -1 is 2 kyu.

  static constexpr Rank kyu(int number) { return {1 - number}; }
  static constexpr Rank dan(int number) { return {number}; }

  friend bool operator==(Rank, Rank) = default;
};

inline constexpr Rank kWeakestRank = Rank::kyu(20);
inline constexpr Rank kStrongestRank = Rank::dan(5);

}  // namespace hayago
