// The rule sets, and the ways in which they differ.
#include "engine/go/rules.hpp"

#include <array>
#include <cctype>
#include <string>
#include <utility>

namespace hayago {

Rules Rules::of(RuleSet set) {
  switch (set) {
    case RuleSet::kJapanese:
      return {.set = set, .counting = Counting::kTerritory, .compensation = Compensation::kNone};
    // With pass stones, AGA territory counting gives the same result as counting area.
    case RuleSet::kAga: return {.set = set, .compensation = Compensation::kAllButOneStone};
    case RuleSet::kTrompTaylor:
      return {.set = set,
              .compensation = Compensation::kNone,
              .allows_suicide = true,
              .removes_dead_stones = false};
    case RuleSet::kNewZealand:
      return {.set = set, .compensation = Compensation::kNone, .allows_suicide = true};
    case RuleSet::kChinese: break;
  }
  return {};
}

int Rules::handicap_points(int handicap) const {
  if (handicap == 0 || compensation == Compensation::kNone) return 0;
  return compensation == Compensation::kEveryStone ? handicap : handicap - 1;
}

std::string_view rule_set_name(RuleSet set) {
  switch (set) {
    case RuleSet::kJapanese: return "japanese";
    case RuleSet::kAga: return "aga";
    case RuleSet::kTrompTaylor: return "tromp-taylor";
    case RuleSet::kNewZealand: return "new-zealand";
    case RuleSet::kChinese: break;
  }
  return "chinese";
}

std::optional<RuleSet> parse_rule_set(std::string_view text) {
  static constexpr auto kSpellings = std::to_array<std::pair<std::string_view, RuleSet>>({
      {"chinese", RuleSet::kChinese},
      {"cn", RuleSet::kChinese},
      {"japanese", RuleSet::kJapanese},
      {"jp", RuleSet::kJapanese},
      {"korean", RuleSet::kJapanese},
      {"aga", RuleSet::kAga},
      {"tromptaylor", RuleSet::kTrompTaylor},
      {"newzealand", RuleSet::kNewZealand},
      {"nz", RuleSet::kNewZealand},
  });
  std::string word;
  for (const char letter : text) {
    if (letter == '-' || letter == '_' || letter == ' ') continue;
    word += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (const auto& [spelling, set] : kSpellings) {
    if (word == spelling) return set;
  }
  return std::nullopt;
}

}  // namespace hayago
