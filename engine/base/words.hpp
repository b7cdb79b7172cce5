// Words and numbers as people write them.
#pragma once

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

// In lower case, without ASCII's spaces and punctuation, so that the spellings of a name are equal.
inline std::string squashed(std::string_view text) {
  std::string word;
  for (const unsigned char letter : text) {
    if (letter >= 0x80 || std::isalnum(letter) != 0) word += static_cast<char>(std::tolower(letter));
  }
  return word;
}

// Always at least one part.
std::vector<std::string> split(std::string_view text, char separator);

std::string count_of(std::size_t count, std::string_view noun);  // "1 game", "2 games".
std::string format_duration(double seconds);                     // "4:05", "1:04:05".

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

}  // namespace hayago
