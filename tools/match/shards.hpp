// Keeps the shards of a match apart, and tells which of them a merge lacks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/match/standings.hpp"

namespace hayago::match {

// Throws UsageError if the folder, which holds these standings, belongs to another shard.
void require_shard(const std::filesystem::path& folder, const Standings& standings, Shard wanted);

// A line for each sign that the standings, merged from folders of these shards, are not the whole match.
std::vector<std::string> missing_parts(const Standings& standings, const std::vector<Shard>& merged);

}  // namespace hayago::match
