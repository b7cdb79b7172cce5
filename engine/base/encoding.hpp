// Text from files and other programs: its way into UTF-8, and what is safe to print.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hayago {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct DecodedText {
  std::string text;
  bool is_whole = true;  // If not, some bytes were no characters.
};

// None if the character set is unknown.
std::optional<DecodedText> to_utf8(std::string_view bytes, std::string_view charset);

// The text in UTF-8 if it starts with the mark of UTF-16, in either byte order.
std::optional<std::string> from_utf16(std::string_view bytes);

// The bytes in the UTF-8 character that starts `text`; 0 if there is no valid one.
int utf8_length(std::string_view text);

// Replaces each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text);

// Puts '?' for control characters, and for bytes that are not UTF-8.
std::string printable(std::string_view text);
// The printable start of a text, short enough for a message.
std::string excerpt(std::string_view text);

}  // namespace hayago
