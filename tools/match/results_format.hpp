// The JSON of match.json and results.jsonl.
#pragma once

#include <string>
#include <string_view>

#include "tools/match/record.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {

// Both end in a newline. The record has no other.
std::string format_settings(const MatchSettings& settings, Shard shard = {}, const RunFlags& run = {});
std::string format_record(const GameRecord& record);

// All throw std::runtime_error for text that is damaged, or of another version.
MatchSettings parse_settings(std::string_view text);
Shard parse_stored_shard(std::string_view settings_text);  // The whole match if it names none.
RunFlags parse_run_flags(std::string_view settings_text);
GameRecord parse_record(std::string_view line);

}  // namespace hayago::match
