#include "engine/base/encoding.hpp"

#include <boost/locale/encoding.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/words.hpp"

namespace hayago {
namespace {

namespace conv = boost::locale::conv;
namespace utf = boost::locale::utf;

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr std::size_t kExcerptBytes = 200;

// Files name a national standard, but hold the larger set that Windows makes of it. Strict Shift-JIS would
// also turn each backslash into a yen sign.
constexpr auto kSupersets = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"gb2312", "GB18030"},
    {"gbk", "GB18030"},
    {"euccn", "GB18030"},
    {"shiftjis", "CP932"},
    {"sjis", "CP932"},
    {"xsjis", "CP932"},
    {"mskanji", "CP932"},
    {"euckr", "CP949"},
    {"ksc5601", "CP949"},
    {"ksc56011987", "CP949"},
    {"latin1", "ISO-8859-1"},
});

// C0, delete, or the UTF-8 of C1.
bool starts_with_control(std::string_view text) {
  return text < " " || text.starts_with('\x7f') || (text >= "\xc2\x80" && text < "\xc2\xa0");
}

}  // namespace

std::optional<DecodedText> to_utf8(std::string_view bytes, std::string_view charset) {
  const std::string name(look_up(kSupersets, squashed(charset)).value_or(charset));
  const auto convert = [&](conv::method_type method) {
    return conv::to_utf<char>(bytes.data(), bytes.data() + bytes.size(), name, method);
  };
  try {
    return DecodedText{convert(conv::stop)};
  } catch (const conv::conversion_error&) {
    return DecodedText{convert(conv::skip), false};
  } catch (const conv::invalid_charset_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> from_utf16(std::string_view bytes) {
  if (bytes.size() < 2) return std::nullopt;
  const bool big_endian = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  if (!big_endian && !little_endian) return std::nullopt;
  return to_utf8(bytes, big_endian ? "UTF-16BE" : "UTF-16LE").value().text;
}

int utf8_length(std::string_view text) {
  auto next = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
  return code == utf::illegal || code == utf::incomplete ? 0 : static_cast<int>(next - text.begin());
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
