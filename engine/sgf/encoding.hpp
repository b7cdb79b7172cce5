// The little that SGF needs to know about Unicode.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hayago::sgf {

// The bytes in the UTF-8 character that starts `text`; 0 if there is no valid one.
int utf8_length(std::string_view text);

// Replaces each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text);

// The text in UTF-8 if it is UTF-16, of either byte order and with or without a mark.
std::optional<std::string> from_utf16(std::string_view text);

}  // namespace hayago::sgf
