#include "engine/base/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

#include "engine/base/words.hpp"

namespace hayago {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr std::size_t kExcerptBytes = 200;

// Files name a national standard, but hold the larger set that Windows makes of it. Strict Shift-JIS would
// also turn each backslash into a yen sign.
constexpr auto kSupersets =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"gb2312", "GB18030"},
                                                                  {"gbk", "GB18030"},
                                                                  {"euccn", "GB18030"},
                                                                  {"shiftjis", "CP932"},
                                                                  {"sjis", "CP932"},
                                                                  {"mskanji", "CP932"},
                                                                  {"euckr", "CP949"},
                                                                  {"ksc5601", "CP949"},
                                                                  {"ksc56011987", "CP949"},
                                                                  {"latin1", "ISO-8859-1"}});

// Java and Windows have names of their own: "x-sjis", "MS949", "windows-949".
std::string iconv_name(std::string_view charset) {
  if (charset.starts_with("x-") || charset.starts_with("X-")) charset.remove_prefix(2);
  const std::string name = squashed(charset);
  for (const std::string_view prefix : {"ms", "windows", "cp"}) {
    if (name.starts_with(prefix) && parse_number<int>(name.substr(prefix.size())))
      return "CP" + name.substr(prefix.size());
  }
  return std::string(look_up(kSupersets, name).value_or(charset));
}

// C0, delete, or the UTF-8 of C1.
bool starts_with_control(std::string_view text) {
  return text < " " || text.starts_with('\x7f') || (text >= "\xc2\x80" && text < "\xc2\xa0");
}

}  // namespace

std::optional<DecodedText> to_utf8(std::string_view bytes, std::string_view charset) {
  iconv_t opened = iconv_open("UTF-8", iconv_name(charset).c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  DecodedText decoded;
  std::array<char, 4096> block;
  char* in = const_cast<char*>(bytes.data());
  // A last round with no input yields a character that was held back for its accents.
  for (std::size_t left = bytes.size(), was_left = 1; was_left > 0;) {
    was_left = left;
    char* out = block.data();
    std::size_t room = block.size();
    if (iconv(opened, left > 0 ? &in : nullptr, &left, &out, &room) == SIZE_MAX && errno != E2BIG) {
      decoded.is_whole = false;
      if (left > 0) ++in, --left;
    }
    decoded.text.append(block.data(), out);
  }
  return decoded;
}

std::optional<std::string> from_utf16(std::string_view bytes) {
  if (!bytes.starts_with("\xFE\xFF") && !bytes.starts_with("\xFF\xFE")) return std::nullopt;
  return to_utf8(bytes, "UTF-16").value().text;
}

int utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  const int length = std::countl_one(static_cast<unsigned char>(text.front()));
  if (length == 0) return 1;
  const auto is_follower = [](unsigned char byte) { return byte >> 6 == 2; };
  if (length == 1 || length > std::ssize(text) ||
      !std::ranges::all_of(text.substr(1, length - 1), is_follower))
    return 0;
  // What is left out would be a longer form than needed, half of a UTF-16 pair, or beyond Unicode.
  const auto within = [&](std::string_view first, std::string_view end) {
    return text >= first && text < end;
  };
  return within("\xC2", "\xE0") || within("\xE0\xA0", "\xED\xA0") || within("\xEE", "\xF0") ||
                 within("\xF0\x90", "\xF4\x90")
             ? length
             : 0;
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
