// A game: its terms, its starting position and the moves since.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "engine/go/board.hpp"
#include "engine/go/rules.hpp"

namespace hayago {

inline constexpr double kDefaultKomi = 7.5;
inline constexpr double kMaxKomi = 1000;  // More than the largest board holds.
inline constexpr int kMaxGameMoves = 100'000;

struct PlayedMove {
  Color color = Color::kBlack;
  Move move;

  friend bool operator==(PlayedMove, PlayedMove) = default;
};

// A move or a setup that the game refuses. The message gives the cause, and the game is as it was.
class GameError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Game {
 public:
  explicit Game(BoardSize size, double komi = kDefaultKomi, const Rules& rules = {});

  BoardSize size() const { return board().size(); }
  double komi() const { return komi_; }
  void set_komi(double komi) { komi_ = komi; }
  const Rules& rules() const { return rules_; }
  void set_rules(const Rules& rules) { rules_ = rules; }

  const Board& board() const { return states_.back().board; }
  const Board& start_board() const { return states_.front().board; }
  // After so many of the moves.
  const Board& board_after(std::size_t moves) const { return states_[moves].board; }
  int passes_after(std::size_t moves) const { return states_[moves].passes; }
  Color start_color() const { return states_.front().to_move; }
  std::span<const PlayedMove> moves() const { return moves_; }  // Since the last setup.
  Color to_move() const { return states_.back().to_move; }
  void set_to_move(Color color) { states_.back().to_move = color; }
  int prisoners(Color captor) const { return states_.back().prisoners[static_cast<int>(captor)]; }
  int consecutive_passes() const { return states_.back().passes; }

  // Who passed first, if the rules have a button.
  std::optional<Color> button() const {
    return rules_.has_button ? states_.back().first_to_pass : std::nullopt;
  }

  // Either colour may move at any time. Repetitions other than simple ko are accepted, since rules and
  // servers differ on them: a referee asks `forbids_repetition` as well.
  Legality check(Color color, Move move) const;
  // Whether a legal move breaks a superko rule.
  bool repeats_position(Color color, Move move, KoRule rule = KoRule::kPositional) const;
  // Whether a legal move breaks the ko rule of this game's rules.
  bool forbids_repetition(Color color, Move move) const { return repeats_position(color, move, rules_.ko); }
  // How often the game has stood as it does now, this time included: with the same stones, player to move and
  // lead in prisoners. A cycle that costs one side prisoners makes progress, and does not count.
  int occurrences() const;
  // Throws GameError after kMaxGameMoves.
  void require_room() const;
  // Throws GameError if `check` refuses the move, or there is no room.
  void play(Color color, Move move);
  // The same, but it takes a suicide and a retaken ko, since records have them.
  void execute(Color color, Move move);
  // False if there is no move to take back.
  bool undo();

  // Starts again from `board`, keeping the prisoners and a declared handicap. Throws GameError if a chain has
  // no liberty.
  void set_up(const Board& board, Color to_move);
  // Throws GameError unless the board is empty and the points are two or more, distinct and not all there
  // are.
  void place_handicap(std::span<const Point> points);
  // For a handicap that is beyond doubt, or cannot be seen because the record starts in mid-game.
  void declare_handicap(int stones) { declared_handicap_ = stones; }
  // Black's stones before White's first turn, whether set up or played; 0 if fewer than two, or if they are
  // part of a diagram.
  int handicap() const;

  // As far back as the colours alternate. Out of turn there are none.
  RecentMoves recent_moves(Color to_move) const;
  Position position(Color to_move) const;
  Position position() const { return position(to_move()); }
  // hash_stones of every position so far, the present one included.
  const std::vector<std::uint64_t>& history() const { return hashes_; }

 private:
  struct State {
    Board board;
    Color to_move = Color::kBlack;
    std::array<int, 2> prisoners{};
    int passes = 0;
    std::optional<Color> first_to_pass;
  };

  double komi_;
  Rules rules_;
  int declared_handicap_ = 0;
  std::vector<PlayedMove> moves_;
  std::vector<State> states_;  // The start, and one after each move.
  std::vector<std::uint64_t> hashes_;
};

}  // namespace hayago
