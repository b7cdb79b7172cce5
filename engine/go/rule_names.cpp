// The names of rule sets, as servers, editors and KataGo write them.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "engine/base/words.hpp"
#include "engine/go/rules.hpp"

namespace hayago {
namespace {

using enum RuleSet;

// All of these are squashed. Where one word starts another, the longer comes first.
constexpr auto kSpellings = std::to_array<std::pair<std::string_view, RuleSet>>({
    {"chinese", kChinese}, {"china", kChinese},
    {"cn", kChinese},      {"zh", kChinese},
    {"中国", kChinese},    {"中國", kChinese},
    {"중국", kChinese},    {"japanese", kJapanese},
    {"japan", kJapanese},  {"jpn", kJapanese},
    {"jp", kJapanese},     {"日本", kJapanese},
    {"일본", kJapanese},   {"korean", kJapanese},
    {"korea", kJapanese},  {"kr", kJapanese},
    {"한국", kJapanese},   {"韩国", kJapanese},
    {"韓国", kJapanese},   {"日韩", kJapanese},
    {"aga", kAga},         {"american", kAga},
    {"bga", kAga},         {"british", kAga},
    {"french", kAga},      {"tromptaylor", kTrompTaylor},
    {"tt", kTrompTaylor},  {"newzealand", kNewZealand},
    {"nz", kNewZealand},   {"ing", kIng},
    {"goe", kIng},         {"应氏", kIng},
    {"應氏", kIng},
});

// What may follow a name without changing its meaning. So may a year.
constexpr auto kQualifiers =
    std::to_array<std::string_view>({"rule", "set", "scoring", "counting", "style", "kgs", "ogs", "sst",
                                     "goe", "ing", "s", "规则", "規則", "ルール", "式", "룰"});

constexpr auto kKoNames = std::to_array<std::string_view>({"SIMPLE", "POSITIONAL", "SITUATIONAL"});
constexpr auto kCompensationNames = std::to_array<std::string_view>({"0", "N-1", "N"});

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
  std::optional<bool> taxes_seki;
  while (!text.empty()) {
    bool is_known = false;
    bool flag = false;
    if (take(text, "ko")) {
      is_known = take_one_of(text, kKoNames, rules.ko);
    } else if (take(text, "score") || take(text, "scoring")) {
      is_known = has_counting = take_one_of(text, std::array{"area", "territory"}, rules.counting);
    } else if (take(text, "tax")) {
      is_known = take_one_of(text, std::array{"none", "seki"}, taxes_seki.emplace());
    } else if (take(text, "suicide") || take(text, "sui")) {
      is_known = take_switch(text, rules.allows_suicide);
    } else if (take(text, "whb") || take(text, "whitehandicapbonus")) {
      is_known = take_one_of(text, kCompensationNames, rules.compensation);
    } else if (take(text, "button") || take(text, "hasbutton")) {
      is_known = take_switch(text, flag) && !flag;
    } else if (take(text, "fpok") || take(text, "friendlypassok")) {
      is_known = take_switch(text, rules.removes_dead_stones);
    }
    if (!is_known) return std::nullopt;
  }
  // Eyes in a seki count by area, and never as territory.
  const bool counts_territory = rules.counting == Counting::kTerritory;
  if (!has_counting || taxes_seki.value_or(counts_territory) != counts_territory) return std::nullopt;
  // Capturing dead stones would cost territory.
  if (counts_territory) rules.removes_dead_stones = true;
  return rules;
}

}  // namespace

std::string_view rule_set_name(RuleSet set) {
  switch (set) {
    case kJapanese: return "japanese";
    case kAga: return "aga";
    case kTrompTaylor: return "tromp-taylor";
    case kNewZealand: return "new-zealand";
    case kIng: return "ing";
    case kCustom: return "custom";
    case kChinese: break;
  }
  return "chinese";
}

std::string format_rules(const Rules& rules) {
  if (rules.set != kCustom) return std::string(rule_set_name(rules.set));
  return fmt::format("ko{}score{}sui{:d}whb{}{}", kKoNames[static_cast<int>(rules.ko)],
                     rules.counting == Counting::kArea ? "AREAtaxNONE" : "TERRITORYtaxSEKI",
                     rules.allows_suicide, kCompensationNames[static_cast<int>(rules.compensation)],
                     rules.removes_dead_stones ? "" : "fpok0");
}

std::string format_rules_as_json(const Rules& rules) {
  const bool counts_area = rules.counting == Counting::kArea;
  return fmt::format(R"({{"friendlyPassOk":{},"hasButton":false,"ko":"{}","scoring":"{}","suicide":{},)"
                     R"("tax":"{}","whiteHandicapBonus":"{}"}})",
                     rules.removes_dead_stones, kKoNames[static_cast<int>(rules.ko)],
                     counts_area ? "AREA" : "TERRITORY", rules.allows_suicide, counts_area ? "NONE" : "SEKI",
                     kCompensationNames[static_cast<int>(rules.compensation)]);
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
