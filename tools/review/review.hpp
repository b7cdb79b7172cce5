// A game's review: what the searches found in each position, and what that says of each move.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  std::vector<Choice> choices;        // Best first, and never empty.
  std::vector<double> ownership;      // Row by row from the top left.

  const Choice& best() const { return choices.front(); }
};

Assessment assess(const SearchReport& report, Color to_move, std::optional<Move> played, BoardSize size);

enum class Grade : std::uint8_t { kBest, kGood, kInaccuracy, kMistake, kBlunder };
enum class Phase : std::uint8_t { kOpening, kMiddleGame, kEndgame };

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
  std::size_t position =
      0;  // The place of the one before it among the review's. The next is the one after it.
  Legality legality = Legality::kLegal;
  const Board* setup = nullptr;  // What it was played on, if stones were set up since the last move.

  bool is_mistake() const { return grade >= Grade::kMistake; }
};

struct Totals {
  int moves = 0;
  double points_lost = 0;
  std::array<int, kGradeNames.size()> grades{};
};

struct Review {
  // Each of `runs_of(source)` has an assessment of its start, and one after each move.
  Review(const SgfGame& source, std::vector<Assessment> assessments);

  // Of the whole game, if no phase is given.
  Totals totals(Color color, std::optional<Phase> phase = std::nullopt) const;
  // The few that lost most, the worst first. A point that was missed again and again is one lesson, and is
  // listed once.
  std::vector<Verdict> worst_moves(Color color) const;

  const SgfGame& record;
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

// Whether the text is just as that function gave it.
bool is_unedited(std::string text);

// A review as JSON, for scripts and for its page; and the lines from which an unfinished one resumes.
std::string format_review(const Review& review, const std::string& source = "");

// With its newline. The key stands for the game and the settings.
std::string format_progress(std::string_view key, std::size_t turn, const Assessment& assessment);

// The assessments of a game's positions that the lines hold. Lines that are damaged or have another key are
// passed over, since searching again mends that.
std::vector<std::optional<Assessment>> parse_progress(const std::string& lines, std::string_view key,
                                                      std::size_t count, BoardSize size);

}  // namespace hayago::review
