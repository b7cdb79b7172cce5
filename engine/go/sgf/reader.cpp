// Replays the main line of an SGF record.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/scanner.hpp"
#include "engine/go/sgf/terms.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago {
namespace {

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
  SgfGame record = sgf::read_terms(*std::move(tree), options, std::move(warnings));
  record.info = read_info(record.tree);
  Replay(record, options).run();
  if (record.assumed.komi && !options.komi) {
    const double komi = sgf::usual_komi(record);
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
