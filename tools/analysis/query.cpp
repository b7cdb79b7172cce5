#include "tools/analysis/query.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <map>

#include "engine/base/encoding.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/candidates.hpp"
#include "engine/play/player.hpp"

namespace hayago::analysis {
namespace {

// KataGo's ways of saying that there is no limit.
constexpr double kMostVisits = 0x1p50;
constexpr double kEndlessSeconds = 1e20;
constexpr double kLeastReportSeconds = 0.001;

constexpr auto kIncludes = std::to_array<std::pair<const char*, bool Query::*>>({
    {"includePolicy", &Query::policy},
    {"includePVVisits", &Query::pv_visits},
    {"includeOwnership", &Query::ownership},
    {"includeOwnershipStdev", &Query::ownership_stdev},
    {"includeMovesOwnership", &Query::moves_ownership},
    {"includeMovesOwnershipStdev", &Query::moves_ownership_stdev},
});

// Beside those and the settings. Any other gets a warning, since it is a slip of the pen or changes nothing.
constexpr std::string_view kOtherFields =
    " id moves initialStones initialPlayer rules komi whiteHandicapBonus boardXSize boardYSize analyzeTurns"
    " avoidMoves allowMoves overrideSettings reportDuringSearchEvery firstReportDuringSearchAfter priority "
    "priorities ";

std::vector<JsonField> optional_items(const JsonField& field) {
  return field ? field.items() : std::vector<JsonField>();
}

Color read_color(const JsonField& field) {
  const std::optional<Color> color = parse_color(field.text());
  if (!color) field.refuse(R"("B" or "W")");
  return *color;
}

// "C4", "pass", or "(2,15)" from the top left.
Move read_move(const JsonField& field, BoardSize size) {
  const std::string location = field.text();
  if (const std::optional<Move> move = parse_move(location, size)) return *move;
  Point point;
  int length = 0;
  std::sscanf(location.c_str(), "(%3d ,%3d )%n", &point.column, &point.row, &length);
  if (length == 0 || length != std::ssize(location) || !point.is_on(size))
    field.refuse("a point on the board");
  return Move(Point{size.height - 1 - point.row, point.column});
}

PlayedMove read_played_move(const JsonField& field, BoardSize size) {
  const std::vector<JsonField> pair = field.items(2);
  return {read_color(pair.front()), read_move(pair.back(), size)};
}

Rules read_rules(const JsonField& object, EngineOptions options) {
  const JsonField field = object["rules"];
  const auto rules = field ? parse_rules(format_json(field.json())) : std::nullopt;
  if (!rules) field.refuse("a known rule set");
  options.game.rules = *rules;
  if (const JsonField bonus = object["whiteHandicapBonus"]) {
    using enum HandicapCompensation;
    const std::string word = squashed(format_json(bonus.json()));
    if (word != "0" && word != "n" && word != "n1") bonus.refuse(R"("0", "N" or "N-1")");
    options.game.handicap_compensation = word == "0" ? kNone : word == "n" ? kN : kNMinusOne;
  }
  return rules_for(options);
}

Game read_start(const JsonField& object, const EngineOptions& options) {
  const BoardSize size{object["boardXSize"].integer(kMinBoardSize, kMaxBoardSize),
                       object["boardYSize"].integer(kMinBoardSize, kMaxBoardSize)};
  const Rules rules = read_rules(object, options);
  // As in KataGo, a handicap does not change it.
  Game game(size, object["komi"] ? object["komi"].number(-kMaxKomi, kMaxKomi) : rules.usual_komi(0), rules);

  Board board(size);
  for (const JsonField& stone : optional_items(object["initialStones"])) {
    const auto [color, move] = read_played_move(stone, size);
    if (move.is_pass()) stone.refuse("a stone on the board");
    board.set(move.point(), color);
  }
  const bool is_handicap = board.stone_count(Color::kBlack) > 1 && board.stone_count(Color::kWhite) == 0;
  Color first = is_handicap ? Color::kWhite : Color::kBlack;
  if (const auto moves = object["moves"].items(); !moves.empty())
    first = read_played_move(moves.front(), size).color;
  if (const JsonField player = object["initialPlayer"]) first = read_color(player);
  try {
    game.set_up(board, first);
  } catch (const GameError& error) {
    throw JsonError("initialStones", error.what());
  }
  return game;
}

// A suicide or a retaken ko is played, as in a record.
std::vector<PlayedMove> read_moves(const JsonField& field, Board board) {
  std::vector<PlayedMove> moves;
  for (const JsonField& item : field.items()) {
    if (moves.size() == kMaxQueryMoves) field.refuse(fmt::format("at most {} moves", kMaxQueryMoves));
    const auto [color, move] = read_played_move(item, board.size());
    // KaTrain looks for these first words.
    if (!move.is_pass() && board.at(move.point()))
      throw JsonError("moves", fmt::format("Illegal move {}: {}", moves.size(), format_move(move)));
    board.play(color, move);
    moves.push_back({color, move});
  }
  return moves;
}

std::vector<MoveBan> read_move_lists(const JsonField& field, BoardSize size) {
  std::vector<MoveBan> lists;
  for (const JsonField& entry : optional_items(field)) {
    lists.push_back({.color = read_color(entry["player"]), .depth = entry["untilDepth"].integer(1)});
    for (const JsonField& move : entry["moves"].items()) lists.back().moves.push_back(read_move(move, size));
  }
  return lists;
}

std::vector<MoveBan> read_bans(const JsonField& object, BoardSize size) {
  std::vector<MoveBan> bans = read_move_lists(object["avoidMoves"], size);
  const std::vector<MoveBan> allowed = read_move_lists(object["allowMoves"], size);
  for (const MoveBan& list : allowed) {
    if (std::ranges::count(allowed, list.color, &MoveBan::color) > 1)
      object["allowMoves"].refuse("at most one list for each player");
    bans.push_back(ban_all_but(list, size));
  }
  return bans;
}

std::int64_t read_priority(const JsonField& field) {
  constexpr double kMost = 0x1p62;
  if (!field) return 0;
  const double priority = field.number(-kMost, kMost);
  if (priority != std::floor(priority)) field.refuse("a whole number");
  return field.json().get<std::int64_t>();
}

std::vector<QueriedTurn> read_turns(const JsonField& object, int last) {
  const std::vector<int> numbers =
      read_turn_numbers(object["analyzeTurns"], last).value_or(std::vector{last});
  const std::vector<JsonField> priorities = object["priorities"]
                                                ? object["priorities"].items(numbers.size())
                                                : std::vector(numbers.size(), object["priority"]);
  std::map<int, std::int64_t> distinct;
  for (std::size_t i = 0; i < numbers.size(); ++i) distinct[numbers[i]] = read_priority(priorities[i]);
  std::vector<QueriedTurn> turns;
  turns.reserve(distinct.size());
  for (const auto& [number, priority] : distinct) turns.push_back({number, priority});
  std::ranges::stable_sort(turns, std::greater(), &QueriedTurn::priority);
  return turns;
}

bool apply_member(const JsonField& field, Settings& settings) {
  if (!field) return true;
  const Json& json = field.json();
  return apply_setting(field.name(),
                       json.is_string()      ? field.text()
                       : json.is_primitive() ? json.dump()
                                             : json.type_name(),
                       settings);
}

}  // namespace

Game Query::game_at(int turn) const {
  Game game = start;
  for (const auto [color, move] : std::span(moves).first(turn)) game.execute(color, move);
  return game;
}

std::optional<std::vector<int>> read_turn_numbers(const JsonField& field, int last) {
  if (!field) return std::nullopt;
  std::vector<int> numbers;
  for (const JsonField& number : field.items()) numbers.push_back(number.integer(0, last));
  return numbers;
}

bool apply_setting(const std::string& name, std::string_view value, Settings& settings) {
  const auto require = [&](bool holds, std::string_view expected) {
    if (!holds) throw JsonError(name, fmt::format("'{}' must be {}, not {}", name, expected, excerpt(value)));
  };
  const double number = parse_number<double>(trim(value)).value_or(-1);
  const auto count = [&](int least) {
    require(number >= least && number == std::floor(number),
            fmt::format("a whole number of {} or more", least));
    return static_cast<std::uint64_t>(std::min(number, kMostVisits));
  };
  if (name == "maxVisits") {
    settings.max_visits = count(1);
  } else if (name == "maxPlayouts") {
    settings.max_playouts = count(1);
  } else if (name == "analysisPVLen") {
    settings.max_variation = count(0);
  } else if (name == "maxTime") {
    require(number >= 0, "a number of 0 or more");
    settings.max_seconds = number;
    if (number >= kEndlessSeconds) settings.max_seconds = kForever;
  } else if (name == "wideRootNoise") {
    require(number >= 0 && number <= kMaxWideRootNoise,
            fmt::format("a number from 0 to {}", kMaxWideRootNoise));
    settings.wide_root_noise = number;
  } else if (name == "reportAnalysisWinratesAs") {
    settings.perspective = parse_color(value);
    require(settings.perspective || squashed(value) == "sidetomove", "BLACK, WHITE or SIDETOMOVE");
  } else {
    return false;
  }
  return true;
}

Query read_query(const JsonField& object, const Settings& defaults, const EngineOptions& options,
                 const std::function<void(const std::string&, const std::string&)>& warn) {
  Query query{.id = object["id"].text(), .settings = defaults, .start = read_start(object, options)};
  query.moves = read_moves(object["moves"], query.start.board());
  query.bans = read_bans(object, query.start.size());
  query.turns = read_turns(object, static_cast<int>(query.moves.size()));
  query.states = decltype(query.states)(query.turns.size());
  if (const JsonField every = object["reportDuringSearchEvery"])
    query.first_report_seconds = query.report_seconds = every.number(kLeastReportSeconds);
  if (const JsonField first = object["firstReportDuringSearchAfter"])
    query.first_report_seconds = first.number(0);
  for (const auto& [name, member] : kIncludes) query.*member = object[name] && object[name].flag();

  std::string unused;
  if (const JsonField overrides = object["overrideSettings"]) {
    for (const JsonField& field : overrides.members()) {
      if (!apply_member(field, query.settings)) unused += " " + field.name();
    }
  }
  for (const JsonField& field : object.members()) {
    const bool is_known = kOtherFields.find(" " + field.name() + " ") != std::string_view::npos ||
                          look_up(kIncludes, field.name());
    if (!is_known && !apply_member(field, query.settings))
      warn(field.name(), "Hayago does not use this field");
  }
  if (!unused.empty()) warn("overrideSettings", "Hayago does not use these settings:" + unused);
  return query;
}

}  // namespace hayago::analysis
