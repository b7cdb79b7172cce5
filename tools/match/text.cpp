#include "tools/match/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace hayago::match {
namespace {

constexpr std::size_t kExcerptBytes = 200;

// The bytes of the first character if it is printable UTF-8, otherwise 0.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr char32_t kLeast[] = {0xa0, 0x800, 0x10000};  // Below lie controls and overlong forms.
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeast[length - 2] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    result += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string excerpt(std::string_view text) {
  return printable(text.substr(0, kExcerptBytes)) + (text.size() > kExcerptBytes ? "..." : "");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string format_tally(const Tally& tally) {
  const std::string decisive = fmt::format("{}-{}", tally.wins, tally.losses);
  return tally.draws == 0 ? decisive : fmt::format("{}-{}", decisive, tally.draws);
}

std::string format_elo(double elo) { return std::round(elo) == 0 ? "0" : fmt::format("{:+.0f}", elo); }

std::string format_elo(const Estimate& elo) {
  return fmt::format("{} ({} to {})", format_elo(elo.value), format_elo(elo.low), format_elo(elo.high));
}

std::string format_win_rate(const Estimate& rate) {
  return fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * rate.value, 100 * rate.low, 100 * rate.high);
}

}  // namespace hayago::match
