#include "tools/match/referee.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "engine/base/clock.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/system.hpp"
#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/play/request.hpp"

namespace hayago::match {
namespace {

// A scheduler or a shutdown signals the engines along with the match, in any order. That is no forfeit.
constexpr std::chrono::milliseconds kWaitForOwnSignal{200};
// Once round a cycle may be a way to gain time, or to see whether the opponent gives way.
constexpr int kOccurrencesOfEndlessCycle = 3;

int side(Color color) { return static_cast<int>(color); }

void check_move(const Game& game, Move move) {
  const Legality legality = game.check(game.to_move(), move);
  if (legality == Legality::kLegal && !game.forbids_repetition(game.to_move(), move)) return;
  const std::string_view fault = legality == Legality::kLegal ? "it repeats a position" : describe(legality);
  throw Forfeit(Ending::kIllegalMove, fmt::format("played {}, but {}", format_move(move), fault));
}

std::string fingerprint(const Game& game) {
  return fmt::format("{:016x}", symmetric_hash(game.size(), [&](auto number_of) {
                       std::uint64_t hash = 0;
                       for (const PlayedMove& played : game.moves()) hash = mix(hash, number_of(played.move));
                       return hash;
                     }));
}

std::vector<std::string> board_rows(const Board& board, const FinalStatus& status) {
  std::vector<std::string> rows(board.size().height, std::string(board.size().width, '.'));
  for (const Point point : board.points()) {
    if (const auto stone = board.at(point)) {
      const std::string_view letters = status.dead.contains(point) ? "xo" : "XO";
      rows[board.size().height - 1 - point.row][point.column] = letters[side(*stone)];
    }
  }
  return rows;
}

constexpr int kCurvePlayouts = 64;  // A position. A rough curve, at a small part of what a game costs.

// Black's share of plain playouts after each move.
std::vector<std::optional<double>> playout_win_rates(const Game& game, Evaluator& evaluator) {
  std::vector<PlayoutRoot> roots(game.moves().size());
  std::vector<Cargo> cargoes(roots.size());
  Game position = game;
  for (std::size_t turn = roots.size(); turn-- > 0; position.undo()) {
    roots[turn] = {prepare_start(position.position()),
                   static_cast<float>(area_komi(position, position.to_move()))};
    cargoes[turn] = {.root = &roots[turn], .leaves = {{.playouts = kCurvePlayouts}}};
  }
  while (!evaluator.play_out(cargoes, /*collect_ownership=*/false)) continue;
  std::vector<std::optional<double>> rates;
  for (const Cargo& cargo : cargoes)
    rates.emplace_back(cargo.result(0).totals.black_half_wins / (2.0 * kCurvePlayouts));
  return rates;
}

}  // namespace

// A game in progress.
struct Referee::Table {
  Game game;
  std::array<Contestant*, 2> contestants;
  GameRecord record;
  Color acting = Color::kBlack;  // Who loses if the game ends by resignation or forfeit.
};

Game starting_game(const MatchSettings& settings) {
  Game game(settings.size, settings.komi, settings.rules);
  if (settings.handicap > 0) game.place_handicap(fixed_handicap(settings.size, settings.handicap));
  return game;
}

std::optional<FinishedGame> Referee::play(const Fixture& fixture, const Opening& opening, Contestant& black,
                                          Contestant& white) {
  Table table{starting_game(settings_), {&black, &white}};
  GameRecord& record = table.record;
  record.number = fixture.number;
  record.black = settings_.players[fixture.black].name;
  record.white = settings_.players[fixture.white].name;
  try {
    play_moves(table, opening);
  } catch (const Forfeit& forfeit) {
    record.ending = forfeit.ending;
    record.detail =
        fmt::format("{} {}", table.acting == Color::kBlack ? record.black : record.white, forfeit.what());
    if (record.ending == Ending::kCrash) std::this_thread::sleep_for(kWaitForOwnSignal);
  }
  black.end_game(is_forfeit(record.ending) && table.acting == Color::kBlack);
  white.end_game(is_forfeit(record.ending) && table.acting == Color::kWhite);
  if (stop_) return std::nullopt;

  record.referee_win_rates =
      settings_.players[fixture.black].external && settings_.players[fixture.white].external &&
      std::ranges::none_of(record.win_rates, [](const auto& rate) { return rate.has_value(); });
  if (record.referee_win_rates) record.win_rates = playout_win_rates(table.game, *evaluator_);
  return write_up(table);
}

void Referee::play_moves(Table& table, const Opening& opening) const {
  auto& [game, contestants, record, acting] = table;
  for (const Color color : {Color::kBlack, Color::kWhite}) {
    acting = color;
    contestants[side(color)]->start_game(game, settings_.time,
                                         mix(mix(settings_.seed, record.number), side(color)));
  }
  for (const Move move : opening) game.play(game.to_move(), move);
  record.win_rates.resize(opening.size());

  const SteadyClock stopwatch;
  std::array<GameClock, 2> clocks = {GameClock(settings_.time), GameClock(settings_.time)};
  while (game.consecutive_passes() < 2 && !stop_) {
    if (std::ssize(game.moves()) >= settings_.max_moves) {
      record.ending = Ending::kMoveLimit;
      return;
    }
    acting = game.to_move();
    const int mover = side(acting);
    contestants[mover]->catch_up(game, clocks[mover]);
    const double start = stopwatch.now();
    Turn turn = contestants[mover]->choose(game, clocks[mover]);
    const double seconds = stopwatch.now() - start;
    record.seconds[mover] += seconds;
    record.visits[mover] += turn.visits;
    record.playouts[mover] += turn.playouts;
    if (!clocks[mover].spend(seconds)) throw Forfeit(Ending::kTime, "ran out of time");
    if (turn.resigns) {
      record.ending = Ending::kResignation;
      return;
    }
    check_move(game, turn.move);
    game.play(acting, turn.move);
    if (turn.win_rate && acting == Color::kWhite) turn.win_rate = 1 - *turn.win_rate;
    record.win_rates.push_back(turn.win_rate);
    if (game.occurrences() >= kOccurrencesOfEndlessCycle) {
      record.ending = Ending::kNoResult;
      return;
    }
  }
}

FinishedGame Referee::write_up(Table& table) {
  auto& [game, contestants, record, acting] = table;
  FinalStatus status;
  if (record.ending == Ending::kScore || record.ending == Ending::kMoveLimit) {
    if (game.rules().removes_dead_stones) status = estimator_.final_status(game);
    record.result = format_score(final_score(game, status));
  } else if (record.ending == Ending::kNoResult) {
    record.result = kVoidResult;
  } else {
    const char how = record.ending == Ending::kResignation ? 'R' : record.ending == Ending::kTime ? 'T' : 'F';
    record.result = fmt::format("{}+{}", color_letter(opponent(acting)), how);
  }
  record.moves = static_cast<int>(game.moves().size());
  record.fingerprint = fingerprint(game);
  record.board = board_rows(game.board(), status);

  std::vector<std::string> comments;
  for (const auto& rate : record.win_rates) {
    comments.push_back(rate ? fmt::format("Black's win rate: {:.1f}%", 100 * *rate) : "");
  }
  const GameInfo info{.black_name = record.black,
                      .white_name = record.white,
                      .result = record.result,
                      .date = today(),
                      .event = fmt::format("Hayago match, game {}", record.number),
                      .comment = record.detail};
  return {record, write_sgf(record_game(game, info, comments))};
}

}  // namespace hayago::match
