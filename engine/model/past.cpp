#include "engine/model/past.hpp"

#include <algorithm>
#include <utility>

#include "engine/go/scoring.hpp"
#include "kernels/playout/job.hpp"

namespace hayago {
namespace {

int count_known_moves(const Game& game, Color to_move) {
  const std::span<const PlayedMove> moves = game.moves();
  int known = 0;
  for (auto move = moves.rbegin(); move != moves.rend() && known < RecentMoves::kCount; ++move) {
    if (std::exchange(to_move, move->color) == move->color) break;
    if (game.passes_after(moves.size() - known++) >= 2) break;
  }
  return known;
}

}  // namespace

Past::Past(const Game& game, Color to_move)
    : rules_(game.rules()),
      board_(game.board()),
      to_move_(to_move),
      standing_{
          .komi = white_bonus(game) + (rules_.counting == Counting::kArea ? 0 : surplus_of_stones(game)),
          .button_is_free = rules_.has_button && !game.button(),
          .passes = game.position(to_move).passes,
          .known_moves = count_known_moves(game, to_move)} {
  const std::span<const PlayedMove> moves = game.moves();
  for (int age = 0; age < std::min(standing_.known_moves, 2); ++age) {
    const std::size_t number = moves.size() - 1 - age;
    standing_.earlier[age] = game.board_after(number).position(moves[number].color);
  }
  if (rules_.ko == KoRule::kSimple) return;

  const Position start = game.start_board().position(to_move);
  ever_held_ = {start.black, start.white};
  situations_.reserve(moves.size() + 1);
  for (const auto [color, move] : moves) {
    situations_.push_back({game.history()[situations_.size()], color});
    if (!move.is_pass()) ever_held_[static_cast<int>(color)].insert(move.point());
  }
  situations_.push_back({game.history().back(), to_move});
}

Standing Past::after(std::span<const Move> path) const {
  const bool has_superko = rules_.ko != KoRule::kSimple;
  const Color last_to_move = path.size() % 2 == 0 ? to_move_ : opponent(to_move_);
  Standing standing = standing_;
  Board board = board_;
  Color color = to_move_;
  PointSet held = ever_held_[static_cast<int>(last_to_move)];
  std::array<Situation, kMaxPathLength> on_path;
  for (std::size_t step = 0; step < path.size(); ++step) {
    const Move move = path[step];
    if (step + standing.earlier.size() >= path.size())
      standing.earlier = {board.position(color), standing.earlier.front()};
    board.play(color, move);
    count_move(color, move, standing);
    if (color == last_to_move && !move.is_pass()) held.insert(move.point());
    color = opponent(color);
    if (has_superko) on_path[step] = {board.hash(), color};
  }
  if (has_superko)
    standing.repetitions = find_repetitions(board, color, held, std::span(on_path).first(path.size()));
  return standing;
}

void Past::count_move(Color color, Move move, Standing& standing) const {
  const double for_white = color == Color::kWhite ? 1 : -1;
  const bool takes_button = move.is_pass() && std::exchange(standing.button_is_free, false);
  if (takes_button) standing.komi += for_white / 2;
  if (!move.is_pass() && rules_.counting == Counting::kTerritory) standing.komi -= for_white;
  standing.passes = move.is_pass() && !takes_button ? standing.passes + 1 : 0;
  standing.known_moves = standing.passes >= 2 ? 1 : std::min(standing.known_moves + 1, RecentMoves::kCount);
}

// A stone can bring a position back only where the mover has had one, or by suicide.
PointSet Past::find_repetitions(const Board& board, Color to_move, PointSet suspects,
                                std::span<const Situation> on_path) const {
  const Position position = board.position(to_move);
  const std::uint32_t row = ((1U << position.size.width) - 1) << 1;
  std::array<std::uint32_t, kMaxBoardSize + 2> empty{};
  for (int i = 1; i <= position.size.height; ++i)
    empty[i] = row & ~(position.black.words[i] | position.white.words[i]);
  for (int i = 1; i <= position.size.height; ++i) {
    if (rules_.allows_suicide)
      suspects.words[i] |= ~(empty[i - 1] | empty[i + 1] | empty[i] << 1 | empty[i] >> 1);
    suspects.words[i] &= empty[i];
  }

  PointSet found;
  suspects.for_each([&](Point point) {
    Board next = board;
    const int lost = next.play(to_move, Move(point)).own;
    if (Move(point) == position.ko || lost == 1 || (lost > 0 && !rules_.allows_suicide)) return;
    const auto is_repeated = [&, hash = next.hash()](Situation old) {
      return old.stones == hash && (rules_.ko == KoRule::kPositional || old.to_move != to_move);
    };
    if (std::ranges::any_of(situations_, is_repeated) || std::ranges::any_of(on_path, is_repeated))
      found.insert(point);
  });
  return found;
}

}  // namespace hayago
