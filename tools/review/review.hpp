// A game's review: what the searches found in each position, and what that says of each move.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/files.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "engine/search/request.hpp"

namespace hayago::review {

// A search's report, cut down to what a review shows. Win rates, leads and ownership are Black's.
struct Assessment {
  struct Choice {
    std::vector<Move> line;  // Never empty.
    std::uint64_t visits = 0;
    double win_rate = 0;
    double lead = 0;
  };

  // Means over the whole search. Those of the best move alone are noisier, and flatter the player to move.
  double win_rate = 0;
  double lead = 0;
  std::optional<double> played_lead;  // After the game's next move, if the search tried it.
  std::vector<Choice> choices;        // Best first, and never empty. The first has the figures above.
  std::vector<double> ownership;      // Row by row from the top left.
  std::vector<std::pair<Move, double>> tried;  // Every move that was searched, and how far behind the best.

  const Choice& best() const { return choices.front(); }
};

Assessment assess(const SearchReport& report, Color to_move, std::optional<Move> played, BoardSize size);

enum class Grade : std::uint8_t { kBest, kGood, kInaccuracy, kMistake, kBlunder };
enum class Phase : std::uint8_t { kOpening, kMiddleGame, kEndgame };
enum class Reason : std::uint8_t { kNone, kDies, kLives, kCut, kWeak, kEased, kSmall };

inline constexpr std::array<std::string_view, 7> kReasonNames = {"",     "dies",  "lives", "cut",
                                                                 "weak", "eased", "small"};
inline constexpr std::array<std::string_view, 5> kGradeNames = {"best", "good", "inaccuracy", "mistake",
                                                                "blunder"};
inline constexpr std::array<std::string_view, 3> kPhaseNames = {"opening", "middle game", "endgame"};

struct Verdict {
  int number = 0;  // In the record, from 1.
  PlayedMove played;
  Move best;
  Phase phase = Phase::kOpening;
  double points_lost = 0;
  Grade grade = Grade::kBest;
  // The place of the one before it among the review's. The next is the one after it.
  std::size_t position = 0;
  Legality legality = Legality::kLegal;
  Board board;  // What it was played on.
  bool follows_setup = false;
  // The rest is for an inaccuracy or worse.
  Reason reason = Reason::kNone;
  std::vector<Point> stones;  // Those that the reason is about.
  int fight = 0;              // The number of the first move that went wrong over the same points.
  bool is_repeat = false;     // Its player has a worse move in that fight, which stands for this one.

  bool is_mistake() const { return grade >= Grade::kMistake; }
  bool is_worse_than(const Verdict& other) const {
    return std::tie(grade, points_lost, other.number) > std::tie(other.grade, other.points_lost, number);
  }
};

void find_reason(Verdict& move, const Assessment& before, const Assessment& after);
std::string explain(const Verdict& move, const Assessment& after);  // Empty if there is no reason.
void join_fights(std::vector<Verdict>& moves);

struct Totals {
  int moves = 0;
  double points_lost = 0;
  std::array<int, kGradeNames.size()> grades{};
  int repeats = 0;  // These are not among the grades.
};

struct Review {
  // Each of `runs_of(source)` has an assessment of its start, and one after each move.
  Review(const SgfGame& source, std::vector<Assessment> assessments,
         std::optional<Color> only = std::nullopt);

  std::vector<Color> sides() const;  // Those that are reviewed.

  // Of the whole game, if no phase is given.
  Totals totals(Color color, std::optional<Phase> phase = std::nullopt) const;
  // A few, the worst first, and one for each fight.
  std::vector<Verdict> worst_moves(Color color) const;
  // The best play after the move. Empty if the record has the same player move again.
  std::span<const Move> punishment(const Verdict& move) const;

  const SgfGame& record;
  std::optional<Color> side;
  std::vector<Assessment> positions;
  std::vector<Verdict> moves;
};

// The main line's runs of moves, which setups divide. None is empty.
std::vector<const Game*> runs_of(const SgfGame& record);

// "Illegal: it is suicide.", and so on. Empty for most moves.
std::string note_on(const Verdict& move);

// The record's own comments on the start, and on the position after each move. That on a setup goes with the
// next move.
std::vector<std::string> comments_by_turn(const SgfGame& record);

// The private property that holds `source`.
inline constexpr std::string_view kSourceProperty = "HYS";

// A line for each player.
std::string summarize(const Review& review);

// The record with all that it held, the figures for each move, and the better line at each mistake.
std::string annotated_sgf(const Review& review, const std::string& source = "");

// Plays the line as the node's last variation, and returns its first node.
SgfTree::Node add_line(SgfTree& tree, SgfTree::Node node, Color first, std::span<const Move> line,
                       BoardSize size);
// Marks the move's node as bad, gives the reason and marks its stones.
void annotate_mistake(SgfTree& tree, SgfTree::Node node, const Review& review, const Verdict& move);

inline constexpr std::string_view kChecksumProperty = "HYC";

// The trees' text, with a checksum in a private property, by which a later run can tell that nobody has
// edited it.
std::string seal(std::vector<SgfTree> trees, std::string_view property = kChecksumProperty);
bool is_unedited(std::string text, std::string_view property = kChecksumProperty);
FileKind sealed_kind(std::string name, std::string_view property = kChecksumProperty);

// A review as JSON, for scripts and for its page; and the lines from which an unfinished one resumes.
std::string format_review(const Review& review, const std::string& source = "");
// Its assessments. Throws JsonError.
std::vector<Assessment> parse_review(std::string_view text, BoardSize size);

// With its newline. The key stands for the game and the settings.
std::string format_progress(std::string_view key, std::size_t turn, const Assessment& assessment);

// The assessments of a game's positions that the lines hold. Lines that are damaged or have another key are
// passed over, since searching again mends that.
std::vector<std::optional<Assessment>> parse_progress(const std::string& lines, std::string_view key,
                                                      std::size_t count, BoardSize size);

}  // namespace hayago::review
