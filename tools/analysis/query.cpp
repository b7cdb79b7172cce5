#include "tools/analysis/query.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/candidates.hpp"
#include "engine/play/player.hpp"
#include "engine/play/request.hpp"

namespace hayago::analysis {
namespace {

constexpr double kTerritoryKomi = 6.5;
constexpr double kMostVisits = 0x1p50;  // KataGo's way of saying that there is no limit.
constexpr int kMostInt = std::numeric_limits<int>::max();

constexpr auto kIncludes = std::to_array<std::pair<const char*, bool Query::*>>({
    {"includePolicy", &Query::policy},
    {"includePVVisits", &Query::pv_visits},
    {"includeOwnership", &Query::ownership},
    {"includeOwnershipStdev", &Query::ownership_stdev},
    {"includeMovesOwnership", &Query::moves_ownership},
    {"includeMovesOwnershipStdev", &Query::moves_ownership_stdev},
});

// Any other gets a warning, since it is a slip of the pen or changes nothing here.
constexpr auto kOtherFields = std::to_array<std::string_view>({"id",
                                                               "moves",
                                                               "initialStones",
                                                               "initialPlayer",
                                                               "rules",
                                                               "komi",
                                                               "whiteHandicapBonus",
                                                               "boardXSize",
                                                               "boardYSize",
                                                               "analyzeTurns",
                                                               "maxVisits",
                                                               "maxTime",
                                                               "reportAnalysisWinratesAs",
                                                               "analysisPVLen",
                                                               "avoidMoves",
                                                               "allowMoves",
                                                               "overrideSettings",
                                                               "reportDuringSearchEvery",
                                                               "priority",
                                                               "priorities"});

// A value, and the field of the query that is to blame for it.
struct Field {
  const Json* value;
  const char* name;

  explicit operator bool() const { return value != nullptr && !value->is_null(); }

  [[noreturn]] void refuse(std::string_view expected) const {
    const std::string found = *this ? excerpt(value->dump()) : "nothing";
    throw FieldError(name, fmt::format("Expected {}, but found {}", expected, found));
  }

  Field member(const char* key) const { return {value->contains(key) ? &value->at(key) : nullptr, name}; }

  std::vector<Field> items() const {
    if (!*this || !value->is_array()) refuse("an array");
    std::vector<Field> fields;
    for (const Json& item : *value) fields.push_back({&item, name});
    return fields;
  }
  std::vector<Field> optional_items() const { return *this ? items() : std::vector<Field>(); }

  std::string text() const {
    if (!*this || !value->is_string()) refuse("a string");
    return value->get<std::string>();
  }

  double number(double least, double most) const {
    if (!*this || !value->is_number() || value->get<double>() < least || value->get<double>() > most)
      refuse(most == kForever ? fmt::format("a number of {} or more", least)
                              : fmt::format("a number from {} to {}", least, most));
    return value->get<double>();
  }

  double whole_number(double least, double most) const {
    if (std::floor(number(least, most)) != value->get<double>()) refuse("a whole number");
    return value->get<double>();
  }
  int integer(int least = -kMostInt, int most = kMostInt) const {
    return static_cast<int>(whole_number(least, most));
  }

  Color color() const {
    const std::optional<Color> color = parse_color(text());
    if (!color) refuse(R"("B" or "W")");
    return *color;
  }

  // "C4", "pass", or "(2,15)" from the top left.
  Move move(BoardSize size) const {
    const std::string location = text();
    if (const std::optional<Move> move = parse_move(location, size)) return *move;
    Point point;
    int length = 0;
    std::sscanf(location.c_str(), "(%3d ,%3d )%n", &point.column, &point.row, &length);
    if (length == 0 || length != std::ssize(location) || !point.is_on(size)) refuse("a point on the board");
    return Move(Point{size.height - 1 - point.row, point.column});
  }

  PlayedMove played_move(BoardSize size) const {
    const std::vector<Field> pair = items();
    if (pair.size() != 2) refuse(R"(a pair such as ["B","C4"])");
    return {pair.front().color(), pair.back().move(size)};
  }
};

Field field_of(const Json& object, const char* name) { return Field{&object, name}.member(name); }

Rules read_rules(const Json& object, EngineOptions options) {
  const Field field = field_of(object, "rules");
  const auto rules = field ? parse_rules(field.value->dump()) : std::nullopt;
  if (!rules) field.refuse("a known rule set with no button and no group tax");
  options.game.rules = *rules;
  if (const Field bonus = field_of(object, "whiteHandicapBonus")) {
    using enum HandicapCompensation;
    const std::string word = squashed(bonus.value->dump());
    if (word != "0" && word != "n" && word != "n1") bonus.refuse(R"("0", "N" or "N-1")");
    options.game.handicap_compensation = word == "0" ? kNone : word == "n" ? kN : kNMinusOne;
  }
  return rules_for(options);
}

Game read_start(const Json& object, const EngineOptions& options) {
  const BoardSize size{field_of(object, "boardXSize").integer(kMinBoardSize, kMaxBoardSize),
                       field_of(object, "boardYSize").integer(kMinBoardSize, kMaxBoardSize)};
  const Rules rules = read_rules(object, options);
  Game game(size, rules.counting == Counting::kArea ? kDefaultKomi : kTerritoryKomi, rules);
  if (const Field komi = field_of(object, "komi")) game.set_komi(komi.number(-kMaxKomi, kMaxKomi));

  Board board(size);
  for (const Field& stone : field_of(object, "initialStones").optional_items()) {
    const auto [color, move] = stone.played_move(size);
    if (move.is_pass()) stone.refuse("a stone on the board");
    board.set(move.point(), color);
  }
  const bool is_handicap = board.stone_count(Color::kBlack) > 1 && board.stone_count(Color::kWhite) == 0;
  Color first = is_handicap ? Color::kWhite : Color::kBlack;
  if (const auto moves = field_of(object, "moves").items(); !moves.empty())
    first = moves.front().played_move(size).color;
  if (const Field player = field_of(object, "initialPlayer")) first = player.color();
  try {
    game.set_up(board, first);
  } catch (const GameError& error) {
    throw FieldError("initialStones", error.what());
  }
  return game;
}

std::vector<MoveBan> read_move_lists(const Field& field, BoardSize size) {
  std::vector<MoveBan> lists;
  for (const Field& entry : field.optional_items()) {
    if (!entry.value->is_object()) entry.refuse("an object with player, moves and untilDepth");
    lists.push_back(
        {.color = entry.member("player").color(), .depth = entry.member("untilDepth").integer(1)});
    for (const Field& move : entry.member("moves").items()) lists.back().moves.push_back(move.move(size));
  }
  return lists;
}

std::vector<MoveBan> read_bans(const Json& object, BoardSize size) {
  std::vector<MoveBan> bans = read_move_lists(field_of(object, "avoidMoves"), size);
  const Field field = field_of(object, "allowMoves");
  const std::vector<MoveBan> allowed = read_move_lists(field, size);
  for (const MoveBan& list : allowed) {
    if (std::ranges::count(allowed, list.color, &MoveBan::color) > 1)
      field.refuse("at most one list for each player");
    bans.push_back(ban_all_but(list, size));
  }
  return bans;
}

// By turn. None for a turn that is not asked for.
std::vector<std::optional<int>> read_priorities(const Json& object, int last_turn) {
  const std::vector<int> turns =
      read_turn_numbers(object, "analyzeTurns", last_turn).value_or(std::vector{last_turn});
  const Field common = field_of(object, "priority");
  const Field each = field_of(object, "priorities");
  const std::vector<Field> listed = each.optional_items();
  if (each && listed.size() != turns.size()) each.refuse("one priority for each of analyzeTurns");
  std::vector<std::optional<int>> priorities(last_turn + 1);
  for (std::size_t i = 0; i < turns.size(); ++i)
    priorities[turns[i]] = each ? listed[i].integer() : common ? common.integer() : 0;
  return priorities;
}

QueriedTurn prepare_turn(const Game& game, int priority, const std::vector<MoveBan>& bans,
                         const Query& query) {
  const Color color = game.to_move();
  QueriedTurn turn{static_cast<int>(game.moves().size()), priority, make_request(game, color)};
  turn.request.bans = bans;
  turn.request.ownership_by_move = query.moves_ownership || query.moves_ownership_stdev;
  turn.request.collect_ownership = turn.request.ownership_by_move || query.ownership || query.ownership_stdev;
  if (!query.policy) return turn;
  for (const Point point : game.board().points()) {
    if (game.check(color, Move(point)) == Legality::kLegal && !game.forbids_repetition(color, Move(point)))
      turn.legal_points.insert(point);
  }
  return turn;
}

void read_turns(const Json& object, const EngineOptions& options, Query& query) {
  Game game = read_start(object, options);
  const std::vector<MoveBan> bans = read_bans(object, game.size());
  const std::vector<Field> moves = field_of(object, "moves").items();
  if (moves.size() > kMaxQueryMoves)
    throw FieldError("moves", fmt::format("More than {} moves", kMaxQueryMoves));
  const auto priorities = read_priorities(object, static_cast<int>(moves.size()));
  for (std::size_t number = 0;; ++number) {
    if (priorities[number]) query.turns.push_back(prepare_turn(game, *priorities[number], bans, query));
    if (number == moves.size()) return;
    const auto [color, move] = moves[number].played_move(game.size());
    // KaTrain looks for these first words.
    if (game.check(color, move) != Legality::kLegal)
      throw FieldError("moves", fmt::format("Illegal move {}: {}", number, format_move(move)));
    game.play(color, move);
  }
}

}  // namespace

std::string read_text(const Json& object, const char* field) { return field_of(object, field).text(); }

std::optional<std::vector<int>> read_turn_numbers(const Json& object, const char* field, int last) {
  if (!field_of(object, field)) return std::nullopt;
  std::vector<int> numbers;
  for (const Field& number : field_of(object, field).items()) numbers.push_back(number.integer(0, last));
  return numbers;
}

void apply_settings(const Json& object, Settings& settings) {
  if (const Field visits = field_of(object, "maxVisits"))
    settings.max_visits = static_cast<std::uint64_t>(std::min(visits.whole_number(1, kForever), kMostVisits));
  if (const Field seconds = field_of(object, "maxTime")) settings.max_seconds = seconds.number(0, kForever);
  if (const Field length = field_of(object, "analysisPVLen")) settings.max_variation = length.integer(0);
  if (const Field side = field_of(object, "reportAnalysisWinratesAs")) {
    settings.perspective = parse_color(side.text());
    if (!settings.perspective && squashed(side.text()) != "sidetomove")
      side.refuse("BLACK, WHITE or SIDETOMOVE");
  }
}

Query read_query(const Json& object, const Settings& defaults, const EngineOptions& options) {
  Query query{.id = read_text(object, "id"), .settings = defaults};
  if (const Field overrides = field_of(object, "overrideSettings")) {
    if (!overrides.value->is_object()) overrides.refuse("an object");
    apply_settings(*overrides.value, query.settings);
  }
  apply_settings(object, query.settings);
  if (const Field every = field_of(object, "reportDuringSearchEvery"))
    query.report_seconds = every.number(0.001, kForever);
  for (const auto& [name, member] : kIncludes) {
    const Field flag = field_of(object, name);
    if (flag && !flag.value->is_boolean()) flag.refuse("true or false");
    query.*member = flag && flag.value->get<bool>();
  }
  read_turns(object, options, query);
  for (auto member = object.begin(); member != object.end(); ++member) {
    const auto is_it = [&](const auto& include) { return member.key() == include.first; };
    if (std::ranges::count(kOtherFields, member.key()) == 0 && std::ranges::none_of(kIncludes, is_it))
      query.unknown_fields.push_back(member.key());
  }
  return query;
}

}  // namespace hayago::analysis
