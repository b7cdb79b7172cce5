// Reads and writes game records in the Smart Game Format.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/go/game.hpp"

namespace hayago {

inline constexpr std::size_t kMaxSgfMib = 256;
inline constexpr int kMaxSgfNesting = 100'000;           // Some servers open a variation at every move.
inline constexpr std::size_t kMaxSgfValues = 1'000'000;  // On the main line of one game.

// The message is one line with the cause and, where there is one, the place: "line 3: ...".
class SgfError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a record says beside the game itself. Empty fields are absent from the file.
struct GameInfo {
  std::string black_name;
  std::string white_name;
  std::string black_rank;
  std::string white_rank;
  std::string result;
  std::string date;
  std::string event;
  std::string comment;  // Of the root node.

  friend bool operator==(const GameInfo&, const GameInfo&) = default;
};

struct SgfGame {
  Game game;
  GameInfo info;  // The file's bytes: only UTF-16 is converted, to UTF-8.
};

struct SgfReadOptions {
  std::optional<int> before_move;  // Stops before this move, counted from 1, as `loadsgf` does.
  double komi = 0;                 // For a record that gives none.
  Rules rules;                     // For a record that names none, or unknown ones.
};

// The main line of the first game. Throws SgfError, also for an illegal move.
SgfGame read_sgf(std::string_view text, const SgfReadOptions& options = {});

// Visits the main line of each game in turn. A game that cannot be replayed goes to `skip`; broken syntax
// throws SgfError.
void read_sgf_collection(std::string_view text, const std::function<void(const SgfGame&)>& visit,
                         const std::function<void(const SgfError&)>& skip);

// The bytes of a file. Throws SgfError if it cannot be read or has more than kMaxSgfMib.
std::string read_sgf_file(const std::filesystem::path& file);

// FF[4] in UTF-8; bytes that are not UTF-8 are replaced. `move_comments` follow `game.moves()`, and may be
// fewer.
std::string write_sgf(const Game& game, const GameInfo& info = {},
                      const std::vector<std::string>& move_comments = {});

}  // namespace hayago
