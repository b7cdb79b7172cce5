#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/go/sgf/values.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

// A private property holds the checksum of the file, as it is with that value blank.
constexpr std::string_view kBlankChecksum = "0000000000000000";

std::string checksum_of(std::string_view text) { return fmt::format("{:016x}", mix_bytes(0, text)); }

// The end of the text if it has none.
std::size_t checksum_place(std::string_view text, std::string_view property) {
  const std::string opening = fmt::format("{}[", property);
  const std::size_t found = text.find(opening);
  return found == std::string_view::npos ? text.size() : found + opening.size();
}

std::string describe_chances(double win_rate, double lead) {
  return fmt::format("Black's win rate: {:.1f}%\nLead: {}", 100 * win_rate, format_score(lead));
}

std::string describe_loss(const Verdict& move) {
  std::string text = fmt::format("Points lost: {:.1f}", move.points_lost);
  if (move.grade <= Grade::kGood) return text;
  return fmt::format("{} ({})\nBetter: {}", text, kGradeNames[static_cast<int>(move.grade)],
                     format_move(move.best));
}

// V is SGF's estimated score, and Sabaki draws its graph from SBKV.
void add_figures(SgfTree& tree, SgfTree::Node node, double win_rate, double lead) {
  tree.set_text(node, "V", fmt::format("{:.1f}", lead));
  tree.set_text(node, "SBKV", fmt::format("{:.1f}", 100 * win_rate));
}

// A move may have only one such mark, and the record's own stands.
void mark_bad_move(SgfTree& tree, SgfTree::Node node, Grade grade) {
  const auto is_mark = [](const SgfProperty& property) {
    return property.name == "BM" || property.name == "DO" || property.name == "IT" || property.name == "TE";
  };
  if (std::ranges::none_of(tree.properties(node), is_mark))
    tree.set_text(node, "BM", grade == Grade::kBlunder ? "2" : "1");
}

void add_better_line(SgfTree& tree, SgfTree::Node node, const Verdict& move, const Assessment::Choice& best,
                     BoardSize size) {
  node = add_line(tree, node, move.played.color, best.line, size);
  tree.add_comment(node, fmt::format("Hayago's choice in place of {}.\n{}", format_move(move.played.move),
                                     describe_chances(best.win_rate, best.lead)));
  add_figures(tree, node, best.win_rate, best.lead);
}

std::string summarize_player(const Review& review, Color color) {
  const bool is_black = color == Color::kBlack;
  const std::string& name = is_black ? review.record.info.black_name : review.record.info.white_name;
  const Totals totals = review.totals(color);
  const auto count = [&](Grade grade) {
    return count_of(totals.grades[static_cast<int>(grade)], kGradeNames[static_cast<int>(grade)]);
  };
  std::string text = fmt::format(
      "{}{} lost {:.1f} points a move, with {} and {}.", is_black ? "Black" : "White",
      name.empty() ? "" : " (" + printable(name) + ")", totals.points_lost / std::max(totals.moves, 1),
      count(Grade::kMistake), count(Grade::kBlunder));
  std::string_view separator = " Worst moves: ";
  for (const Verdict& move : review.worst_moves(color))
    text += fmt::format("{}{}", std::exchange(separator, ", "), move.number);
  return text;
}

}  // namespace

std::string summarize(const Review& review) {
  std::string text;
  for (const Color color : review.sides())
    text += (text.empty() ? "" : "\n") + summarize_player(review, color);
  return text;
}

SgfTree::Node add_line(SgfTree& tree, SgfTree::Node node, Color first, std::span<const Move> line,
                       BoardSize size) {
  const SgfTree::Node start = tree.node_count();
  for (const Move move : line)
    node = tree.add_move(node, {std::exchange(first, opponent(first)), move}, size);
  return start;
}

void annotate_mistake(SgfTree& tree, SgfTree::Node node, const Review& review, const Verdict& move) {
  mark_bad_move(tree, node, move.grade);
  tree.add_comment(node, explain(move, review.positions[move.position + 1]));
  // A point may have only one mark, and the record's own stand.
  for (const char* mark : {"MA", "TR", "SQ", "CR", "SL"}) {
    if (!tree.text(node, mark).empty()) return;
  }
  for (const Point stone : move.stones)
    tree.properties(node).push_back({"TR", sgf::move_value(Move(stone), move.board.size())});
}

std::string annotated_sgf(const Review& review, const std::string& source) {
  SgfTree tree = record_game(review.record.game, review.record);
  tree.add_comment(SgfTree::kRoot, "Reviewed by Hayago.\n" + summarize(review));
  if (review.record.assumed.komi)
    tree.add_comment(SgfTree::kRoot, "The komi is assumed: the record gave none.");
  const std::vector<SgfTree::Node> line = tree.main_line();
  auto next_move = review.moves.begin();
  for (std::size_t place = 1; place < line.size(); ++place) {
    const SgfTree::Node node = line[place];
    if (std::ranges::none_of(tree.properties(node), &SgfProperty::is_move)) continue;
    const Verdict& move = *next_move++;
    const Assessment& before = review.positions[move.position];
    const Assessment& after = review.positions[move.position + 1];
    tree.add_comment(node, note_on(move));
    const bool is_reviewed = review.side != opponent(move.played.color);
    tree.add_comment(
        node, describe_chances(after.win_rate, after.lead) + (is_reviewed ? '\n' + describe_loss(move) : ""));
    add_figures(tree, node, after.win_rate, after.lead);
    if (!is_reviewed || !move.is_mistake()) continue;
    if (move.is_repeat) {
      tree.add_comment(node, fmt::format("Part of the fight that starts at move {}.", move.fight));
      continue;
    }
    annotate_mistake(tree, node, review, move);
    add_better_line(tree, line[place - 1], move, before.best(), move.board.size());
    // The game's own next move has to stay the first variation, so the last move gets none.
    if (const std::span<const Move> answer = review.punishment(move); !answer.empty() && node != line.back())
      tree.add_comment(add_line(tree, node, opponent(move.played.color), answer, move.board.size()),
                       fmt::format("How {} is punished.", format_move(move.played.move)));
  }
  tree.set_text(SgfTree::kRoot, kSourceProperty, source);
  return seal({std::move(tree)});
}

std::string seal(std::vector<SgfTree> trees, std::string_view property) {
  if (trees.empty()) return "";
  // The checksum goes ahead of all text, so that a comment cannot pass for it.
  trees.front().set_text(SgfTree::kRoot, property, "");
  std::vector<SgfProperty>& root = trees.front().properties(SgfTree::kRoot);
  root.insert(std::ranges::find(root, "AP", &SgfProperty::name),
              {std::string(property), std::string(kBlankChecksum)});
  std::string text;
  for (const SgfTree& tree : trees) text += write_sgf(tree);
  return text.replace(checksum_place(text, property), kBlankChecksum.size(), checksum_of(text));
}

FileKind sealed_kind(std::string name, std::string_view property) {
  return {std::move(name), [=](std::string_view text) { return is_unedited(std::string(text), property); },
          kMaxSgfMib << 20};
}

bool is_unedited(std::string text, std::string_view property) {
  const std::size_t place = checksum_place(text, property);
  const std::string checksum = text.substr(place, kBlankChecksum.size());
  return checksum == checksum_of(text.replace(place, kBlankChecksum.size(), kBlankChecksum));
}

}  // namespace hayago::review
