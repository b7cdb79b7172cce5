#include "engine/go/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"

namespace hayago {
namespace {

// Clients send diagrams as handicap stones and plain moves too. Black's stones are a handicap only if the
// colours then alternate for this many moves, or for as many as there are.
constexpr std::size_t kMovesThatConfirmHandicap = 10;

}  // namespace

Game::Game(BoardSize size, double komi, const Rules& rules)
    : komi_(komi), rules_(rules), states_{State{Board(size)}}, hashes_{board().hash()} {}

Legality Game::check(Color color, Move move) const {
  const Legality legality = board().check(color, move);
  if (legality != Legality::kSuicide || !rules_.allows_suicide) return legality;
  return Board(board()).play(color, move).own > 1 ? Legality::kLegal : Legality::kSuicide;
}

bool Game::repeats_position(Color color, Move move, KoRule rule) const {
  if (rule == KoRule::kSimple || move.is_pass()) return false;
  Board after = board();
  after.play(color, move);
  const std::uint64_t hash = after.hash();
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (hashes_[index] == hash && (rule == KoRule::kPositional || states_[index].to_move == opponent(color)))
      return true;
  }
  return false;
}

int Game::occurrences() const {
  const auto situation = [&](std::size_t index) {
    const State& state = states_[index];
    return std::tuple(hashes_[index], state.to_move, state.passes, state.prisoners[0] - state.prisoners[1]);
  };
  int count = 0;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (situation(index) == situation(states_.size() - 1)) ++count;
  }
  return count;
}

void Game::require_room() const {
  if (moves_.size() >= kMaxGameMoves)
    throw GameError(fmt::format("a game has at most {} moves", kMaxGameMoves));
}

void Game::play(Color color, Move move) {
  if (const Legality legality = check(color, move); legality != Legality::kLegal) {
    throw GameError(std::string(describe(legality)));
  }
  execute(color, move);
}

void Game::execute(Color color, Move move) {
  if (!move.is_pass() && (!board().contains(move.point()) || board().at(move.point())))
    throw GameError(std::string(describe(check(color, move))));
  require_room();

  State next = states_.back();
  const Captures captures = next.board.play(color, move);
  next.to_move = opponent(color);
  const bool is_first_pass = move.is_pass() && !next.first_to_pass;
  if (is_first_pass) next.first_to_pass = color;
  next.passes = move.is_pass() && !(is_first_pass && rules_.has_button) ? next.passes + 1 : 0;
  next.prisoners[static_cast<int>(color)] += captures.enemy;
  next.prisoners[static_cast<int>(opponent(color))] += captures.own;
  states_.push_back(next);
  hashes_.push_back(next.board.hash());
  moves_.push_back({color, move});
}

bool Game::undo() {
  if (moves_.empty()) return false;
  states_.pop_back();
  hashes_.pop_back();
  set_to_move(moves_.back().color);
  moves_.pop_back();
  return true;
}

void Game::set_up(const Board& board, Color to_move) {
  State start{Board(board.size()), to_move, states_.back().prisoners};
  for (const std::vector<Point>& block : board.blocks()) {
    const std::optional<Color> stone = board.at(block.front());
    if (stone && !board.has_liberty(block.front())) {
      throw GameError(fmt::format("the stone on {} has no liberty", format_point(block.front())));
    }
    // Stone by stone, so that no ko is carried over.
    for (const Point point : block) start.board.set(point, stone);
  }
  states_ = {start};
  hashes_ = {start.board.hash()};
  moves_.clear();
}

void Game::place_handicap(std::span<const Point> points) {
  if (!board().empty()) throw GameError("board not empty");
  if (points.size() < 2 || std::ssize(points) >= board().point_count()) throw GameError("bad vertex list");
  Board stones(size());
  for (const Point point : points) {
    if (!stones.contains(point) || stones.at(point)) throw GameError("bad vertex list");
    stones.set(point, Color::kBlack);
  }
  set_up(stones, Color::kWhite);
}

int Game::handicap() const {
  if (declared_handicap_ > 0) return declared_handicap_;
  if (start_board().stone_count(Color::kWhite) > 0) return 0;

  Board stones = start_board();
  std::size_t run = 0;
  for (; run < moves_.size() && moves_[run].color == Color::kBlack && !moves_[run].move.is_pass(); ++run) {
    stones.set(moves_[run].move.point(), Color::kBlack);
  }
  const std::size_t confirmed = std::min(moves_.size(), run + kMovesThatConfirmHandicap);
  for (std::size_t index = run + 1; index < confirmed; ++index) {
    if (moves_[index].color == moves_[index - 1].color) return 0;
  }
  const int count = stones.stone_count(Color::kBlack);
  const bool is_offered_as_handicap = run == 0 && start_color() == Color::kWhite;
  return count >= 2 && (is_offered_as_handicap || is_spread_like_handicap(stones)) ? count : 0;
}

RecentMoves Game::recent_moves(Color to_move) const {
  RecentMoves recent;
  Color last = opponent(to_move);
  for (const PlayedMove& played : moves().last(std::min<std::size_t>(moves_.size(), RecentMoves::kCount))) {
    if (played.color == last) recent = {};
    recent.push(played.move);
    last = played.color;
  }
  return last == to_move ? RecentMoves{} : recent;
}

Position Game::position(Color to_move) const {
  Position position = board().position(to_move);
  const RecentMoves recent = recent_moves(to_move);
  position.last_move = recent[0];
  position.previous_move = recent[1];
  if (!moves_.empty() && moves_.back().color != to_move) position.passes = std::min(consecutive_passes(), 2);
  return position;
}

}  // namespace hayago
