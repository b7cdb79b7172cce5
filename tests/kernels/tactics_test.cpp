// The heavy playouts' tactics, each as a small diagram with its answer.
#include <doctest/doctest.h>

#include "engine/go/notation.hpp"
#include "kernels/backends.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/diagram.hpp"

namespace hayago {
namespace {

// Black is to play, after White's `last` move, which the diagram already shows.
class Problem {
 public:
  explicit Problem(std::string_view diagram, std::string_view last = "pass")
      : position_(parse_diagram(diagram).position(Color::kBlack)) {
    position_.last_move = move(last);
    move_list_ = test::list_for(position_);
  }

  MoveFeatures at(std::string_view vertex) const { return test::features_in(move_list_, move(vertex)); }

  std::string points(Tactic tactic) const {
    const std::uint32_t any_size = ((1U << kChainSizes) - 1) << tactic_motive(tactic, 1);
    std::string text;
    for (const MoveFeatures& features : move_list_.moves()) {
      if ((features.tactics & any_size) != 0) text += (text.empty() ? "" : " ") + format_move(features.move);
    }
    return text;
  }

  // The share of playouts that open with this move.
  double chance_of(std::string_view vertex) const {
    int hits = 0;
    for (std::uint64_t seed = 0; seed < kPlayouts; ++seed) {
      const auto playout =
          cpu::record_playout({.roots = {{prepare_start(position_)}}, .seed = seed}, test::default_tables());
      hits += playout.moves.front() == move(vertex) ? 1 : 0;
    }
    return static_cast<double>(hits) / kPlayouts;
  }

  // The share of playouts that end with this point in Black's area.
  double black_owns(std::string_view vertex) const {
    const auto backend = make_cpu_backend(*embedded_weights());
    const auto batch = backend->make_batch(1);
    fill_with_root(batch->leaves(), kPlayouts);
    batch->submit({.roots = {{prepare_start(position_)}}, .collect_ownership = true}, 1);
    batch->wait();
    return static_cast<double>(
               batch->result(0).ownership[move(vertex).point().index(position_.size)].owned[0]) /
           kPlayouts;
  }

 private:
  static constexpr int kPlayouts = 200;

  Move move(std::string_view vertex) const { return parse_move(vertex, position_.size).value(); }

  Position position_;
  MoveList move_list_;
};

TEST_CASE("a chain in atari escapes by extending or by capturing") {
  const Problem problem(R"(
      . . . . . . .
      . . . . . . .
      . . X O . . .
      . X O X O . .
      . . O X O . .
      . . X . . . .
      . . . . . . .)",
                        "E3");
  CHECK(problem.points(Tactic::kRescueByExtension) == "D2");
  CHECK(problem.points(Tactic::kRescueByCapture) == "B3");
  CHECK(problem.at("B3").captured == 2);
  CHECK(problem.at("B3").rescued == 2);
  CHECK(problem.chance_of("B3") + problem.chance_of("D2") > 0.8);
}

TEST_CASE("a last move in atari is captured") {
  const Problem problem(R"(
      . . . . . . .
      . . . . . . .
      . . X X . . .
      . X O O . . .
      . . X X . . .
      . . . . . . .
      . . . . . . .)",
                        "D4");
  CHECK(problem.points(Tactic::kCaptureLast) == "E4");
  CHECK(problem.chance_of("E4") > 0.1);
}

TEST_CASE("running into a ladder is a risk, unless there is a breaker") {
  const std::string in_atari = R"(
      . . . . . . . . .
      . . . . . . ? . .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . . O . . . . . .
      . O X . . . . . .
      . . O O . . . . .
      . . . . . . . . .)";
  const auto with = [&](char stone) {
    return std::string(in_atari).replace(in_atari.find('?'), 1, 1, stone);
  };
  CHECK(Problem(with('.'), "C4").at("D3").risk == Risk::kLadder);
  CHECK(Problem(with('O'), "C4").at("D3").risk == Risk::kLadder);
  CHECK(Problem(with('X'), "C4").at("D3").risk == Risk::kNone);
}

TEST_CASE("the atari that starts a ladder traps, and the other does not") {
  const Problem problem(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . X O . . . .
      . . X X . . .
      . . . . . . .)",
                        "C3");
  CHECK(problem.points(Tactic::kAtariLast) == "D3 C4");
  CHECK(problem.at("C4").trapped == 1);
  CHECK(problem.at("D3").trapped == 0);
}

TEST_CASE("a chain left with two liberties attacks a neighbour that has two") {
  const Problem race(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      O O O X X X X
      O X X O O O X
      O . . X . . X)",
                     "A2");
  CHECK(race.points(Tactic::kExtendFromTwo) == "B1 C1");
  CHECK(race.points(Tactic::kCounterattack) == "E1 F1");
}

TEST_CASE("the vital point of an eye space is found and played") {
  const Problem three(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      X X X X X . .
      O O O O X . .
      . . . O X . .)",
                      "D1");
  CHECK(three.points(Tactic::kNakade) == "B1");
  CHECK(three.chance_of("B1") > 0.4);
  CHECK(three.black_owns("B2") > 0.5);

  const Problem bulky_five(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      X X X X X . .
      O O O O X . .
      . . O O X . .
      . . . O X . .)",
                           "D1");
  CHECK(bulky_five.points(Tactic::kNakade) == "B1");

  const Problem straight_four(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      X X X X X X .
      O O O O O X .
      . . . . O X .)",
                              "E1");
  CHECK(straight_four.points(Tactic::kNakade).empty());
}

TEST_CASE("a sacrifice that leaves one eye is played, so the group dies") {
  const Problem problem(R"(
      . X . X . X .
      X X X X X X X
      X X X X X X X
      X X X X X X X
      O O O X X X X
      X . O O X X X
      X X . O X X X)");
  CHECK(problem.at("B2").risk == Risk::kNakadeShape);
  CHECK(problem.at("C1").risk == Risk::kBlunder);
  CHECK(problem.black_owns("A3") > 0.7);
}

TEST_CASE("a seki stays") {
  const Problem problem(R"(
      . X . X . X .
      X X X X X X X
      X X X X X X X
      X X X X X X X
      X X X X X X X
      O O O O O O X
      . X X X . O X)");
  CHECK(problem.at("A1").risk == Risk::kBlunder);
  CHECK(problem.at("E1").risk == Risk::kBlunder);
  CHECK(problem.black_owns("B1") == 1);
  CHECK(problem.black_owns("B2") == 0);
}

TEST_CASE("a group with outside liberties does not spoil its seki") {
  const Problem problem(R"(
      . O . O . O .
      O O O O O O O
      O O O O O O O
      O O O O O O O
      . . . O O O O
      X X X X X X O
      . O O O . X O)");
  CHECK(problem.at("A1").risk == Risk::kBlunder);
  CHECK(problem.at("E1").risk == Risk::kBlunder);
  CHECK(problem.black_owns("B2") > 0.9);
}

TEST_CASE("no sacrifice is made to a group that has an eye elsewhere") {
  const Problem problem(R"(
      X . X X X . X
      X X X X X X X
      X X X X X X X
      X X X X X X X
      X X O O O X X
      O O O X O O O
      . O . X . O .)");
  CHECK(problem.at("C1").risk == Risk::kBlunder);
}

TEST_CASE("a throw-in is no self-atari") {
  const Problem problem(R"(
      . . . . . . .
      . . . . . . .
      . . . . . . .
      . . . . . . .
      X X X X X . .
      O O O X O O .
      . O . . O . .)");
  CHECK(problem.at("C1").risk == Risk::kNone);

  const Problem two_stones(R"(
      . . . . .
      . . . . .
      . . . . .
      O O O O .
      X . . O .)");
  CHECK(two_stones.at("B1").risk == Risk::kTwoStones);
}

TEST_CASE("a capture that can be taken back at once is a snapback") {
  const Problem problem(R"(
      . . . . .
      . . . . .
      O O O . .
      X X O . .
      O . O . .)");
  CHECK(problem.at("B1").risk == Risk::kSnapback);
}

TEST_CASE("a ko is not retaken at once, but may be after a threat") {
  Game game(5);
  game.set_up(parse_diagram(R"(
      . . . . .
      . X O . .
      X O . O .
      . X O . .
      . . . . .)"),
              Color::kBlack);
  const Move retake = parse_move("B3", 5).value();
  game.play(Color::kBlack, parse_move("C3", 5).value());
  int later = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto playout = cpu::record_playout({.roots = {{prepare_start(game.position())}}, .seed = seed},
                                             test::default_tables());
    CHECK(playout.moves[0] != retake);
    later += playout.moves[2] == retake ? 1 : 0;
  }
  CHECK(later > 0);
}

}  // namespace
}  // namespace hayago
