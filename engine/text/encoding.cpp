// Text from files and other programs: UTF-8, UTF-16, and what is safe to print.
#include "engine/text/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace hayago {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr std::array<char32_t, 5> kSmallestOfLength = {0, 0, 0x80, 0x800, 0x10000};
constexpr char32_t kLargestCharacter = 0x10FFFF;
constexpr char32_t kHighSurrogates = 0xD800;
constexpr char32_t kLowSurrogates = 0xDC00;
constexpr std::size_t kExcerptBytes = 200;

bool is_in(char32_t surrogates, char32_t code) { return (code & ~char32_t{0x3FF}) == surrogates; }

void append_utf8(std::string& text, char32_t code) {
  int length = 4;
  while (code < kSmallestOfLength[length]) --length;
  const char32_t lead = length == 1 ? 0 : 0xFF00U >> length;
  text += static_cast<char>(lead | code >> 6 * (length - 1));
  for (int rest = length - 2; rest >= 0; --rest) text += static_cast<char>(0x80 | (code >> 6 * rest & 0x3F));
}

// C0, delete, or the UTF-8 of C1.
bool starts_with_control(std::string_view text) {
  return text < " " || text.starts_with('\x7f') || (text >= "\xc2\x80" && text < "\xc2\xa0");
}

}  // namespace

int utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const int length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || std::ssize(text) < length) return 0;
  char32_t code = lead & 0x7FU >> length;
  for (const char letter : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::countl_one(byte) != 1) return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  const bool surrogate = is_in(kHighSurrogates, code) || is_in(kLowSurrogates, code);
  return code < kSmallestOfLength[length] || code > kLargestCharacter || surrogate ? 0 : length;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const int length = utf8_length(text);
    valid += length > 0 ? text.substr(0, length) : kReplacementCharacter;
    text.remove_prefix(length > 0 ? length : 1);
  }
  return valid;
}

std::optional<std::string> from_utf16(std::string_view text) {
  if (text.size() < 2) return std::nullopt;
  const bool big_endian = text.starts_with("\xFE\xFF") || (text[0] == 0 && text[1] != 0);
  const bool little_endian = text.starts_with("\xFF\xFE") || (text[0] != 0 && text[1] == 0);
  if (!big_endian && !little_endian) return std::nullopt;

  const auto unit = [&](std::size_t offset) -> char32_t {
    if (offset + 2 > text.size()) return 0;
    const auto first = static_cast<unsigned char>(text[offset]);
    const auto second = static_cast<unsigned char>(text[offset + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string converted;
  for (std::size_t offset = 0; offset + 2 <= text.size(); offset += 2) {
    char32_t code = unit(offset);
    if (is_in(kHighSurrogates, code) && is_in(kLowSurrogates, unit(offset + 2))) {
      offset += 2;
      code = kSmallestOfLength[4] + ((code - kHighSurrogates) << 10) + (unit(offset) - kLowSurrogates);
    }
    append_utf8(converted, code);
  }
  return converted;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = starts_with_control(text) ? 0 : utf8_length(text);
    result += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string excerpt(std::string_view text) {
  return printable(text.substr(0, kExcerptBytes)) + (text.size() > kExcerptBytes ? "..." : "");
}

}  // namespace hayago
