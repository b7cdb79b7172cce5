// The kinds of value that rows of the option table are made from.
//
// A `Field` is a generic lambda that picks a member out of an EngineOptions, const or not.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <type_traits>
#include <utility>

#include "engine/play/options.hpp"

namespace hayago::option_values {

template <typename Field>
using TypeOf = std::remove_cvref_t<std::invoke_result_t<Field, EngineOptions&>>;

inline bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

template <typename T>
std::optional<T> parse_in_range(std::string_view text, T min, T max) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc{} && stop == end && value >= min && value <= max) return value;
  return std::nullopt;
}

template <typename T>
std::string describe_range(T min, T max) {
  return fmt::format("{} from {} to {}", std::is_integral_v<T> ? "a whole number" : "a number", min, max);
}

template <typename Field>
OptionValue number(Field field, const char* placeholder, TypeOf<Field> min, TypeOf<Field> max) {
  return {OptionValue::Kind::kNumber, placeholder, describe_range(min, max),
          [=](EngineOptions& options, std::string_view text) {
            const auto value = parse_in_range(text, min, max);
            if (value) field(options) = *value;
            return value.has_value();
          },
          [=](const EngineOptions& options) { return fmt::to_string(field(options)); }};
}

// A number, or a word for the field's empty value (no number in an optional, else 0).
template <typename Field, typename T>
OptionValue number_or(std::string_view word, Field field, const char* placeholder, T min, T max) {
  return {OptionValue::Kind::kNumber, placeholder, fmt::format("{}, or {}", describe_range(min, max), word),
          [=](EngineOptions& options, std::string_view text) {
            if (same_word(text, word)) {
              field(options) = {};
              return true;
            }
            const auto value = parse_in_range(text, min, max);
            if (value) field(options) = *value;
            return value.has_value();
          },
          [=](const EngineOptions& options) {
            if (field(options) == TypeOf<Field>{}) return std::string(word);
            return fmt::to_string(std::optional<T>(field(options)).value_or(T{}));
          }};
}

// Numbers with commas between them, or a word for none.
template <typename Field>
OptionValue numbers_or(std::string_view word, Field field, const char* placeholder, int min, int max) {
  return {OptionValue::Kind::kNumber, placeholder,
          fmt::format("{}, several with commas between, or {}", describe_range(min, max), word),
          [=](EngineOptions& options, std::string_view text) {
            std::vector<int> values;
            for (std::size_t first = 0; first <= text.size() && !same_word(text, word);) {
              const std::size_t end = std::min(text.find(',', first), text.size());
              const auto value = parse_in_range(text.substr(first, end - first), min, max);
              if (!value) return false;
              values.push_back(*value);
              first = end + 1;
            }
            field(options) = values;
            return true;
          },
          [=](const EngineOptions& options) {
            return field(options).empty() ? std::string(word)
                                          : fmt::to_string(fmt::join(field(options), ","));
          }};
}

// The words name the enumerators in their order.
template <typename Field>
OptionValue choice(Field field, const std::vector<std::string_view>& words) {
  return {OptionValue::Kind::kChoice,
          fmt::to_string(fmt::join(words, "|")),
          fmt::format("{}{}", words.size() > 1 ? "one of " : "", fmt::join(words, ", ")),
          [=](EngineOptions& options, std::string_view text) {
            const auto found = std::ranges::find_if(words, [&](auto word) { return same_word(word, text); });
            if (found != words.end()) field(options) = static_cast<TypeOf<Field>>(found - words.begin());
            return found != words.end();
          },
          [=](const EngineOptions& options) { return std::string(words[static_cast<int>(field(options))]); },
          words};
}

template <typename Field>
OptionValue on_off(Field field) {
  return {OptionValue::Kind::kSwitch, "", "true or false",
          [=](EngineOptions& options, std::string_view text) {
            const auto is_text = [&](std::string_view word) { return same_word(word, text); };
            const bool on = std::ranges::any_of(std::array{"true", "yes", "on", "1"}, is_text);
            const bool off = std::ranges::any_of(std::array{"false", "no", "off", "0"}, is_text);
            if (on || off) field(options) = on;
            return on || off;
          },
          [=](const EngineOptions& options) { return std::string(field(options) ? "true" : "false"); }};
}

template <typename Field>
OptionValue text(Field field, const char* placeholder) {
  return {OptionValue::Kind::kText, placeholder, "one line of text",
          [=](EngineOptions& options, std::string_view line) {
            if (line.find_first_of("\r\n") != std::string_view::npos) return false;
            field(options) = line;
            return true;
          },
          [=](const EngineOptions& options) { return field(options); }};
}

// The value of the `rank` option: a choice, which also takes "5 kyu" and "2dan".
inline constexpr std::string_view kFullStrength = "full";

inline std::string format_rank(Rank rank) {
  return rank.level > 0 ? fmt::format("{}d", rank.level) : fmt::format("{}k", 1 - rank.level);
}

inline std::optional<Rank> parse_rank(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  std::string_view unit = text.substr(digits.size());
  if (unit.starts_with(' ') || unit.starts_with('-')) unit.remove_prefix(1);
  const bool is_dan = same_word(unit, "d") || same_word(unit, "dan");
  const bool is_kyu = same_word(unit, "k") || same_word(unit, "kyu");
  const auto number = parse_in_range(digits, 1, is_dan ? kStrongestRank.level : 1 - kWeakestRank.level);
  if (!number || !(is_dan || is_kyu)) return std::nullopt;
  return is_dan ? Rank::dan(*number) : Rank::kyu(*number);
}

inline OptionValue rank_value() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{std::string(kFullStrength)};
    for (Rank rank = kStrongestRank; rank.level >= kWeakestRank.level; --rank.level)
      all.push_back(format_rank(rank));
    return all;
  }();
  return {OptionValue::Kind::kChoice,
          "RANK",
          fmt::format("{} to 1k, 1d to {}, or {}", names.back(), format_rank(kStrongestRank), kFullStrength),
          [](EngineOptions& options, std::string_view text) {
            const std::optional<Rank> rank = parse_rank(text);
            if (!rank && !same_word(text, kFullStrength)) return false;
            options.move.rank = rank;
            return true;
          },
          [](const EngineOptions& options) {
            return options.move.rank ? format_rank(*options.move.rank) : std::string(kFullStrength);
          },
          {names.begin(), names.end()}};
}

// The value of the `rules` option: a choice, which also takes other spellings and KataGo's rule strings.
inline OptionValue rules_value() {
  std::vector<std::string_view> names;
  for (int set = 0; set < static_cast<int>(RuleSet::kCustom); ++set) {
    names.push_back(rule_set_name(static_cast<RuleSet>(set)));
  }
  return {OptionValue::Kind::kChoice,
          "NAME",
          fmt::format("one of {}, or a KataGo rule string", fmt::join(names, ", ")),
          [](EngineOptions& options, std::string_view text) {
            const std::optional<Rules> rules = parse_rules(text);
            if (rules) options.game.rules = *rules;
            return rules.has_value();
          },
          [](const EngineOptions& options) { return format_rules(options.game.rules); },
          names};
}

}  // namespace hayago::option_values
