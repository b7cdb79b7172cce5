// Where self-play games start, and on what terms.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "engine/go/sgf/sgf.hpp"
#include "tools/train/selfplay/record.hpp"

namespace hayago::selfplay {

using Random = std::mt19937_64;

// Every such game is measured on, and never learnt from.
inline constexpr std::size_t kHeldOutEvery = 20;

inline bool happens(double chance, Random& random) { return std::bernoulli_distribution(chance)(random); }

// A game from an SGF file, with moves of alternating colours.
struct SourceGame {
  Board start;
  Color first = Color::kBlack;
  std::vector<Move> moves;
  GameTerms terms;
  std::optional<Color> winner;
  std::optional<double> black_lead;  // If it was counted.
};

// Throws SgfError for a move that the playouts' board, which takes every move on trust, could not follow.
void play_checked(Board& board, Color color, Move move);

// Tells `warn` of the games that it leaves out. Throws std::runtime_error, naming the file, if one cannot be
// read, and if the files leave no game.
std::vector<SourceGame> read_source_games(const std::vector<std::string>& files,
                                          const std::function<void(std::string_view)>& warn);

// The same for any use of games. `keep` may throw SgfError to leave one out. Returns how many were left out.
int read_games(const std::vector<std::string>& files, const SgfReadOptions& options,
               const std::function<void(const SgfGame&)>& keep,
               const std::function<void(std::string_view)>& warn);

struct Opening {
  Game game;
  GameTerms terms;
  // If set, the game is the whole of this one, whose moves and result are to be learnt from.
  const SourceGame* teacher = nullptr;
  bool is_held_out = false;
  int rough_moves = 0;      // Drawn from the policy before the search takes over. They leave weak groups.
  bool evens_komi = false;  // After those, by the network's lead.
  int full_searches = 0;    // So many of the first searches are.
  bool varies_first_moves = true;  // Or else they are as good as the later ones.

  Record record() const;  // Of the game so far.
};

// The game with this number in its files, to be played to its end.
Opening whole_game(const SourceGame& source, std::size_t number);

// Varies the size, komi, rules and handicap, and often starts part of the way into a source game.
class OpeningDrawer {
 public:
  // A size that is listed twice is drawn twice as often. With none, every size comes up, and mostly the usual
  // ones. The sources must outlive it.
  OpeningDrawer(std::vector<BoardSize> sizes, const std::vector<SourceGame>& sources, std::uint64_t seed = 0);

  Opening draw(std::uint64_t number, Random& random) const;

 private:
  BoardSize draw_size(std::uint64_t number, Random& random) const;

  std::uint64_t seed_;
  std::vector<BoardSize> sizes_;
  std::map<BoardSize, std::vector<const SourceGame*>> sources_;
};

}  // namespace hayago::selfplay
