// A review as JSON, for scripts and for its page; and the lines from which an unfinished one resumes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/review/review.hpp"

namespace hayago::review {

std::string format_review(const Review& review, const std::string& source = "");

// With its newline. The key stands for the game and the settings.
std::string format_progress(std::string_view key, std::size_t turn, const Assessment& assessment);

// The assessments of a game's positions that the lines hold. Lines that are damaged or have another key are
// passed over, since searching again mends that.
std::vector<std::optional<Assessment>> parse_progress(const std::string& lines, std::string_view key,
                                                      std::size_t count, BoardSize size);

}  // namespace hayago::review
