#include "tools/solve/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "engine/go/notation.hpp"
#include "engine/go/sgf/values.hpp"

namespace hayago::solve {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kJsonVersion = 1;
constexpr const char* kFateNames[] = {"dies", "ko", "seki", "lives"};
constexpr const char* kFatePhrases[] = {"it dies", "it is ko", "it lives in seki", "it lives"};
constexpr const char* kDoubtPhrases[] = {
    "More --nodes may settle it.", "The result depends on play further out, which was not read.",
    "The fight is too large to read in full: only moves next to the group were tried."};
constexpr const char* kChoiceNames[] = {"flag", "marks", "guess"};

std::string_view player(Color color) { return color == Color::kBlack ? "Black" : "White"; }

// Those of the largest chain come first, so that the first can stand for the group.
std::vector<std::string> stone_names(const Problem& problem) {
  std::vector<Area> chains = Layout(problem.board).parts(problem.group.stones);
  std::ranges::stable_sort(chains, std::greater(), size_of);
  std::vector<std::string> names;
  for (const Area& chain : chains) {
    for (const Point point : points_of(chain)) names.push_back(format_point(point));
  }
  return names;
}

Json answer_json(const Answer& answer) {
  Json line = Json::array();
  for (const PlayedMove played : answer.line) line.push_back(format_move(played.move));
  return {{"first", color_name(answer.first)},
          {"result", kFateNames[static_cast<int>(answer.fate)]},
          {"sure", answer.is_sure},
          {"key_move", answer.key.is_pass() ? Json() : Json(format_move(answer.key))},
          {"line", line},
          {"nodes", answer.nodes}};
}

std::string outcome(const Answer& answer) {
  return fmt::format("{}{}.", answer.is_sure ? "" : "unsure, but probably ",
                     kFatePhrases[static_cast<int>(answer.fate)]);
}

// Whether the tried moves get their player as much as the best play does.
bool works(const Report& report) {
  const Fate best = report.solution.answers.front().fate;
  return report.tried->first == report.problem->group.color ? report.tried->fate >= best
                                                            : report.tried->fate <= best;
}

struct Variation {
  std::string verdict;
  const Answer& answer;
};

std::vector<Variation> variations(const Report& report) {
  std::vector<Variation> all;
  for (const Answer& answer : report.solution.answers) {
    all.push_back(
        {fmt::format("{} first: {}{}", player(answer.first), outcome(answer),
                     answer.key.is_pass() ? "" : fmt::format(" Key move {}.", format_move(answer.key))),
         answer});
  }
  if (const std::optional<Answer>& tried = report.tried) {
    all.push_back({fmt::format("{}'s try at {} {}: {}", player(tried->first), format_move(tried->key),
                               works(report) ? "does as well" : "fails", outcome(*tried)),
                   *tried});
  }
  return all;
}

// The part of the board around the group and the line. As in a book, a point shows its first move.
std::string draw_line(const Problem& problem, const std::vector<PlayedMove>& line) {
  constexpr int kMargin = 2;
  const Layout layout(problem.board);
  Area shown = problem.group.stones;
  for (const PlayedMove played : line) shown |= played.move.is_pass() ? Area() : area_of(played.move.point());
  const std::vector<Point> points = points_of(layout.spread(shown, layout.all(), kMargin));
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::column);
  const auto number_at = [&](Move move) {
    return std::ranges::find(line, move, &PlayedMove::move) - line.begin() + 1;
  };
  std::string text = "      ";
  for (int column = left.column; column <= right.column; ++column)
    text += fmt::format("{:>3}", format_point({0, column}).front());
  for (int row = points.back().row; row >= points.front().row; --row) {
    text += fmt::format("\n{:6}", row + 1);
    for (int column = left.column; column <= right.column; ++column) {
      const std::optional<Color> stone = problem.board.at({row, column});
      const auto number = number_at(Move(Point{row, column}));
      text += !stone && number <= std::ssize(line) ? fmt::format("{:3}", number)
              : !stone                             ? "  ."
              : stone == Color::kBlack             ? "  X"
                                                   : "  O";
    }
  }
  for (int index = 0; index < std::ssize(line); ++index) {
    const Move move = line[index].move;
    if (move.is_pass() || number_at(move) <= index || problem.board.at(move.point()))
      text += fmt::format("\n    {}: {}", index + 1, format_move(move));
  }
  return text + '\n';
}

std::string variation_text(const Variation& variation) {
  const Answer& answer = variation.answer;
  std::string text = "  " + variation.verdict;
  const char* separator = " Line: ";
  for (const PlayedMove played : answer.line) {
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), color_letter(played.color),
                        format_move(played.move));
  }
  return text + (answer.line.empty() ? "\n" : ".\n");
}

}  // namespace

std::string Report::title() const { return number == 1 ? file : fmt::format("{}, problem {}", file, number); }

std::string format_text(const Report& report, bool has_diagrams) {
  const Problem& problem = *report.problem;
  std::string text = fmt::format("{}: {}'s group", report.title(), player(problem.group.color));
  for (const std::string& name : stone_names(problem)) text += " " + name;
  text +=
      problem.chosen_by == Choice::kGuess ? " (a guess: mark a stone or give --group for another)\n" : "\n";
  for (const Variation& variation : variations(report))
    text += variation_text(variation) + (has_diagrams ? draw_line(problem, variation.answer.line) : "");
  if (std::ranges::all_of(report.solution.answers, &Answer::is_sure)) return text;
  return text + fmt::format("  {}\n", kDoubtPhrases[static_cast<int>(report.solution.doubt)]);
}

SgfTree format_tree(const Report& report) {
  const Problem& problem = *report.problem;
  const BoardSize size = problem.board.size();
  Game game(size, 0);
  game.set_up(problem.board, report.solution.answers.front().first);
  SgfTree tree = record_game(game, {.comment = report.title()});
  for (const Point stone : points_of(problem.group.stones))
    tree.properties(SgfTree::kRoot).push_back({"TR", sgf::move_value(Move(stone), size)});
  for (const auto& [verdict, answer] : variations(report)) {
    SgfTree::Node node = SgfTree::kRoot;
    tree.add_comment(node, verdict);
    for (const PlayedMove& played : answer.line) {
      node = tree.add_move(node, played, size);
      if (&played == &answer.line.front()) tree.add_comment(node, verdict);
    }
  }
  return tree;
}

std::string format_json(const Report& report) {
  Json json = {{"version", kJsonVersion}, {"file", report.file}, {"problem", report.number}};
  if (const std::optional<Problem>& problem = report.problem) {
    json["group"] = {{"color", color_name(problem->group.color)},
                     {"stones", stone_names(*problem)},
                     {"chosen_by", kChoiceNames[static_cast<int>(problem->chosen_by)]}};
  }
  if (report.error.empty()) {
    json["zone"] = Json::array();
    for (const Point point : report.solution.zone) json["zone"].push_back(format_point(point));
    for (const Answer& answer : report.solution.answers) json["answers"].push_back(answer_json(answer));
    if (report.tried) {
      json["tried"] = answer_json(*report.tried);
      json["tried"]["works"] = works(report);
    }
  } else {
    json["error"] = report.error;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hayago::solve
