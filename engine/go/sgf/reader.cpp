// Reads a record's terms, in the dialects of the servers, and replays its main line.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/scanner.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago {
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
  if (is_written_by(tree, sgf::kApplication)) return komi;
  const bool looks_like_fox = property.value.find_first_of(".,") == std::string::npos &&
                              komi >= kSmallestUnsignedFoxKomi && komi <= kLargestUnsignedFoxKomi;
  if (std::fmod(komi, kFoxKomiStep) == 0 && (looks_like_fox || is_written_by(tree, "foxwq"))) {
    komi /= 100;
    const bool is_usual_in_stones = komi >= kSmallestUsualKomiInStones && komi < kSmallestUsualKomiInPoints;
    return is_usual_in_stones || is_quarter_stones(komi) ? 2 * komi : komi;
  }
  const SgfProperty* const rules = sgf::find_property(tree, "RU");
  const bool may_count_stones =
      rules == nullptr || parse_rules(rules->value).value_or(Rules{}).set == RuleSet::kChinese;
  return may_count_stones && is_quarter_stones(komi) ? 2 * komi : komi;
}

std::optional<double> read_komi(const SgfTree& tree, Warnings& warnings) {
  const SgfProperty* property = sgf::find_property(tree, "KM");
  if (property == nullptr) {
    property = sgf::find_property(tree, "KO");
    if (property == nullptr || !sgf::is_server_komi(*property)) return std::nullopt;
  }
  std::optional<double> komi = parse_komi(property->value);
  if (komi) komi = komi_in_points(tree, *property, *komi);
  if (komi && std::abs(*komi) <= kMaxKomi) return *komi;
  warnings.push_back(
      property->describe(fmt::format("is not a komi from -{0} to {0}; it is ignored", kMaxKomi)));
  return std::nullopt;
}

BoardSize read_size(const SgfTree& tree) {
  const SgfProperty* const property = sgf::find_property(tree, "SZ");
  if (property == nullptr) return kDefaultSize;
  if (const std::optional<BoardSize> size = parse_size(property->value, ':')) return *size;
  throw SgfError(property->describe(
      fmt::format("is not a board of {} to {} lines each way", kMinBoardSize, kMaxBoardSize)));
}

void require_go(const SgfTree& tree, Warnings& warnings) {
  const SgfProperty* const property = sgf::find_property(tree, "GM");
  if (property == nullptr) return;
  const std::optional<int> kind = parse_number<int>(trim(property->value));
  if (kind > 1) throw SgfError(property->describe("is not a game of Go"));
  if (kind != 1) warnings.push_back(property->describe("is not the number of a game; taking it for Go"));
}

std::optional<Rules> read_rules(const SgfTree& tree, const Rules& fallback, Warnings& warnings) {
  const SgfProperty* const property = sgf::find_property(tree, "RU");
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
  const SgfProperty* const property = sgf::find_property(tree, "HA");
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
      if (property.name == "PL" && sgf::parse_color_value(property.value) == Color::kBlack) return false;
    }
  }
  return true;
}

// An empty board under the tree's terms, with the handicap stones added to a tree that lacks them. Throws
// SgfError if it is no board that Hayago has; any other bad value is a warning.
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
      tree.properties(SgfTree::kRoot).push_back({"AB", sgf::move_value(Move(point), size)});
    warnings.push_back(
        sgf::find_property(tree, "HA")->describe("comes with no stones; they go on the usual points"));
  }
  return {.game = std::move(game),
          .tree = std::move(tree),
          .warnings = std::move(warnings),
          .assumed = {!komi, !rules, adds_stones}};
}

// For a record that gives none. A handicap without HA shows only once the game is replayed.
double usual_komi(const SgfGame& record) {
  // HA[1] is a game with no stones and no komi.
  const SgfProperty* const handicap = sgf::find_property(record.tree, "HA");
  return record.game.rules().usual_komi(
      handicap != nullptr && trim(handicap->value) == "1" ? 1 : record.game.handicap());
}

constexpr std::size_t kMaxWarnings = 10;  // A fault may repeat at every move.

GameInfo read_info(const SgfTree& tree) {
  GameInfo info;
  for (const auto& [name, field] : sgf::kInfoProperties) {
    if (name == "C") {
      info.*field = tree.text(SgfTree::kRoot, name);
    } else if (const SgfProperty* property = sgf::find_property(tree, name)) {
      info.*field = sgf::unescape(property->value);
    }
  }
  return info;
}

class Replay {
 public:
  Replay(SgfGame& record, const SgfReadOptions& options)
      : record_(record), game_(record.game), options_(options) {}

  void run() {
    for (const SgfTree::Node node : record_.tree.main_line()) {
      apply_setup(node);
      if (!apply_move(node)) return;
    }
  }

 private:
  SgfError off_board(const SgfProperty& property) const {
    return SgfError{
        property.describe(fmt::format("is not a point of a {} board", format_size(game_.size())))};
  }

  void apply_setup(SgfTree::Node node) {
    Board board = game_.board();
    const SgfProperty* last = nullptr;
    for (const SgfProperty& property : record_.tree.properties(node)) {
      if (!property.is_setup() || trim(property.value).empty()) continue;
      const std::vector<Point> points = sgf::parse_points_value(property.value, board.size());
      if (points.empty()) throw off_board(property);
      for (const Point point : points) board.set(point, parse_color(property.name.substr(1)));
      last = &property;
    }
    if (last == nullptr) return;
    const bool is_handicap = board.stone_count(Color::kWhite) == 0 && board.stone_count(Color::kBlack) >= 2;
    const Color usual_turn = is_handicap ? Color::kWhite : Color::kBlack;
    if (!game_.moves().empty()) {
      record_.earlier.push_back(game_);
      game_.declare_handicap(game_.handicap());
    }
    try {
      game_.set_up(board, turn_is_known_ ? game_.to_move() : usual_turn);
    } catch (const GameError& error) {
      throw SgfError(last->describe(fmt::format("ends a setup in which {}", error.what())));
    }
    record_.nodes = {node};
  }

  // False once the move to stop before is reached.
  bool apply_move(SgfTree::Node node) {
    for (const SgfProperty& property : record_.tree.properties(node)) {
      if (property.name == "PL") set_turn(property);
      if (!property.is_move()) continue;
      const Color color = property.name == "B" ? Color::kBlack : Color::kWhite;
      game_.set_to_move(color);
      turn_is_known_ = true;
      if (++move_number_ >= options_.before_move.value_or(std::numeric_limits<int>::max())) return false;
      play(color, property);
      record_.nodes.push_back(node);
    }
    return true;
  }

  void set_turn(const SgfProperty& property) {
    if (const std::optional<Color> color = sgf::parse_color_value(property.value)) {
      game_.set_to_move(*color);
      turn_is_known_ = true;
    } else if (!trim(property.value).empty()) {
      warn(property.describe("is not a colour; it is ignored"));
    }
  }

  void warn(std::string text) {
    if (record_.warnings.size() < kMaxWarnings) record_.warnings.push_back(std::move(text));
  }

  void play(Color color, const SgfProperty& property) {
    const std::optional<Move> move = sgf::parse_move_value(property.value, game_.size());
    if (!move) throw off_board(property);
    const auto illegal = [&](std::string_view cause) {
      return property.describe(fmt::format("(move {}, {} {}) is illegal: {}", move_number_, color_name(color),
                                           format_move(*move), cause));
    };
    if (move_number_ > kMaxGameMoves)
      throw SgfError(illegal(fmt::format("a game has at most {} moves", kMaxGameMoves)));
    const Legality legality = game_.check(color, *move);
    if (legality == Legality::kOccupied) throw SgfError(illegal(describe(legality)));
    if (legality != Legality::kLegal) warn(illegal(describe(legality)) + "; it is played all the same");
    game_.execute(color, *move);
  }

  SgfGame& record_;
  Game& game_;
  const SgfReadOptions& options_;
  int move_number_ = 0;
  bool turn_is_known_ = false;
};

std::optional<SgfGame> read_next(sgf::Scanner& scanner, const SgfReadOptions& options) {
  std::optional<SgfTree> tree = scanner.next_game();
  if (!tree) return std::nullopt;
  std::vector<std::string> warnings;
  sgf::decode_values(*tree, scanner.is_unicode(), options.encoding, warnings);
  SgfGame record = read_terms(*std::move(tree), options, std::move(warnings));
  record.info = read_info(record.tree);
  Replay(record, options).run();
  if (record.assumed.komi && !options.komi) {
    const double komi = usual_komi(record);
    record.game.set_komi(komi);
    for (Game& game : record.earlier) game.set_komi(komi);
  }
  return record;
}

SgfError no_game() { return SgfError{"no SGF game was found: one starts with \"(;\""}; }

}  // namespace

SgfGame read_sgf(std::string_view text, const SgfReadOptions& options) {
  sgf::Scanner scanner(text, options.encoding);
  std::optional<SgfGame> record = read_next(scanner, options);
  if (!record) throw no_game();
  return *std::move(record);
}

void read_sgf_collection(std::string_view text, const std::function<void(const SgfGame&)>& visit,
                         const std::function<void(const SgfError&)>& skip, const SgfReadOptions& options) {
  sgf::Scanner scanner(text, options.encoding);
  for (bool is_first = true;; is_first = false) {
    std::optional<SgfGame> record;
    try {
      record = read_next(scanner, options);
    } catch (const SgfError& error) {
      skip(error);
      continue;
    }
    if (!record && is_first) throw no_game();
    if (!record) return;
    visit(*record);
  }
}

std::string read_sgf_file(const std::filesystem::path& file) {
  try {
    return read_file(file, kMaxSgfMib);
  } catch (const ReadError& error) {
    throw SgfError(error.what());
  }
}

}  // namespace hayago
