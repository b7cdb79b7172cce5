// The report: one page of HTML that needs no other file. Only the replay of a game takes its script.
#pragma once

#include <filesystem>
#include <string>

#include "tools/match/standings.hpp"

namespace hayago::match {

// The moves come from the SGF files in the match's folder.
std::string make_report(const Standings& standings, const std::filesystem::path& folder);

}  // namespace hayago::match
