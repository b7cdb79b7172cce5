// What is kept of a finished game.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hayago::match {

enum class Ending : std::uint8_t {
  kScore,
  kResignation,
  kMoveLimit,
  kNoResult,  // An endless cycle. It counts as a draw.
  // The rest are forfeits.
  kTime,
  kIllegalMove,
  kCrash,
  kHang,
  kProtocol,
};

inline constexpr std::array<std::string_view, 9> kEndingNames = {
    "score",        "resignation", "move limit", "no result",     "time",
    "illegal move", "crash",       "hang",       "protocol error"};

inline constexpr std::string_view kVoidResult = "Void";

inline std::string_view ending_name(Ending ending) { return kEndingNames[static_cast<int>(ending)]; }
inline bool is_forfeit(Ending ending) { return ending >= Ending::kTime; }

struct GameRecord {
  int number = 0;
  std::string black;
  std::string white;
  std::string result;  // As in SGF.
  Ending ending = Ending::kScore;
  std::string detail;  // What the loser did to forfeit.
  int moves = 0;
  std::string fingerprint;  // Equal for games with the same moves, mirrored or not.
  // The last position, top row first: X, O and dots, with x and o for dead stones.
  std::vector<std::string> board;
  // Black's chances at each move, as the mover saw them. Between two engines that report none, the referee's.
  std::vector<std::optional<double>> win_rates;
  bool referee_win_rates = false;
  std::array<double, 2> seconds{};  // Black's and White's thinking.
  std::array<std::uint64_t, 2> visits{};
  std::array<std::uint64_t, 2> playouts{};
  bool fair_timing = true;  // False if time limited a player while other games competed for the machine.

  double black_points() const { return result.starts_with('B') ? 1 : result.starts_with('W') ? 0 : 0.5; }
};

struct FinishedGame {
  GameRecord record;
  std::string sgf;
};

// Relative to the match's folder.
std::string sgf_path(int number);

}  // namespace hayago::match
