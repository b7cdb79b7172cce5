#include "engine/go/sgf/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/words.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::sgf {
namespace {

using Warnings = std::vector<std::string>;

constexpr int kDefaultSize = 19;
// Fox writes komi in hundredths: 650, or 375 for the 3.75 stones of Chinese counting, which are 7.5 points.
constexpr double kFoxKomiStep = 25;
// Files that have lost Fox's name still have its komi. In this range it is no likely number of points.
constexpr double kSmallestUnsignedFoxKomi = 200;
constexpr double kLargestUnsignedFoxKomi = 800;
constexpr double kSmallestUsualKomiInStones = 2;
constexpr double kSmallestUsualKomiInPoints = 4.5;

// Fox names itself in a second AP.
bool is_written_by(const SgfTree& tree, std::string_view application) {
  return std::ranges::any_of(tree.properties(SgfTree::kRoot), [&](const SgfProperty& property) {
    return property.name == "AP" && squashed(property.value).starts_with(squashed(application));
  });
}

std::optional<double> parse_komi(std::string_view value) {
  value = trim(value);
  for (const std::string_view unit : {"points", "point", "pts", "目", "집"}) {
    if (value.ends_with(unit)) value = trim(value.substr(0, value.size() - unit.size()));
  }
  std::string text(value);
  std::ranges::replace(text, ',', '.');
  return parse_number<double>(text);
}

// Chinese counting gives komi in stones of two points each. Only then has it quarters.
bool is_quarter_stones(double komi) {
  return std::abs(komi) < kSmallestUsualKomiInPoints && std::fmod(std::abs(komi), 0.5) == 0.25;
}

double komi_in_points(const SgfTree& tree, const SgfProperty& property, double komi) {
  if (is_written_by(tree, kApplication)) return komi;
  const bool looks_like_fox = property.value.find_first_of(".,") == std::string::npos &&
                              komi >= kSmallestUnsignedFoxKomi && komi <= kLargestUnsignedFoxKomi;
  if (std::fmod(komi, kFoxKomiStep) == 0 && (looks_like_fox || is_written_by(tree, "foxwq"))) {
    komi /= 100;
    const bool is_usual_in_stones = komi >= kSmallestUsualKomiInStones && komi < kSmallestUsualKomiInPoints;
    return is_usual_in_stones || is_quarter_stones(komi) ? 2 * komi : komi;
  }
  const SgfProperty* const rules = find_property(tree, "RU");
  const bool may_count_stones =
      rules == nullptr || parse_rules(rules->value).value_or(Rules{}).set == RuleSet::kChinese;
  return may_count_stones && is_quarter_stones(komi) ? 2 * komi : komi;
}

std::optional<double> read_komi(const SgfTree& tree, Warnings& warnings) {
  const SgfProperty* property = find_property(tree, "KM");
  if (property == nullptr) {
    property = find_property(tree, "KO");
    if (property == nullptr || !is_server_komi(*property)) return std::nullopt;
  }
  std::optional<double> komi = parse_komi(property->value);
  if (komi) komi = komi_in_points(tree, *property, *komi);
  if (komi && std::abs(*komi) <= kMaxKomi) return *komi;
  warnings.push_back(
      property->describe(fmt::format("is not a komi from -{0} to {0}; it is ignored", kMaxKomi)));
  return std::nullopt;
}

BoardSize read_size(const SgfTree& tree) {
  const SgfProperty* const property = find_property(tree, "SZ");
  if (property == nullptr) return kDefaultSize;
  if (const std::optional<BoardSize> size = parse_size(property->value, ':')) return *size;
  throw SgfError(property->describe(
      fmt::format("is not a board of {} to {} lines each way", kMinBoardSize, kMaxBoardSize)));
}

void require_go(const SgfTree& tree, Warnings& warnings) {
  const SgfProperty* const property = find_property(tree, "GM");
  if (property == nullptr) return;
  const std::optional<int> kind = parse_number<int>(trim(property->value));
  if (kind > 1) throw SgfError(property->describe("is not a game of Go"));
  if (kind != 1) warnings.push_back(property->describe("is not the number of a game; taking it for Go"));
}

std::optional<Rules> read_rules(const SgfTree& tree, const Rules& fallback, Warnings& warnings) {
  const SgfProperty* const property = find_property(tree, "RU");
  if (property == nullptr) return std::nullopt;
  const std::optional<Rules> rules = parse_rules(property->value);
  if (!rules) {
    warnings.push_back(
        property->describe(fmt::format("is not a known rule set; using {} rules", format_rules(fallback))));
  }
  // The same rules may come with a compensation of the user's choice.
  return rules && format_rules(*rules) == format_rules(fallback) ? fallback : rules;
}

int read_handicap(const SgfTree& tree, int points, Warnings& warnings) {
  const SgfProperty* const property = find_property(tree, "HA");
  if (property == nullptr) return 0;
  const int stones = parse_number<int>(trim(property->value)).value_or(-1);
  if (stones >= 0 && stones < points) return stones >= 2 ? stones : 0;
  warnings.push_back(property->describe("is not a number of handicap stones; it is ignored"));
  return 0;
}

// By the standard HA adds no stones. But some programs write nothing else, and then White moves first.
bool lacks_handicap_stones(const SgfTree& tree) {
  for (const SgfTree::Node node : tree.main_line()) {
    for (const SgfProperty& property : tree.properties(node)) {
      if (property.is_setup() && !trim(property.value).empty()) return false;
      if (property.is_move()) return property.name == "W";
      if (property.name == "PL" && parse_color_value(property.value) == Color::kBlack) return false;
    }
  }
  return true;
}

}  // namespace

const SgfProperty* find_property(const SgfTree& tree, std::string_view name) {
  for (SgfTree::Node node = SgfTree::kRoot;; node = tree.children(node).front()) {
    for (const SgfProperty& property : tree.properties(node)) {
      if (property.name == name && !trim(property.value).empty()) return &property;
    }
    if (tree.children(node).empty()) return nullptr;
  }
}

bool is_server_komi(const SgfProperty& property) {
  return property.name == "KO" && property.value.find_first_of("0123456789") != std::string::npos;
}

SgfGame read_terms(SgfTree tree, const SgfReadOptions& options, Warnings warnings) {
  require_go(tree, warnings);
  const BoardSize size = read_size(tree);
  const std::optional<double> komi = read_komi(tree, warnings);
  const std::optional<Rules> rules = read_rules(tree, options.rules, warnings);
  Game game(size, komi.value_or(options.komi.value_or(0)), rules.value_or(options.rules));
  const int handicap = read_handicap(tree, size.points(), warnings);
  game.declare_handicap(handicap);
  const bool adds_stones = handicap > 0 && lacks_handicap_stones(tree);
  if (adds_stones) {
    for (const Point point : free_handicap(size, handicap))
      tree.properties(SgfTree::kRoot).push_back({"AB", move_value(Move(point), size)});
    warnings.push_back(
        find_property(tree, "HA")->describe("comes with no stones; they go on the usual points"));
  }
  return {.game = std::move(game),
          .tree = std::move(tree),
          .warnings = std::move(warnings),
          .assumed = {!komi, !rules, adds_stones}};
}

double usual_komi(const SgfGame& record) {
  // HA[1] is a game with no stones and no komi.
  const SgfProperty* const handicap = find_property(record.tree, "HA");
  return record.game.rules().usual_komi(
      handicap != nullptr && trim(handicap->value) == "1" ? 1 : record.game.handicap());
}

}  // namespace hayago::sgf
