#include "tools/train/selfplay/openings.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/go/handicap.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/request.hpp"

namespace hayago::selfplay {
namespace {

constexpr std::array kUsualSizes{19, 19, 19, 19, 19, 9, 9, 9, 9, 13};
// A flight holds boards of one size, so games that start together share their odd size.
constexpr std::uint64_t kGamesPerOddSize = 128;
constexpr double kLargestCheapSide = 8;

// Shares of the games.
constexpr double kOfOddSize = 0.35;
constexpr double kRectangular = 0.35;  // Of those.
constexpr double kFromSources = 0.65;
constexpr double kWithHandicap = 0.25;  // Of the others.
constexpr double kWithRoughMoves = 0.5;
constexpr double kWithEvenKomi = 0.35;
constexpr double kWithStrayMove = 0.25;  // And as many of those have another, and so on.
constexpr double kWithOddKomi = 0.12;
constexpr double kCountingTerritory = 0.3;
constexpr double kWithFinalPasses = 0.06;

constexpr double kLatestStart = 0.5;     // Of a source game's moves.
constexpr double kMostRoughMoves = 0.2;  // For each point of the board.
constexpr double kFairKomi = 7;
constexpr double kKomiDeviation = 1.2;
constexpr double kPointsPerHandicapStone = 13;

template <class Items>
const auto& one_of(const Items& items, Random& random) {
  return items[random() % items.size()];
}

// Throws SgfError for a game that playouts cannot follow.
SourceGame to_source(const SgfGame& sgf) {
  const Game& game = sgf.game;
  SourceGame source{game.start_board(),
                    game.moves().empty() ? game.start_color() : game.moves().front().color};
  Board board = source.start;
  Color to_move = source.first;
  for (const PlayedMove& played : game.moves()) {
    if (played.color != to_move)
      throw SgfError(fmt::format("move {} is out of turn", source.moves.size() + 1));
    play_checked(board, to_move, played.move);
    source.moves.push_back(played.move);
    to_move = opponent(to_move);
  }
  source.terms = make_request(game, to_move).terms();

  const std::string& result = sgf.info.result;
  if (result == "0") source.black_lead = 0;
  // A loss on time or by forfeit says nothing of the board.
  if (result.size() < 2 || result[1] != '+' || result.find_first_of("TF") != std::string::npos) return source;
  source.winner = result[0] == 'B' ? Color::kBlack : Color::kWhite;
  double margin = 0;
  if (std::from_chars(&result[2], &result[result.size()], margin).ec == std::errc{} &&
      margin < board.point_count())
    source.black_lead = source.winner == Color::kBlack ? margin : -margin;
  return source;
}

Game replay(const SourceGame& source, std::size_t moves) {
  Game game(source.start.size());
  game.set_up(source.start, source.first);
  for (const Move move : std::span(source.moves).first(moves)) game.play(game.to_move(), move);
  return game;
}

bool is_held_out(std::size_t source_number) { return (source_number + 1) % kHeldOutEvery == 0; }

// Small boards cost next to nothing, and each has exact answers of its own to learn. Beyond 19x19 a game
// costs several times as much.
BoardSize draw_odd_size(Random random) {
  std::vector<double> odds(kMaxBoardSize + 1);
  for (int side = kMinBoardSize; side <= kMaxBoardSize; ++side)
    odds[side] = std::min(std::pow(side / kLargestCheapSide, -5), 1.0);
  std::discrete_distribution<> sides(odds.begin(), odds.end());
  const int width = sides(random);
  return {width, happens(kRectangular, random) ? sides(random) : width};
}

// Leads to the bad positions that good players never reach, and that a search must judge all the time.
void play_stray_move(Game& game, Random& random) {
  const Move move(one_of(game.board().points(), random));
  if (game.check(game.to_move(), move) == Legality::kLegal) game.play(game.to_move(), move);
}

}  // namespace

void play_checked(Board& board, Color color, Move move) {
  if (board.check(color, move) != Legality::kLegal)
    throw SgfError(fmt::format("{}'s {} is on a stone, is a suicide or retakes a ko", color_name(color),
                               format_move(move)));
  board.play(color, move);
}

std::vector<SourceGame> read_source_games(const std::vector<std::string>& files,
                                          const std::function<void(std::string_view)>& warn) {
  std::vector<SourceGame> games;
  // Records that name no rules are mostly Japanese.
  read_games(
      files, {.rules = Rules::of(RuleSet::kJapanese)},
      [&](const SgfGame& sgf) { games.push_back(to_source(sgf)); }, warn);
  return games;
}

int read_games(const std::vector<std::string>& files, const SgfReadOptions& options,
               const std::function<void(const SgfGame&)>& keep,
               const std::function<void(std::string_view)>& warn) {
  constexpr int kMaxWarnings = 20;
  int kept = 0;
  int skipped = 0;
  for (const std::string& file : files) {
    int number = 0;
    const auto skip = [&](const SgfError& error) {
      ++number;
      if (++skipped <= kMaxWarnings)
        warn(fmt::format("warning: {}: {}; game {} is skipped", file, error.what(), number));
    };
    const auto visit = [&](const SgfGame& game) {
      try {
        keep(game);
        ++number;
        ++kept;
      } catch (const SgfError& error) {
        skip(error);
      }
    };
    try {
      read_sgf_collection(read_sgf_file(file), visit, skip, options);
    } catch (const SgfError& error) {
      throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
    }
  }
  if (skipped > kMaxWarnings) warn(fmt::format("warning: {} games are skipped in all", skipped));
  if (kept == 0 && !files.empty()) throw std::runtime_error("none of the games can be used");
  return skipped;
}

Record Opening::record() const {
  Record record{
      .start = game.start_board().position(game.start_color()), .terms = terms, .is_held_out = is_held_out};
  for (const PlayedMove& played : game.moves()) {
    Ply& ply = record.plies.emplace_back(Ply{played.move, teacher != nullptr});
    if (teacher != nullptr) ply.policy = {{played.move, 1}};
  }
  return record;
}

Opening whole_game(const SourceGame& source, std::size_t number) {
  return {replay(source, source.moves.size()), source.terms, &source, is_held_out(number)};
}

OpeningDrawer::OpeningDrawer(std::vector<BoardSize> sizes, const std::vector<SourceGame>& sources,
                             std::uint64_t seed)
    : seed_(seed), sizes_(std::move(sizes)) {
  for (std::size_t number = 0; const SourceGame& source : sources) {
    if (!is_held_out(number++)) sources_[source.start.size()].push_back(&source);
  }
}

BoardSize OpeningDrawer::draw_size(std::uint64_t number, Random& random) const {
  if (!sizes_.empty()) return one_of(sizes_, random);
  if (!happens(kOfOddSize, random)) return one_of(kUsualSizes, random);
  return draw_odd_size(Random(seed_ + number / kGamesPerOddSize));
}

Opening OpeningDrawer::draw(std::uint64_t number, Random& random) const {
  const BoardSize size = draw_size(number, random);
  Opening opening{.game = Game(size), .is_held_out = random() % kHeldOutEvery == 0};
  double komi = kFairKomi;
  if (sources_.contains(size) && happens(kFromSources, random)) {
    const SourceGame& source = *one_of(sources_.at(size), random);
    const double share = std::uniform_real_distribution<>(0, kLatestStart)(random);
    opening.game = replay(source, static_cast<std::size_t>(share * static_cast<double>(source.moves.size())));
    komi = source.terms.komi;
  } else if (max_fixed_handicap(size) >= 2 && happens(kWithHandicap, random)) {
    const int stones =
        std::uniform_int_distribution(2, std::clamp(size.side() / 2, 2, max_fixed_handicap(size)))(random);
    opening.game.place_handicap(fixed_handicap(size, stones));
    komi = std::uniform_real_distribution<>(0, kPointsPerHandicapStone * stones)(random);
  }
  while (happens(kWithStrayMove, random)) play_stray_move(opening.game, random);
  if (happens(kWithRoughMoves, random))
    opening.rough_moves =
        static_cast<int>(std::uniform_real_distribution<>(0, kMostRoughMoves * size.points())(random));
  opening.evens_komi = happens(kWithEvenKomi, random);

  komi =
      std::normal_distribution<>(komi, happens(kWithOddKomi, random) ? size.side() : kKomiDeviation)(random);
  opening.terms.komi = static_cast<float>(std::round(2 * komi) / 2);
  opening.terms.passes_are_final = happens(kWithFinalPasses, random);
  opening.terms.counts_territory = !opening.terms.passes_are_final && happens(kCountingTerritory, random);
  return opening;
}

}  // namespace hayago::selfplay
