// Says in words how two matches differ.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tools/match/settings.hpp"

namespace hayago::match {

// The first setting in which the two differ: "komi 7.5, not 6.5". An unknown engine version equals any.
std::optional<std::string> first_difference(const MatchSettings& stored, const MatchSettings& wanted);

// Throws UsageError, for a folder that differs from what is wanted as the words say.
[[noreturn]] void refuse_folder(const std::filesystem::path& folder, const std::string& difference);

}  // namespace hayago::match
