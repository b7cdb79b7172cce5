// The rule sets, and the ways in which they differ.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hayago {

// Custom rules are given part by part, as KataGo spells them.
enum class RuleSet : std::uint8_t {
  kChinese,
  kJapanese,
  kAga,
  kTrompTaylor,
  kNewZealand,
  kIng,
  kStoneScoring,
  kAgaButton,
  kCustom
};

// Which repetitions are forbidden.
enum class KoRule : std::uint8_t {
  kSimple,       // Only retaking a ko at once.
  kPositional,   // Any earlier position.
  kSituational,  // Any earlier position with the same player to move.
};

enum class Counting : std::uint8_t {
  kArea,       // Stones and territory.
  kTerritory,  // Territory and prisoners.
};

// Which of a player's empty points do not count.
enum class Tax : std::uint8_t {
  kNone,
  kSeki,  // The eyes of a seki.
  kAll,   // Those, and two for each other group.
};

// What White gets for a handicap of N stones.
enum class Compensation : std::uint8_t { kNone, kAllButOneStone, kEveryStone };

struct Rules {
  RuleSet set = RuleSet::kChinese;
  Counting counting = Counting::kArea;
  Compensation compensation = Compensation::kEveryStone;
  KoRule ko = KoRule::kPositional;  // Hayago's own moves obey positional superko under any rule.
  bool allows_suicide = false;      // Of two or more stones. Hayago accepts it but never plays it.
  bool removes_dead_stones = true;  // If not, they have to be captured before the game ends.
  Tax tax = counting == Counting::kArea ? Tax::kNone : Tax::kSeki;
  bool has_button = false;  // The first pass earns half a point, and is no step towards the end.

  static Rules of(RuleSet set);

  int handicap_points(int handicap) const;
  double usual_komi(int handicap) const;

  friend bool operator==(const Rules&, const Rules&) = default;
};

// "chinese", "tromp-taylor", "custom" and so on.
std::string_view rule_set_name(RuleSet set);

// The set's name, or for custom rules KataGo's string: "koSIMPLEscoreAREAtaxNONEsui0whbN".
std::string format_rules(const Rules& rules);

// KataGo's JSON object, on one line.
std::string format_rules_as_json(const Rules& rules);

// Takes those in any case and punctuation, and what servers and SGF files write: "NZ", "Japanese (1989)".
// None for rules that Hayago cannot count by.
std::optional<Rules> parse_rules(std::string_view text);

}  // namespace hayago
