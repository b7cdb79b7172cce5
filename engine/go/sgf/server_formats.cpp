#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/sgf/scanner.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::sgf {
namespace {

// Both servers count territory.
constexpr const char* kOpening = "(;RU[Korean]";
constexpr int kTygemSize = 19;
constexpr double kTenths = 10;
// By GRLT. The first two go on with the margin.
constexpr auto kTygemResults = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"0", "B+"}, {"1", "W+"}, {"3", "B+R"}, {"4", "W+R"}, {"7", "B+T"}, {"8", "W+T"}});

enum NgfLine : std::uint8_t {
  kSize = 1,
  kWhite,
  kBlack,
  kHandicap = 5,
  kKomi = 7,
  kDate,
  kResult = 10,
  kMoveCount,
  kHeader
};

// A byte after a high one may be the second half of a character.
std::string property(std::string_view name, std::string_view text) {
  std::string value;
  for (const char letter : trim(text)) {
    if ((letter == ']' || letter == '\\') && (value.empty() || static_cast<signed char>(value.back()) >= 0))
      value += '\\';
    value += letter;
  }
  return fmt::format("{}[{}]", name, value);
}

// "ann (3K)" or "ann    3K*".
std::string player(char color, std::string_view text) {
  text = trim(text);
  const std::size_t split = text.ends_with(')') ? text.rfind('(') : text.rfind(' ');
  std::string rank(split == text.npos ? "" : text.substr(split + 1));
  if (rank.ends_with(')') || rank.ends_with('*')) rank.pop_back();
  return property(std::string{'P', color}, text.substr(0, split)) + property(std::string{color, 'R'}, rank);
}

std::string handicap(int stones, BoardSize size) {
  std::string text = fmt::format("HA[{}]", stones);
  if (!size.is_supported() || stones < 2 || stones > max_fixed_handicap(size)) return text;
  for (const Point point : fixed_handicap(size, stones))
    text += property("AB", move_value(Move(point), size));
  return text;
}

std::string date(std::string_view text) {
  std::istringstream in{std::string(text)};
  std::string digits;
  for (int part = 0; digits.size() < 8 && in >> part; in.ignore(9, '-')) digits += fmt::format("{:02}", part);
  return digits.size() == 8
             ? fmt::format("DT[{}-{}-{}]", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6))
             : "";
}

// In "GRLT:4,ZIPSU:0".
std::string_view gib_field(std::string_view fields, std::string_view key) {
  const std::size_t start = fields.find(key);
  if (start == fields.npos) return {};
  fields.remove_prefix(start + key.size());
  return fields.substr(0, fields.find(','));
}

std::string tenths(std::string_view text) {
  const std::optional<int> number = parse_number<int>(text);
  return number ? fmt::format("{:.1f}", *number / kTenths) : std::string(text);
}

std::string gib_header(std::string_view line) {
  const std::string_view key = line.substr(0, line.find('='));
  const std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
  if (key == "GAMEBLACKNAME" || key == "GAMEWHITENAME") return player(key[4], value);
  if (key == "GAMEGONGJE") return property("KM", tenths(value));
  if (key == "GAMEDATE") return date(value);
  if (key != "GAMEINFOMAIN") return "";
  std::string result(look_up(kTygemResults, gib_field(value, "GRLT:")).value_or(""));
  if (result.ends_with('+')) result += tenths(gib_field(value, "ZIPSU:"));
  return property("KM", tenths(gib_field(value, "GONGJE:"))) + property("RE", result);
}

std::string from_gib(std::string_view text) {
  std::string sgf = kOpening;
  bool is_blacks_turn = true;
  for (const std::string& whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    std::istringstream in(whole_line);
    std::string kind;
    int unused = 0;
    int third = 0;  // A handicap or a colour.
    Point point{-1, -1};
    in >> kind >> unused >> unused >> third >> point.column >> point.row;
    if (line.starts_with("\\[") && line.ends_with("\\]")) {
      sgf += gib_header(line.substr(2, line.size() - 4));
    } else if (kind == "INI") {
      sgf += handicap(third, kTygemSize);
      is_blacks_turn = third < 2;
    } else if (kind == "SKI") {
      sgf += std::exchange(is_blacks_turn, !is_blacks_turn) ? ";B[]" : ";W[]";
    } else if (kind == "STO") {
      is_blacks_turn = third != 1;
      const std::string letters = point.is_on(kTygemSize)
                                      ? fmt::format("{:c}{:c}", 'a' + point.column, 'a' + point.row)
                                      : excerpt(line);
      sgf += property(third == 1 ? ";B" : ";W", letters);
    }
    sgf += '\n';
  }
  return sgf + ')';
}

// "White wins by resign!" or "Black wins by 3.5 points!".
std::string ngf_result(const std::string& line) {
  const std::string words = squashed(line);
  if (!words.starts_with("blackwin") && !words.starts_with("whitewin")) return "";
  const std::size_t digits = std::min(line.find_first_of("0123456789"), line.size());
  std::string margin = line.substr(digits, line.find_first_not_of("0123456789.", digits) - digits);
  if (words.find("resign") != words.npos) margin = "R";
  if (words.find("time") != words.npos) margin = "T";
  return fmt::format("RE[{}+{}]", words.front() == 'b' ? 'B' : 'W', margin);
}

std::optional<std::string> from_ngf(std::string_view text) {
  std::vector<std::string> lines;
  for (; lines.size() < kHeader; text.remove_prefix(std::min(lines.back().size() + 1, text.size())))
    lines.emplace_back(text.substr(0, text.find('\n')));
  const auto number = [&](NgfLine line) { return parse_number<int>(trim(lines[line])); };
  const std::optional<int> size = number(kSize);
  const std::optional<int> stones = number(kHandicap);
  std::optional<double> komi = parse_number<double>(trim(lines[kKomi]));
  if (!size || !stones || !komi || !number(kMoveCount)) return std::nullopt;
  if (*stones == 0 && *komi == std::floor(*komi)) *komi += 0.5;

  std::string sgf =
      fmt::format("{}\nSZ[{}]\n{}\n{}\n\n{}\n\nKM[{}]\n{}\n\n{}\n\n", kOpening, *size,
                  player('W', lines[kWhite]), player('B', lines[kBlack]), handicap(*stones, *size), *komi,
                  date(lines[kDate]), ngf_result(lines[kResult]));
  // "PM", the move's number, its colour, and its column and row from B. A pass is off the board.
  for (const std::string& line : split(text, '\n')) {
    if (line.size() >= 7 && line.starts_with("PM") && (line[4] == 'B' || line[4] == 'W')) {
      const Point point{line[6] - 'B', line[5] - 'B'};
      sgf += property(std::string{';', line[4]},
                      point.is_on(std::min(*size, kMaxBoardSize))
                          ? fmt::format("{:c}{:c}", 'a' + point.column, 'a' + point.row)
                          : "");
    }
    sgf += '\n';
  }
  return sgf + ')';
}

}  // namespace

std::optional<std::string> from_server_format(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (trim(text).starts_with("(;")) return std::nullopt;
  return trim(text).starts_with("\\HS") ? from_gib(text) : from_ngf(text);
}

}  // namespace hayago::sgf
