// Words and numbers as people write them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hayago {

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// Whatever their case.
inline bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

// In lower case, without ASCII's spaces and punctuation, so that the spellings of a name are equal.
inline std::string squashed(std::string_view text) {
  std::string word;
  for (const unsigned char letter : text) {
    if (letter >= 0x80 || std::isalnum(letter) != 0) word += static_cast<char>(std::tolower(letter));
  }
  return word;
}

// Always at least one part.
inline std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    parts.emplace_back(text.substr(0, end));
  parts.emplace_back(text);
  return parts;
}

// "1 game", "2 games".
inline std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// "4:05", "1:04:05".
inline std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

// The value beside a word in a table of pairs.
template <typename Table>
auto look_up(const Table& table, std::string_view word) -> std::optional<decltype(table[0].second)> {
  for (const auto& [key, value] : table) {
    if (key == word) return value;
  }
  return std::nullopt;
}

// The whole text as a finite number, with at most one sign.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || rest != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

// For options and flags, which take no plus sign.
template <typename T>
std::optional<T> parse_in_range(std::string_view text, T min, T max) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc{} && stop == end && value >= min && value <= max) return value;
  return std::nullopt;
}

template <typename T>
std::string describe_range(T min, T max) {
  return fmt::format("{} from {} to {}", std::is_integral_v<T> ? "a whole number" : "a number", min, max);
}

}  // namespace hayago
