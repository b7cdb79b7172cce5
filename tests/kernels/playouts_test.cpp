// Playouts, replayed move by move through the engine's own rules.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/backends.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/diagram.hpp"

namespace hayago {
namespace {

bool is_eye(const Board& board, Point point, Color color) {
  int sides = 0;
  for (const Point neighbor : board.neighbors(point)) {
    if (board.at(neighbor) != color) return false;
    ++sides;
  }
  int spoilers = sides < 4 ? 1 : 0;
  for (const int rows : {-1, 1}) {
    for (const int columns : {-1, 1}) {
      const Point diagonal{point.row + rows, point.column + columns};
      spoilers += board.contains(diagonal) && board.at(diagonal) == opponent(color) ? 1 : 0;
    }
  }
  return spoilers < 2;
}

bool light_may_play(const Game& game, Point point) {
  return game.check(game.to_move(), Move(point)) == Legality::kLegal &&
         !is_eye(game.board(), point, game.to_move());
}

std::optional<Color> area_owner(const Board& board, Point point) {
  if (board.at(point)) return board.at(point);
  std::array<bool, 2> borders{};
  for (const Point empty : board.block(point)) {
    for (const Point neighbor : board.neighbors(empty)) {
      if (const auto stone = board.at(neighbor)) borders[static_cast<int>(*stone)] = true;
    }
  }
  if (borders[0] == borders[1]) return std::nullopt;
  return borders[0] ? Color::kBlack : Color::kWhite;
}

int area_score(const Board& board) {
  int score = 0;
  for (const Point point : board.points()) {
    if (const auto owner = area_owner(board, point)) score += *owner == Color::kBlack ? 1 : -1;
  }
  return score;
}

// A fresh look at the position must agree with what the playout kept up move by move.
void check_heavy_move(const Game& game, Move move) {
  const MoveList move_list = test::list_for(game.position());
  const auto is_chosen_from = [](const MoveFeatures& features) {
    const PatternClasses& classes = PatternClasses::instance();
    return classes.is_playable(classes.of(features.pattern)) && features.risk != Risk::kBlunder;
  };
  if (move.is_pass()) {
    REQUIRE(std::ranges::none_of(move_list.moves(), is_chosen_from));
  } else {
    REQUIRE(is_chosen_from(test::features_in(move_list, move)));
  }
}

void check_playout(Game game, PlayoutKind kind, std::uint64_t seed) {
  const PlayoutJob job{.roots = {{prepare_start(game.position())}}, .kind = kind, .seed = seed};
  const cpu::RecordedPlayout playout = cpu::record_playout(job, test::default_tables());
  const std::vector<Point> points = game.board().points();
  for (const Move move : playout.moves) {
    REQUIRE(game.check(game.to_move(), move) == Legality::kLegal);
    if (kind == PlayoutKind::kHeavy) {
      check_heavy_move(game, move);
    } else if (move.is_pass()) {
      REQUIRE(std::ranges::none_of(points, [&](Point point) { return light_may_play(game, point); }));
    } else {
      REQUIRE(light_may_play(game, move.point()));
    }
    game.play(game.to_move(), move);
  }
  REQUIRE((game.consecutive_passes() >= 2 || std::ssize(playout.moves) == max_playout_moves(game.size())));
  REQUIRE(playout.score == area_score(game.board()));
}

TEST_CASE("playouts follow the rules and count the board right") {
  std::vector<BoardSize> sizes = test::with_rectangles({{3, 2}, {2, 5}});
  for (int side = kMinBoardSize; side <= kMaxBoardSize; ++side) sizes.emplace_back(side);
  for (const BoardSize size : sizes) {
    for (int seed = 0; seed < std::max(4, 6000 / (size.points() * size.side())); ++seed) {
      CAPTURE(format_size(size));
      CAPTURE(seed);
      const Game game = test::game_after(size, seed % 4 * size.points() / 3, seed);
      check_playout(game, PlayoutKind::kLight, seed + 1000);
      check_playout(game, PlayoutKind::kHeavy, seed + 1000);
    }
  }
}

TEST_CASE("a light reply is independent of the move whose dice it shares") {
  constexpr int kSize = 3;
  constexpr int kPairs = kSize * kSize * (kSize * kSize - 1);
  constexpr int kEach = 100;
  const PlayoutJob job{.roots = {{prepare_start({.size = kSize})}}, .kind = PlayoutKind::kLight};
  std::map<std::pair<int, int>, int> openings;
  for (int i = 0; i < kPairs * kEach; ++i) {
    const std::vector<Move> moves = cpu::record_playout(job, test::default_tables(), i).moves;
    ++openings[{moves[0].point().index(kSize), moves[1].point().index(kSize)}];
  }
  CHECK(openings.size() == kPairs);
  for (const auto& opening : openings) CHECK(std::abs(opening.second - kEach) < 4 * std::sqrt(kEach));
}

TEST_CASE("a light playout opens equally often on each point but a ko") {
  constexpr int kEach = 100;
  Game game(BoardSize{4, 3});
  for (const char* vertex : {"B3", "C3", "A2", "D2", "B1", "C1", "C2", "B2"})
    game.play(game.to_move(), parse_move(vertex, game.size()).value());
  const PlayoutJob job{.roots = {{prepare_start(game.position())}}, .kind = PlayoutKind::kLight};
  REQUIRE(format_move(game.position().ko) == "C2");
  std::map<std::string, int> openings;
  for (int i = 0; i < 2 * kEach; ++i)
    ++openings[format_move(cpu::record_playout(job, test::default_tables(), i).moves.front())];
  CHECK(openings.size() == 2);
  for (const char* vertex : {"A1", "A3"}) CHECK(std::abs(openings[vertex] - kEach) < 3 * std::sqrt(kEach));
}

// The chance of each move, from a fresh look at the position.
std::map<std::string, double> heavy_chances(const Position& position) {
  const PatternTables& tables = test::default_tables();
  const MoveList move_list = test::list_for(position);
  std::map<std::string, double> chances;
  double total = 0;
  for (const MoveFeatures& features : move_list.moves()) {
    const std::uint32_t weight = tables.patterns[features.pattern] & 0xffff;
    const Point point = features.move.point();
    const Point last = position.last_move.point();
    const std::uint32_t motives =
        features.tactics | 1U << step_motive(point.row - last.row, point.column - last.column);
    double share = weight;
    for (int motive = 0; motive < kMotives; ++motive)
      share += (motives >> motive & 1) * (weight * tables.boost[motive] >> kBoostShift);
    share *= features.risk == Risk::kBlunder ? 0 : tables.acceptance[static_cast<int>(features.risk)];
    total += chances[format_move(features.move)] = share;
  }
  for (auto& chance : chances) chance.second /= total;
  return chances;
}

TEST_CASE("a heavy playout opens by weight, boost and acceptance") {
  constexpr int kPlayouts = 600;
  Position position = parse_diagram(R"(
      . . . . .
      . O . . .
      O X . . .
      . O O . .
      . . . . .)")
                          .position(Color::kBlack);
  position.last_move = parse_move("B4", position.size).value();
  // The escape is drawn far more often than any other move, and mostly refused.
  REQUIRE(test::features_in(test::list_for(position), parse_move("C3", position.size).value()).risk ==
          Risk::kLadder);
  const PlayoutJob job{.roots = {{prepare_start(position)}}};
  std::map<std::string, int> openings;
  for (int i = 0; i < kPlayouts; ++i)
    ++openings[format_move(cpu::record_playout(job, test::default_tables(), i).moves.front())];
  for (const auto& chance : heavy_chances(position)) {
    CAPTURE(chance.first);
    const double expected = chance.second * kPlayouts;
    CHECK(std::abs(openings[chance.first] - expected) <= 1 + 4 * std::sqrt(expected * (1 - chance.second)));
  }
}

TEST_CASE("every nakade is hinted at by a pattern next to the last move") {
  int nakades = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Game game(7);
    const PlayoutJob job{.roots = {{prepare_start(game.position())}}, .seed = seed};
    for (const Move last : cpu::record_playout(job, test::default_tables()).moves) {
      game.play(game.to_move(), last);
      const MoveList move_list = test::list_for(game.position());
      const auto is_nakade = [](const MoveFeatures& move) {
        return (move.tactics >> tactic_motive(Tactic::kNakade, 1) & 1) != 0;
      };
      if (std::ranges::none_of(move_list.moves(), is_nakade)) continue;
      ++nakades;
      REQUIRE(std::ranges::any_of(move_list.moves(), [&](const MoveFeatures& move) {
        const Point point = move.move.point();
        return std::abs(point.row - last.point().row) + std::abs(point.column - last.point().column) == 1 &&
               (test::default_tables().patterns[move.pattern] & kNakadeHint) != 0;
      }));
    }
  }
  CHECK(nakades > 30);
}

TEST_CASE("the playout board knows the position, its legal moves and its weak chains") {
  for (const BoardSize size : test::with_rectangles({2, 3, 5, 9, 14, 15, 22, 23, 25})) {
    for (int seed = 0; seed < 20; ++seed) {
      CAPTURE(format_size(size));
      CAPTURE(seed);
      const Game game = test::game_after(size, size.points() * seed / 16, seed);
      std::vector<Move> path;
      for (const PlayedMove& played : game.moves()) path.push_back(played.move);
      MoveList move_list;
      list_moves(prepare_start({.size = size}), path, move_list);
      REQUIRE(move_list.position == game.position());

      const Start start = prepare_start(game.position());
      for (const Point point : game.board().points()) {
        const bool listed = std::ranges::count(move_list.moves(), Move(point), &MoveFeatures::move) == 1;
        REQUIRE(listed == (game.check(game.to_move(), Move(point)) == Legality::kLegal));
        const std::size_t liberties = game.board().at(point) ? game.board().liberties(point).size() : 4;
        REQUIRE(start.atari.contains(point) == (liberties == 1));
        REQUIRE(start.weak.contains(point) == (liberties <= 2));
      }
    }
  }
}

TEST_CASE("a leaf's AMAF and ownership are those of its moves") {
  constexpr int kSize = 7;
  const auto backend = make_cpu_backend(*embedded_weights());
  const auto batch = backend->make_batch(1);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Game game = test::game_after(kSize, 10, seed);
    const PlayoutJob job{.roots = {{prepare_start(game.position()), 0.5}},
                         .seed = seed,
                         .collect_amaf = true,
                         .collect_ownership = true};
    batch->submit(job, 1);
    batch->wait();
    const LeafResult result = batch->result(0);

    std::array<std::optional<Color>, std::size_t{kSize} * kSize> first;
    for (const Move move : cpu::record_playout(job, test::default_tables()).moves) {
      if (!move.is_pass() && !first[move.point().index(kSize)])
        first[move.point().index(kSize)] = game.to_move();
      game.play(game.to_move(), move);
    }
    const Color winner = area_score(game.board()) > 0 ? Color::kBlack : Color::kWhite;
    CHECK(result.totals.black_half_wins == (winner == Color::kBlack ? 2 : 0));
    for (const Point point : game.board().points()) {
      for (const Color color : {Color::kBlack, Color::kWhite}) {
        const int index = point.index(kSize);
        const int side = static_cast<int>(color);
        REQUIRE(result.amaf[index].played[side] == (first[index] == color ? 1 : 0));
        REQUIRE(result.amaf[index].won[side] == (first[index] == color && winner == color ? 1 : 0));
        REQUIRE(result.ownership[index].owned[side] == (area_owner(game.board(), point) == color ? 1 : 0));
      }
    }
  }
}

TEST_CASE("two passes end the game only if they are final") {
  Game game(5);
  game.play(Color::kBlack, Move(Point{2, 2}));
  game.play(Color::kWhite, Move::pass());
  game.play(Color::kBlack, Move::pass());
  const auto play = [&](bool final) {
    return cpu::record_playout({.roots = {{prepare_start(game.position()), 0, final}}},
                               test::default_tables());
  };
  CHECK(play(true).moves.empty());
  CHECK(play(true).score == 25);
  CHECK(play(false).moves.size() > 10);
}

}  // namespace
}  // namespace hayago
