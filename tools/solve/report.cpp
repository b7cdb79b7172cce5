#include "tools/solve/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "engine/go/notation.hpp"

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

std::string answer_text(const Answer& answer) {
  std::string text =
      fmt::format("  {} first: {}{}.", player(answer.first), answer.is_sure ? "" : "unsure, but probably ",
                  kFatePhrases[static_cast<int>(answer.fate)]);
  if (!answer.key.is_pass()) text += fmt::format(" Key move {}.", format_move(answer.key));
  const char* separator = " Line: ";
  for (const PlayedMove played : answer.line) {
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), color_letter(played.color),
                        format_move(played.move));
  }
  return text + (answer.line.empty() ? "\n" : ".\n");
}

}  // namespace

std::string Report::title() const { return number == 1 ? file : fmt::format("{}, problem {}", file, number); }

std::string format_text(const Report& report) {
  const Problem& problem = *report.problem;
  std::string text = fmt::format("{}: {}'s group", report.title(), player(problem.group.color));
  for (const std::string& name : stone_names(problem)) text += " " + name;
  text +=
      problem.chosen_by == Choice::kGuess ? " (a guess: mark a stone or give --group for another)\n" : "\n";
  for (const Answer& answer : report.solution.answers) text += answer_text(answer);
  if (std::ranges::all_of(report.solution.answers, &Answer::is_sure)) return text;
  return text + fmt::format("  {}\n", kDoubtPhrases[static_cast<int>(report.solution.doubt)]);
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
  } else {
    json["error"] = report.error;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hayago::solve
