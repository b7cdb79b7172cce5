#include "tools/solve/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/go/notation.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::solve {
namespace {

// The most telling first. Some clients circle every last move.
constexpr std::string_view kMarkNames[] = {"MA", "TR", "SQ", "CR"};

// Those with the first kind of mark that any stone has.
std::vector<Point> marked_stones(const SgfTree& tree, std::span<const SgfTree::Node> nodes,
                                 const Board& board) {
  Area marked;
  for (const std::string_view name : kMarkNames) {
    for (const SgfTree::Node node : nodes) {
      for (const SgfProperty& property : tree.properties(node)) {
        if (property.name != name) continue;
        for (const Point point : sgf::parse_points_value(property.value, board.size())) {
          if (board.at(point)) marked |= area_of(point);
        }
      }
    }
    if (marked.any()) break;
  }
  return points_of(marked);
}

int count_moves(const SgfTree& tree, SgfTree::Node node) {
  return static_cast<int>(std::ranges::count_if(tree.properties(node), &SgfProperty::is_move));
}

bool has_marks(const SgfTree& tree, SgfTree::Node node) {
  return std::ranges::any_of(tree.properties(node), [](const SgfProperty& property) {
    return std::ranges::find(kMarkNames, property.name) != std::end(kMarkNames);
  });
}

// A problem stands at its setup, and a game at its last mark or else its end.
int choose_move(const SgfGame& record, const Question& question) {
  int moves = 0;
  std::optional<int> last_marked;
  for (const SgfTree::Node node : record.tree.main_line()) {
    moves += count_moves(record.tree, node);
    if (moves > 0 && has_marks(record.tree, node)) last_marked = moves;
  }
  if (question.after_move > moves) {
    throw ProblemError(fmt::format("there is no move {}: the main line has {}", *question.after_move, moves));
  }
  if (question.after_move) return *question.after_move;
  if (record.game.board().stone_count(Color::kWhite) > 0) return 0;
  return question.points.empty() ? last_marked.value_or(moves) : moves;
}

std::vector<SgfTree::Node> nodes_after_move(const SgfTree& tree, int move) {
  std::vector<SgfTree::Node> nodes;
  int moves = 0;
  for (const SgfTree::Node node : tree.main_line()) {
    moves += count_moves(tree, node);
    if (moves == move) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace

Problem pose_problem(const SgfGame& record, const Question& question) {
  const int move = choose_move(record, question);
  const Game game =
      move == 0 ? record.game : read_sgf(write_sgf(record.tree), {.before_move = move + 1}).game;
  const Board& board = game.board();
  std::vector<Point> points;
  for (const std::string& text : question.points) {
    const Move named = parse_move(text, board.size()).value_or(Move::pass());
    if (named.is_pass())
      throw ProblemError(fmt::format("{} is not a point of a {} board", text, format_size(board.size())));
    points.push_back(named.point());
  }
  if (!points.empty()) return {board, choose_group(board, points), Choice::kFlag, game.to_move()};
  points = marked_stones(record.tree, nodes_after_move(record.tree, move), board);
  return {board, choose_group(board, points), points.empty() ? Choice::kGuess : Choice::kMarks,
          game.to_move()};
}

Answer try_moves(const Problem& problem, Color first, std::span<const Move> moves, std::uint64_t max_nodes) {
  Board board = problem.board;
  Group group = problem.group;
  Color color = first;
  std::vector<PlayedMove> line;
  for (const Move move : moves) {
    if (const Legality legality = board.check(color, move); legality != Legality::kLegal)
      throw ProblemError(
          fmt::format("{} cannot play {}: {}", color_name(color), format_move(move), describe(legality)));
    board.play(color, move);
    line.push_back({std::exchange(color, opponent(color)), move});
    const Layout layout(board);
    group.stones = layout.spread(group.stones & layout.stones(group.color), layout.stones(group.color));
  }
  Answer answer = group.stones.none() ? Answer{.is_sure = true}
                                      : solve_group(board, group, {&color, 1}, max_nodes).answers.front();
  answer.first = first;
  answer.key = moves.front();
  answer.line.insert(answer.line.begin(), line.begin(), line.end());
  return answer;
}

}  // namespace hayago::solve
