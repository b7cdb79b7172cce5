// The rule sets, and their names as servers, editors and KataGo write them.
#include "engine/go/rules.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "engine/base/words.hpp"

namespace hayago {
namespace {

using enum RuleSet;

// All of these are squashed.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, RuleSet>>({
    {"chinese", kChinese},
    {"china", kChinese},
    {"cn", kChinese},
    {"zh", kChinese},
    {"中国", kChinese},
    {"中國", kChinese},
    {"중국", kChinese},
    {"japanese", kJapanese},
    {"japan", kJapanese},
    {"jpn", kJapanese},
    {"jp", kJapanese},
    {"日本", kJapanese},
    {"일본", kJapanese},
    {"korean", kJapanese},
    {"korea", kJapanese},
    {"kr", kJapanese},
    {"한국", kJapanese},
    {"韩国", kJapanese},
    {"韓国", kJapanese},
    {"日韩", kJapanese},
    {"aga", kAga},
    {"american", kAga},
    {"bga", kAga},
    {"british", kAga},
    {"french", kAga},
    {"tromptaylor", kTrompTaylor},
    {"tt", kTrompTaylor},
    {"newzealand", kNewZealand},
    {"nz", kNewZealand},
    {"ing", kIng},
    {"goe", kIng},
    {"应氏", kIng},
    {"應氏", kIng},
    {"agabutton", kAgaButton},
    {"stonescoring", kStoneScoring},
    {"ancientarea", kStoneScoring},
});

// What may follow a name without changing its meaning. So may a year.
constexpr auto kQualifiers =
    std::to_array<std::string_view>({"rule", "set", "scoring", "counting", "style", "kgs", "ogs", "sst",
                                     "goe", "ing", "s", "规则", "規則", "ルール", "式", "룰"});

constexpr auto kSetNames =
    std::to_array<std::string_view>({"chinese", "japanese", "aga", "tromp-taylor", "new-zealand", "ing",
                                     "stone-scoring", "aga-button", "custom"});
constexpr auto kKoNames = std::to_array<std::string_view>({"SIMPLE", "POSITIONAL", "SITUATIONAL"});
constexpr auto kCountingNames = std::to_array<std::string_view>({"AREA", "TERRITORY"});
constexpr auto kTaxNames = std::to_array<std::string_view>({"NONE", "SEKI", "ALL"});
constexpr auto kCompensationNames = std::to_array<std::string_view>({"0", "N-1", "N"});

std::string_view name_of(auto value, const auto& names) { return names[static_cast<int>(value)]; }

bool take(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

// The place in `names` of the one that starts the text.
template <typename Enum>
bool take_one_of(std::string_view& text, const auto& names, Enum& value) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!take(text, squashed(names[index]))) continue;
    value = static_cast<Enum>(index);
    return true;
  }
  return false;
}

bool take_switch(std::string_view& text, bool& value) {
  value = take(text, "1") || take(text, "true");
  return value || take(text, "0") || take(text, "false");
}

bool only_qualifies(std::string_view text, const Rules& rules) {
  const bool counts_area = rules.counting == Counting::kArea;
  while (!text.empty()) {
    if (std::ranges::any_of(kQualifiers, [&](std::string_view word) { return take(text, word); })) continue;
    if (counts_area && take(text, "area")) continue;
    if ((!counts_area || rules.set == kAga) && take(text, "territory")) continue;
    if (text.front() < '0' || text.front() > '9') return false;
    text.remove_prefix(1);
  }
  return true;
}

// Squashed, KataGo's short form and its JSON differ only in their keys.
std::optional<Rules> parse_katago_rules(std::string_view text) {
  Rules rules{.set = kCustom, .compensation = Compensation::kNone};
  bool has_counting = false;
  std::optional<Tax> tax;
  while (!text.empty()) {
    bool is_known = false;
    if (take(text, "ko")) {
      is_known = take_one_of(text, kKoNames, rules.ko);
    } else if (take(text, "score") || take(text, "scoring")) {
      is_known = has_counting = take_one_of(text, kCountingNames, rules.counting);
    } else if (take(text, "tax")) {
      is_known = take_one_of(text, kTaxNames, tax.emplace());
    } else if (take(text, "suicide") || take(text, "sui")) {
      is_known = take_switch(text, rules.allows_suicide);
    } else if (take(text, "whb") || take(text, "whitehandicapbonus")) {
      is_known = take_one_of(text, kCompensationNames, rules.compensation);
    } else if (take(text, "button") || take(text, "hasbutton")) {
      is_known = take_switch(text, rules.has_button);
    } else if (take(text, "fpok") || take(text, "friendlypassok")) {
      is_known = take_switch(text, rules.removes_dead_stones);
    }
    if (!is_known) return std::nullopt;
  }
  const bool counts_territory = rules.counting == Counting::kTerritory;
  if (!has_counting || (counts_territory && rules.has_button)) return std::nullopt;
  rules.tax = tax.value_or(counts_territory ? Tax::kSeki : Tax::kNone);
  // Capturing dead stones would cost territory.
  if (counts_territory) rules.removes_dead_stones = true;
  return rules;
}

}  // namespace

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

std::string_view rule_set_name(RuleSet set) { return name_of(set, kSetNames); }

std::string format_rules(const Rules& rules) {
  if (rules.set != kCustom) return std::string(rule_set_name(rules.set));
  return fmt::format("ko{}score{}tax{}sui{:d}{}whb{}{}", name_of(rules.ko, kKoNames),
                     name_of(rules.counting, kCountingNames), name_of(rules.tax, kTaxNames),
                     rules.allows_suicide, rules.has_button ? "button1" : "",
                     name_of(rules.compensation, kCompensationNames),
                     rules.removes_dead_stones ? "" : "fpok0");
}

std::string format_rules_as_json(const Rules& rules) {
  return fmt::format(R"({{"friendlyPassOk":{},"hasButton":{},"ko":"{}","scoring":"{}","suicide":{},)"
                     R"("tax":"{}","whiteHandicapBonus":"{}"}})",
                     rules.removes_dead_stones, rules.has_button, name_of(rules.ko, kKoNames),
                     name_of(rules.counting, kCountingNames), rules.allows_suicide,
                     name_of(rules.tax, kTaxNames), name_of(rules.compensation, kCompensationNames));
}

std::optional<Rules> parse_rules(std::string_view text) {
  const std::string word = squashed(text);
  for (const auto& [spelling, set] : kSpellings) {
    std::string_view rest = word;
    if (take(rest, spelling) && only_qualifies(rest, Rules::of(set))) return Rules::of(set);
  }
  return parse_katago_rules(word);
}

}  // namespace hayago
