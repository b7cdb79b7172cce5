// The rule sets, and the ways in which they differ.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hayago {

enum class RuleSet : std::uint8_t { kChinese, kJapanese, kAga, kTrompTaylor, kNewZealand };

enum class Counting : std::uint8_t {
  kArea,       // Stones and territory.
  kTerritory,  // Territory and prisoners; eyes in a seki do not count.
};

// What White gets for a handicap of N stones.
enum class Compensation : std::uint8_t { kNone, kAllButOneStone, kEveryStone };

struct Rules {
  RuleSet set = RuleSet::kChinese;
  Counting counting = Counting::kArea;
  Compensation compensation = Compensation::kEveryStone;
  bool allows_suicide = false;      // Of two or more stones. Hayago accepts it but never plays it.
  bool removes_dead_stones = true;  // If not, they have to be captured before the game ends.

  static Rules of(RuleSet set);

  int handicap_points(int handicap) const;

  friend bool operator==(const Rules&, const Rules&) = default;
};

// "chinese", "japanese", "aga", "tromp-taylor" or "new-zealand".
std::string_view rule_set_name(RuleSet set);

// Takes those names in any case and punctuation, and what servers and SGF files write: "NZ", "Korean".
std::optional<RuleSet> parse_rule_set(std::string_view text);

}  // namespace hayago
