// Replays the main line of an SGF record.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>
#include <utility>

#include "engine/go/notation.hpp"
#include "engine/sgf/info_properties.hpp"
#include "engine/sgf/scanner.hpp"
#include "engine/text/read_file.hpp"

namespace hayago {
namespace {

using sgf::Property;

constexpr int kDefaultSize = 19;
constexpr int kLargestBoardWithTtPass = 19;
// Fox writes komi in hundredths: 650, or 375 for the 3.75 stones of Chinese counting, which are 7.5 points.
constexpr double kFoxKomiStep = 25;
constexpr double kSmallestFoxKomi = 200;
constexpr double kSmallestFoxKomiInPoints = 450;
constexpr double kLargestFoxKomi = 800;

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// "a:b" as its two halves; anything else as itself twice.
std::pair<std::string_view, std::string_view> halves(std::string_view value) {
  const std::size_t colon = value.find(':');
  if (colon == std::string_view::npos) return {trim(value), trim(value)};
  return {trim(value.substr(0, colon)), trim(value.substr(colon + 1))};
}

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || rest != text.data() + text.size()) return std::nullopt;
  return number;
}

// Besides SGF's letter pairs, takes the GTP vertices of hand-written files.
std::optional<Move> parse_sgf_move(std::string_view text, int size) {
  if (text.empty() || (text == "tt" && size <= kLargestBoardWithTtPass)) return Move::pass();
  const auto is_coordinate = [&](char letter) { return letter >= 'a' && letter < 'a' + size; };
  if (text.size() == 2 && is_coordinate(text[0]) && is_coordinate(text[1])) {
    return Move(Point{size - 1 - (text[1] - 'a'), text[0] - 'a'});
  }
  return parse_move(text, size);
}

class Replay {
 public:
  Replay(const sgf::Scanner& scanner, std::span<const Property> main_line, const SgfReadOptions& options)
      : scanner_(scanner),
        main_line_(main_line),
        options_(options),
        game_(read_size(), read_komi(), read_rules()) {}

  SgfGame run() && {
    game_.declare_handicap(read_handicap());
    for (std::span<const Property> rest = main_line_; !rest.empty();) {
      const auto end =
          std::ranges::find_if(rest, [&](const Property& next) { return next.node != rest[0].node; });
      const std::span<const Property> node(rest.begin(), end);
      apply_setup(node);
      if (!apply_moves(node)) break;
      rest = rest.subspan(node.size());
    }
    return {std::move(game_), read_info()};
  }

 private:
  // The first that is not blank. Merged records keep their game information below the root.
  const Property* find(std::string_view name) const {
    const auto found = std::ranges::find_if(main_line_, [&](const Property& property) {
      return property.name == name && !trim(property.value).empty();
    });
    return found == main_line_.end() ? nullptr : &*found;
  }

  int read_size() const {
    if (const Property* kind = find("GM"); kind != nullptr && parse_number<int>(trim(kind->value)) != 1) {
      throw scanner_.error(*kind, "is not a game of Go");
    }
    const Property* property = find("SZ");
    if (property == nullptr) return kDefaultSize;
    const auto [columns, rows] = halves(property->value);
    const int size = parse_number<int>(columns).value_or(0);
    if (size < kMinBoardSize || size > kMaxBoardSize || parse_number<int>(rows) != size) {
      throw scanner_.error(
          *property, fmt::format("is not a square board of size {} to {}", kMinBoardSize, kMaxBoardSize));
    }
    return size;
  }

  double read_komi() const {
    const Property* property = find("KM");
    if (property == nullptr) return options_.komi;
    std::string text(trim(property->value));
    std::ranges::replace(text, ',', '.');
    const std::optional<double> komi = parse_number<double>(text);
    if (!komi || !std::isfinite(*komi)) throw scanner_.error(*property, "is not a number such as 6.5");
    if (std::abs(*komi) > kMaxKomi) {
      throw scanner_.error(*property, fmt::format("is not a komi from -{0} to {0}", kMaxKomi));
    }
    const bool is_fox = text.find('.') == std::string::npos && std::fmod(*komi, kFoxKomiStep) == 0 &&
                        *komi >= kSmallestFoxKomi && *komi <= kLargestFoxKomi;
    if (!is_fox) return *komi;
    return *komi / 100 * (*komi < kSmallestFoxKomiInPoints ? 2 : 1);
  }

  Rules read_rules() const {
    const Property* property = find("RU");
    const std::optional<RuleSet> set =
        property == nullptr ? std::nullopt : parse_rule_set(trim(property->value));
    return set && *set != options_.rules.set ? Rules::of(*set) : options_.rules;
  }

  int read_handicap() const {
    const Property* property = find("HA");
    if (property == nullptr) return 0;
    const int stones = parse_number<int>(trim(property->value)).value_or(-1);
    if (stones < 0 || stones >= game_.board().point_count()) {
      throw scanner_.error(*property, "is not a number of handicap stones");
    }
    return stones >= 2 ? stones : 0;
  }

  GameInfo read_info() const {
    GameInfo info;
    for (const auto& [name, field] : sgf::kInfoProperties) {
      const Property* property = find(name);
      if (property != nullptr && (name != "C" || property->node == 0))
        info.*field = sgf::unescape(property->value);
    }
    return info;
  }

  SgfError off_board(const Property& property) const {
    return scanner_.error(property, fmt::format("is not a point of a {0}x{0} board", game_.size()));
  }

  // One point, or the rectangle between two.
  void fill(Board& board, const Property& property, std::optional<Color> stone) const {
    const auto corner = [&](std::string_view text) {
      const Move move = parse_sgf_move(text, board.size()).value_or(Move::pass());
      if (move.is_pass()) throw off_board(property);
      return move.point();
    };
    const auto [first, second] = halves(property.value);
    const Point from = corner(first);
    const Point to = corner(second);
    for (int row = std::min(from.row, to.row); row <= std::max(from.row, to.row); ++row) {
      for (int column = std::min(from.column, to.column); column <= std::max(from.column, to.column);
           ++column) {
        board.set({row, column}, stone);
      }
    }
  }

  void apply_setup(std::span<const Property> node) {
    Board board = game_.board();
    const Property* last = nullptr;
    for (const Property& property : node) {
      const std::string_view name = property.name;
      if ((name != "AB" && name != "AW" && name != "AE") || trim(property.value).empty()) continue;
      fill(board, property, parse_color(name.substr(1)));
      last = &property;
    }
    if (last == nullptr) return;
    const bool is_handicap = board.stone_count(Color::kWhite) == 0 && board.stone_count(Color::kBlack) >= 2;
    const Color usual_turn = is_handicap ? Color::kWhite : Color::kBlack;
    try {
      game_.set_up(board, turn_is_known_ ? game_.to_move() : usual_turn);
    } catch (const GameError& error) {
      throw scanner_.error(*last, fmt::format("ends a setup in which {}", error.what()));
    }
  }

  // False once the move to stop before is reached.
  bool apply_moves(std::span<const Property> node) {
    for (const Property& property : node) {
      const std::string_view name = property.name;
      if (name == "PL") set_turn(property);
      if (name != "B" && name != "W") continue;
      const Color color = name == "B" ? Color::kBlack : Color::kWhite;
      game_.set_to_move(color);
      turn_is_known_ = true;
      if (++move_number_ >= options_.before_move.value_or(std::numeric_limits<int>::max())) return false;
      play(color, property);
    }
    return true;
  }

  void set_turn(const Property& property) {
    const std::string_view text = trim(property.value);
    if (text.empty()) return;
    std::optional<Color> color = parse_color(text);
    if (text == "1" || text == "2")
      color = text == "1" ? Color::kBlack : Color::kWhite;  // FF[1] allowed these.
    if (!color) throw scanner_.error(property, "is not a colour");
    game_.set_to_move(*color);
    turn_is_known_ = true;
  }

  void play(Color color, const Property& property) {
    const std::optional<Move> move = parse_sgf_move(trim(property.value), game_.size());
    if (!move) throw off_board(property);
    try {
      game_.play(color, *move);
    } catch (const GameError& error) {
      throw scanner_.error(property, fmt::format("(move {}, {} {}) is illegal: {}", move_number_,
                                                 color_name(color), format_move(*move), error.what()));
    }
  }

  const sgf::Scanner& scanner_;
  std::span<const Property> main_line_;
  const SgfReadOptions& options_;
  Game game_;
  int move_number_ = 0;
  bool turn_is_known_ = false;
};

SgfError no_game() { return SgfError{"no SGF game was found: one starts with \"(;\""}; }

}  // namespace

SgfGame read_sgf(std::string_view text, const SgfReadOptions& options) {
  sgf::Scanner scanner(text);
  std::vector<Property> main_line;
  if (!scanner.next_game(main_line)) throw no_game();
  return Replay(scanner, main_line, options).run();
}

void read_sgf_collection(std::string_view text, const std::function<void(const SgfGame&)>& visit,
                         const std::function<void(const SgfError&)>& skip) {
  const SgfReadOptions options;
  sgf::Scanner scanner(text);
  std::vector<Property> main_line;
  if (!scanner.next_game(main_line)) throw no_game();
  do {
    std::optional<SgfGame> record;
    try {
      record = Replay(scanner, main_line, options).run();
    } catch (const SgfError& error) {
      skip(error);
    }
    if (record) visit(*record);
  } while (scanner.next_game(main_line));
}

std::string read_sgf_file(const std::filesystem::path& file) {
  try {
    return read_file(file, kMaxSgfMib);
  } catch (const ReadError& error) {
    throw SgfError(error.what());
  }
}

}  // namespace hayago
