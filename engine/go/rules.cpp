// The rule sets, and the ways in which they differ.
#include "engine/go/rules.hpp"

namespace hayago {

Rules Rules::of(RuleSet set) {
  switch (set) {
    case RuleSet::kJapanese:
      return {.set = set,
              .counting = Counting::kTerritory,
              .compensation = Compensation::kNone,
              .ko = KoRule::kSimple};
    // With pass stones, AGA territory counting gives the same result as counting area.
    case RuleSet::kAga:
    case RuleSet::kAgaButton:
      return {.set = set,
              .compensation = Compensation::kAllButOneStone,
              .ko = KoRule::kSituational,
              .has_button = set == RuleSet::kAgaButton};
    case RuleSet::kStoneScoring:
      return {.set = set, .compensation = Compensation::kNone, .ko = KoRule::kSimple, .tax = Tax::kAll};
    case RuleSet::kTrompTaylor:
      return {.set = set,
              .compensation = Compensation::kNone,
              .allows_suicide = true,
              .removes_dead_stones = false};
    case RuleSet::kNewZealand:
      return {.set = set,
              .compensation = Compensation::kNone,
              .ko = KoRule::kSituational,
              .allows_suicide = true};
    // Superko stands in for Ing's own ko rule, which needs a judgement of life and death.
    case RuleSet::kIng: return {.set = set, .ko = KoRule::kSituational, .allows_suicide = true};
    case RuleSet::kCustom: return {.set = set};
    case RuleSet::kChinese: break;
  }
  return {};
}

int Rules::handicap_points(int handicap) const {
  if (handicap == 0 || compensation == Compensation::kNone) return 0;
  return compensation == Compensation::kEveryStone ? handicap : handicap - 1;
}

double Rules::usual_komi(int handicap) const {
  constexpr double kFair = 7;
  constexpr double kTieBreak = 0.5;
  if (handicap > 0) return kTieBreak;
  if (has_button || set == RuleSet::kNewZealand) return kFair;
  return counting == Counting::kArea ? kFair + kTieBreak : kFair - kTieBreak;
}

}  // namespace hayago
