// The value of the `rank` option: a choice, which also takes "5 kyu" and "2dan".
#pragma once

#include "engine/play/option_values.hpp"

namespace hayago::option_values {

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

}  // namespace hayago::option_values
