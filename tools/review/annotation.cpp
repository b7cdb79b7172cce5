#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {
namespace {

// A private property holds the checksum of the file, as it is with that value blank.
constexpr std::string_view kChecksumProperty = "HYC";
constexpr std::string_view kBlankChecksum = "0000000000000000";

std::string checksum_of(std::string_view text) { return fmt::format("{:016x}", mix_bytes(0, text)); }

// The end of the text if it has none.
std::size_t checksum_place(std::string_view text) {
  const std::string opening = fmt::format("{}[", kChecksumProperty);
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
  Color color = move.played.color;
  for (const Move& next : best.line) {
    node = tree.add_move(node, {std::exchange(color, opponent(color)), next}, size);
    if (&next != &best.line.front()) continue;
    tree.add_comment(node, fmt::format("Hayago's choice in place of {}.\n{}", format_move(move.played.move),
                                       describe_chances(best.win_rate, best.lead)));
    add_figures(tree, node, best.win_rate, best.lead);
  }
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
  return summarize_player(review, Color::kBlack) + '\n' + summarize_player(review, Color::kWhite);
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
    tree.add_comment(node, describe_chances(after.win_rate, after.lead) + '\n' + describe_loss(move));
    add_figures(tree, node, after.win_rate, after.lead);
    if (!move.is_mistake()) continue;
    mark_bad_move(tree, node, move.grade);
    add_better_line(tree, line[place - 1], move, before.best(), review.record.game.size());
  }
  tree.set_text(SgfTree::kRoot, kSourceProperty, source);
  // The checksum goes ahead of all text, so that a comment cannot pass for it.
  tree.set_text(SgfTree::kRoot, kChecksumProperty, "");
  std::vector<SgfProperty>& root = tree.properties(SgfTree::kRoot);
  root.insert(std::ranges::find(root, "AP", &SgfProperty::name),
              {std::string(kChecksumProperty), std::string(kBlankChecksum)});
  std::string text = write_sgf(tree);
  return text.replace(checksum_place(text), kBlankChecksum.size(), checksum_of(text));
}

bool is_unedited(std::string text) {
  const std::size_t place = checksum_place(text);
  const std::string checksum = text.substr(place, kBlankChecksum.size());
  return checksum == checksum_of(text.replace(place, kBlankChecksum.size(), kBlankChecksum));
}

}  // namespace hayago::review
