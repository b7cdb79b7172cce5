// The JSON of match.json and results.jsonl.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/match/record.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {

inline constexpr int kFormatVersion = 1;

// Both end in a newline. The record has no other.
std::string format_settings(const MatchSettings& settings, Shard shard = {});
std::string format_record(const GameRecord& record);

// All throw std::runtime_error for text that is damaged, or of another version.
MatchSettings parse_settings(std::string_view text);
Shard parse_stored_shard(std::string_view settings_text);  // The whole match if it names none.
GameRecord parse_record(std::string_view line);

// The first setting in which the two differ: "komi 7.5, not 6.5". An unknown engine version equals any.
std::optional<std::string> first_difference(const MatchSettings& stored, const MatchSettings& wanted);

}  // namespace hayago::match
