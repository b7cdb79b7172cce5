// `hayago solve`: the life and death of a group in each record of some SGF files.
#include <cstdlib>
#include <iostream>

#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/review/files.hpp"
#include "tools/review/review.hpp"
#include "tools/solve/report.hpp"

namespace hayago {
namespace solve {
namespace {

constexpr std::string_view kSealProperty = "HYL";  // So that a review is not taken for a file of lines.
constexpr std::uint64_t kMostNodes = 1'000'000'000'000;

struct Settings {
  Arguments files;
  Question question;
  std::vector<Color> firsts = {Color::kBlack, Color::kWhite};
  std::uint64_t nodes = 2'000'000;
  std::vector<Move> tried;
  std::string sgf;
  bool diagram = false;
  bool json = false;
  EngineOptions engine;  // For its encoding.
};

// False if it printed the help instead.
bool parse_settings(const Arguments& arguments, Settings& settings) {
  CommandLine command_line(
      "Usage: hayago solve [OPTIONS] FILE.sgf|FOLDER...\n\n"
      "Says whether a group lives, dies, or is ko or seki, with each side moving first. The group is the "
      "one\n"
      "with a cross, triangle, square or circle on it; with no mark, Hayago guesses and says which it took.");
  command_line.add({"group", "POINTS",
                    "A stone of the group, such as C17. Several, as in C17,D18, mean just their chains."},
                   [&](const std::string& text) {
                     for (const std::string& part : split(text, ',')) {
                       const std::string point(trim(part));
                       if (parse_move(point, kMaxBoardSize).value_or(Move::pass()).is_pass()) {
                         throw UsageError("--group takes points such as C17, not '" + point + "'");
                       }
                       settings.question.points.push_back(point);
                     }
                   });
  command_line.add({"first", "COLOR", "Solve only for black or white moving first."},
                   [&](const std::string& text) {
                     const std::optional<Color> color = parse_color(text);
                     if (!color) throw UsageError("--first takes black or white, not '" + text + "'");
                     settings.firsts = {*color};
                   });
  command_line.add({"move", "N",
                    "Take the position after this move. The default is a problem's setup, and a game's last "
                    "mark or else its end."},
                   [&](const std::string& text) {
                     settings.question.after_move = parse_flag_number("move", text, 0, kMaxGameMoves);
                   });
  command_line.add(
      {"try", "MOVES", "Show what comes of a move, such as B18, or of several in turn: B18,B19,C19."},
      [&](const std::string& text) {
        for (const std::string& part : split(text, ',')) {
          const std::optional<Move> move = parse_move(trim(part), kMaxBoardSize);
          if (!move) throw UsageError("--try takes moves such as B18, not '" + part + "'");
          settings.tried.push_back(*move);
        }
      });
  command_line.add_text({"sgf", "FILE", "Also write the problems with their lines to this file."},
                        settings.sgf);
  command_line.add_switch("diagram", "Draw each line on the board.", settings.diagram);
  command_line.add_number({"nodes", "N", "Positions to search for each side, before settling for a guess."},
                          settings.nodes, 1, kMostNodes);
  command_line.add_engine_option("encoding", settings.engine);
  command_line.add_switch("json", "Print a line of JSON for each problem.", settings.json);
  command_line.add_example("solve problem.sgf", "Each problem in the file.");
  command_line.add_example("solve game.sgf --move 120 --group C17", "A group in a game.");
  command_line.add_example("solve problem.sgf --try B18 --diagram", "Why does my move fail?");
  command_line.add_operands(settings.files);
  if (!command_line.parse(arguments)) return false;
  if (settings.files.empty()) throw UsageError("solve needs an SGF file; 'hayago solve --help' says more");
  return true;
}

Report solve_record(Report report, const SgfGame& record, const Settings& settings) {
  for (const std::string& warning : record.warnings) print_message(report.title() + ": " + warning);
  try {
    const Problem& problem = report.problem.emplace(pose_problem(record, settings.question));
    std::vector<Color> firsts = settings.firsts;
    if (!settings.tried.empty()) {
      if (firsts.size() > 1) firsts = {problem.to_move};
      report.tried = try_moves(problem, firsts.front(), settings.tried, settings.nodes);
    }
    report.solution = solve_group(problem.board, problem.group, firsts, settings.nodes);
  } catch (const ProblemError& error) {
    const bool was_guessed = report.problem && report.problem->chosen_by == Choice::kGuess;
    report.error = was_guessed
                       ? "no stone is marked, and the likeliest group is too large: mark one or give --group"
                       : error.what();
  } catch (const SgfError& error) {
    report.error = error.what();
  }
  return report;
}

// False if any problem had an error. The others are solved all the same.
bool solve_file(const std::string& file, const Settings& settings, std::vector<SgfTree>& trees) {
  bool is_clean = true;
  int count = 0;
  const auto print = [&](const Report& report) {
    if (settings.json) std::cout << format_json(report) << std::flush;
    if (!report.error.empty()) {
      print_message(report.title() + ": " + report.error);
      is_clean = false;
      return;
    }
    if (!settings.json) std::cout << format_text(report, settings.diagram) << std::flush;
    if (!settings.sgf.empty()) trees.push_back(format_tree(report));
  };
  const auto visit = [&](const SgfGame& record) {
    print(solve_record({.file = file, .number = ++count}, record, settings));
  };
  const auto fail = [&](const SgfError& error) {
    print({.file = file, .number = ++count, .error = error.what()});
  };
  SgfReadOptions reading = kSetupOnly;
  reading.encoding = settings.engine.client.encoding;
  try {
    read_sgf_collection(read_sgf_file(file), visit, fail, reading);
  } catch (const SgfError& error) {
    fail(error);
  }
  return is_clean;
}

}  // namespace
}  // namespace solve

int run_solve(const Arguments& arguments) {
  solve::Settings settings;
  if (!solve::parse_settings(arguments, settings)) return EXIT_SUCCESS;
  std::optional<Draft> lines;
  if (!settings.sgf.empty())
    lines.emplace(settings.sgf,
                  review::sealed_kind("an unedited file of Hayago's lines", solve::kSealProperty));
  std::vector<std::string> faults;
  const std::vector<review::Input> inputs = review::find_inputs(settings.files, "", faults);
  for (const std::string& fault : faults) print_message(fault);
  bool is_clean = faults.empty();
  std::vector<SgfTree> trees;
  for (const review::Input& input : inputs) {
    // An earlier run may have written its lines into the folder.
    if (std::error_code absent; !std::filesystem::equivalent(input.file, settings.sgf, absent))
      is_clean &= solve::solve_file(input.file, settings, trees);
  }
  if (lines && !trees.empty()) lines->publish(review::seal(std::move(trees), solve::kSealProperty));
  return is_clean ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace hayago
