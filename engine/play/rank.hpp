// The amateur ranks that Hayago can play at, and what a player of each can do.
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

struct Skill {
  double attention = 0;    // The rate at which it notices a move that nothing draws its eye to.
  double temperature = 1;  // Of its choice among the noticed moves. Near 0 it takes the policy's best.
  // The points by which a 19x19 game between such players may yet turn, as seen from its start.
  double swing = 0;
};

Skill skill_of(Rank rank);

}  // namespace hayago
