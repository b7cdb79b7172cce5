// Playing at a rank.
#include <doctest/doctest.h>

#include <map>

#include "engine/play/amateur.hpp"
#include "engine/play/player.hpp"
#include "kernels/playout/weights/weights.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

EngineOptions at_rank(std::string_view rank) {
  EngineOptions options{.seed = 1, .move = {.resign_threshold = 0}};
  find_option("rank").set(options, rank);
  return options;
}

std::shared_ptr<const Weights> with_embedded_network() {
  static const auto weights = weights_with(decode_network(embedded_network_file()));
  return weights;
}

struct Club {
  explicit Club(const EngineOptions& options, int resident_playouts = 0,
                const std::shared_ptr<const Weights>& weights = with_embedded_network())
      : device(std::make_shared<SimulatedDevice>(resident_playouts, weights)),
        player(options, device, [](std::string_view) {}, device->loaded()) {}

  Move play_move(Game& game, MoveMode mode = MoveMode::kPlay) {
    const Move move = player.genmove(game, game.to_move(), {}, mode).move;
    REQUIRE_FALSE(game.repeats_position(game.to_move(), move));
    game.play(game.to_move(), move);
    return move;
  }

  std::shared_ptr<SimulatedDevice> device;
  Player player;
};

TEST_CASE("ranks are read as people write them") {
  const Option& option = find_option("rank");
  for (const auto& [text, name] : std::map<std::string, std::string>{
           {"20K", "20k"}, {"1 kyu", "1k"}, {"1dan", "1d"}, {"5-Dan", "5d"}, {"Full", "full"}}) {
    CHECK(option.value.print(at_rank(text)) == name);
  }
  CHECK(option.value.choices.size() == 26);
  for (const char* text : {"21k", "6d", "0k", "-3k", "5", "k", "1p", "2.5d", ""})
    CHECK_THROWS_AS(at_rank(text), OptionError);
  CHECK_THROWS_WITH(at_rank("9d"), "rank must be 20k to 1k, 1d to 5d, or full, not '9d'");
}

TEST_CASE("each rank sees more than the one below, and chooses as surely") {
  for (Rank rank = kWeakestRank; rank != kStrongestRank; ++rank.level) {
    const Skill lower = skill_of(rank);
    const Skill higher = skill_of({rank.level + 1});
    CHECK(lower.attention < higher.attention);
    CHECK(lower.temperature >= higher.temperature);
  }
}

TEST_CASE("an inattentive player misses quiet moves far away, but plays no nonsense") {
  Game game = game_from(R"(
    . . . . . . . . .
    . . . . . X X . .
    . . . . X O O X .
    . . . . . X . . .
    . . . . . . . . .
    . O . . . . . . .
    O . O . . . . . .
    . . . X . . . X .
    . . . . . . . . .)");
  play(game, "w C2");
  std::vector<float> ownership(81);
  ownership[point_at("G3").index(9)] = 1;
  const auto times_chosen = [&](const std::vector<MovePrior>& policy, double attention) {
    std::mt19937_64 random(1);
    int times = 0;
    for (int trial = 0; trial < 200; ++trial)
      times +=
          choose_noticed_move(game.position(), policy, ownership, {attention, 0.5}, random) == policy[0].move;
    return times;
  };
  const auto best_of = [](std::string_view best, std::string_view other) {
    return std::vector<MovePrior>{{move_at(best), 0.3F}, {move_at(other), 0.003F}};
  };
  CHECK(times_chosen(best_of("B8", "D3"), 5) > 195);
  CHECK(times_chosen(best_of("B8", "D3"), 0.01) < 100);
  CHECK(times_chosen(best_of("G6", "D3"), 0.01) > 150);  // A capture.
  // The first line, its own territory, a self-atari and a pass.
  for (const char* nonsense : {"D1", "G3", "B3", "pass"})
    CHECK(times_chosen(best_of("B8", nonsense), 0.01) == 200);
}

TEST_CASE("a rank plays the same whatever the device, the clock and the search's options") {
  for (const char* rank : {"15k", "4d"}) {
    const auto opening = [](Club& club) {
      Game game(9);
      for (int move = 0; move < 6; ++move) club.play_move(game);
      return game.history();
    };
    EngineOptions options = at_rank(rank);
    Club plain(options);
    options.search = {.threads = 2, .prior = PriorSource::kPatterns};
    options.move.playouts = options.move.visits = 1;
    options.move.seconds = 0.001;
    Club other(options, SimulatedDevice::kLikeCard);
    other.device->reading_seconds = 0.01;
    other.player.set_time_control(TimeControl::absolute(600));
    const auto moves = opening(plain);
    CHECK(opening(other) == moves);
    // A dan rank has few openings, so two seeds may well draw the same.
    CHECK(std::ranges::any_of(std::array{2, 3, 4, 5}, [&](int seed) {
      plain.player.new_game(seed);
      return opening(plain) != moves;
    }));
  }
}

TEST_CASE("a far stronger rank wins, and the game ends in two passes") {
  Club weak(at_rank("20k"));
  Club strong(at_rank("2k"));
  Game game(13);
  while (game.consecutive_passes() < 2) {
    REQUIRE(game.moves().size() < 250);
    (game.to_move() == kBlack ? weak : strong).play_move(game);
  }
  CHECK(strong.player.final_score(game) < -20);
}

TEST_CASE("a rank closes the last border, passes, and captures dead stones when asked") {
  for (const char* rank : {"20k", "4d"}) {
    Club club(at_rank(rank));
    Game game = game_from(kFinished, 0.5);
    CHECK(club.play_move(game).is_pass());
    CHECK(club.play_move(game).is_pass());
    while (!club.play_move(game, MoveMode::kCleanup).is_pass()) play(game, "pass");
    CHECK(game.prisoners(kBlack) == 1);

    Board board = parse_diagram(kFinished);
    board.set(point_at("E5"), std::nullopt);
    game.set_up(board, kWhite);
    play(game, "pass");
    CHECK(club.play_move(game) == move_at("E5"));

    Game young(9);
    play(young, "E5 pass");
    CHECK_FALSE(club.play_move(young).is_pass());
  }
}

TEST_CASE("a rank does not pass while the network sees a fight that the playouts miss") {
  Game game = game_from(R"(
    . X O . O O . O O X . X O O O . . . .
    X O O O X O O O X . . X X O . O X . .
    X O . X X X X O X X X . X X O X X . .
    . X X X O O O O O O X X X O O O X . .
    X X O O X X O . X . O X O . . O O O .
    O O O . X O O . X O O X O O O O . . .
    . . O O X O O X X . O X X X X O X X .
    X X X X X X X O . O O X . . . X O . .
    X O O O O X X O . O O X . X X X O O .
    O O . . . O X O O O O X . . O X X O .
    . . . . . O X X X O O X . X X O O . .
    X X X X . O X X O O X X . . . X O . .
    X O O X . O X O O O O X . . . X O . .
    O O X O O O O X X O O X . . . . X O .
    . O . O O O O O X O O X . . . X X O .
    O O O X O X X X X O O X . . . X O O .
    O X X X X X O X O O O X . . X O . O .
    O O X . . X . X X O X X . . X O O X X
    X X X . . . . X O O X . . . X O . O .)");
  Board board = game.board();
  board.set(point_at("J15"), std::nullopt);
  game.set_up(board, kBlack);
  play(game, "J15");
  Club club(at_rank("5d"));
  CHECK_FALSE(club.player.genmove(game, kWhite).move.is_pass());
}

TEST_CASE("a rank plays the last instants of its clock without the network") {
  Club club(at_rank("20k"));
  club.device->fail(SimulatedDevice::Call::kEvaluate, 0);
  club.player.set_time_control(TimeControl::absolute(0.5));
  Game game(25);
  for (int move = 0; move < 4; ++move) CHECK_FALSE(club.play_move(game).is_pass());
  CHECK(club.player.backend_info().name == "simulated");
}

TEST_CASE("a change of rank holds from the next move, and leaves analysis alone") {
  EngineOptions options = at_rank("10k");
  options.move.visits = 3;
  Club club(options);
  const Game game(9);
  CHECK(club.player.genmove(game, kBlack).visits == 1);
  std::uint64_t visits = 0;
  for (const Candidate& candidate : club.player.evaluate(game, kBlack).candidates) visits += candidate.visits;
  CHECK(visits == 3);
  club.player.ponder(game, [] {
    FAIL_CHECK("it pondered");
    return true;
  });

  options.move.rank.reset();
  club.player.set_options(options);
  CHECK(club.player.genmove(game, kBlack).visits == 3);
}

TEST_CASE("a rank obeys bans, outlives its device, and needs the network's values") {
  Club club(at_rank("20k"));
  club.device->fail(SimulatedDevice::Call::kEvaluate, 0);
  const Game game(9);
  MoveBan all_but_one{kBlack, {Move::pass()}};
  for (const Point point : game.board().points())
    if (point != point_at("A1")) all_but_one.moves.emplace_back(point);
  CHECK(club.player.genmove(game, kBlack, {.bans = {all_but_one}}).move == move_at("A1"));
  CHECK(club.player.backend_info().name == "cpu");

  Club without_values(at_rank("full"), 0, weights_with(network_drawn_to(plane::kRecent, 1)));
  CHECK_THROWS_WITH_AS(without_values.player.set_options(at_rank("5k")),
                       "rank needs a network with a value head", OptionError);
  CHECK_FALSE(without_values.player.options().move.rank);
}

}  // namespace
}  // namespace hayago::test
