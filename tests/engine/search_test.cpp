// The tree search, on the CPU and on a stand-in for a device with many leaves in flight.
#include "engine/search/search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"
#include "engine/search/backup.hpp"
#include "engine/search/descent.hpp"
#include "engine/search/summary.hpp"
#include "engine/search/tree.hpp"
#include "kernels/backends.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago {
namespace {

constexpr int kWideDevice = 512;

Search make_search(const SearchSettings& settings = {}, bool wide = false) {
  return {wide ? std::make_shared<test::SimulatedDevice>(kWideDevice) : make_cpu_backend(*embedded_weights()),
          embedded_weights(), settings};
}

SearchRequest request_for(const Game& game, std::uint64_t playouts) {
  return {
      .position = game.position(), .history = game.history(), .komi = game.komi(), .max_playouts = playouts};
}

SearchReport run(Search& search, const SearchRequest& request) {
  search.run(request, [](const SearchProgress& /*progress*/) { return true; });
  return search.report();
}

std::uint64_t total_playouts(const SearchReport& report) {
  return std::transform_reduce(report.candidates.begin(), report.candidates.end(), std::uint64_t{0},
                               std::plus(), [](const Candidate& candidate) { return candidate.playouts; });
}

bool considers(const SearchReport& report, Move move) {
  return std::ranges::count(report.candidates, move, &Candidate::move) > 0;
}

Game game_from(std::string_view diagram, double komi) {
  const Board board = parse_diagram(diagram);
  Game game(board.size(), komi);
  game.set_up(board, Color::kBlack);
  return game;
}

TEST_CASE("the search kills a group, with one thread or many, and narrow or wide batches") {
  const Game game = game_from(R"(
      . . . X O . .
      . X . X O . .
      . . . X O . O
      X X X X O O .
      O O O X X O .
      O . O O X O O
      . . O O X O .)",
                              0.5);
  for (const bool wide : {false, true}) {
    for (const int threads : {1, 4}) {
      CAPTURE(wide);
      CAPTURE(threads);
      Search search = make_search({.threads = threads, .leaf_playouts = wide ? 4 : 1}, wide);
      SearchRequest request = request_for(game, 6000);
      request.collect_ownership = true;
      const SearchReport report = run(search, request);
      CHECK(format_move(report.candidates.front().move) == "B1");
      CHECK(report.win_rate > 0.8);
      CHECK(report.score_lead > 10);
      CHECK(report.ownership[Point{2, 0}.index(7)] > 0.3);
      CHECK(report.ownership[Point{2, 5}.index(7)] < -0.3);
      CHECK(total_playouts(report) == 6000);
    }
  }
}

TEST_CASE("with one thread and a seed, a search repeats exactly") {
  const auto playouts_by_move = [](std::uint64_t seed) {
    Search search = make_search({.leaf_playouts = 2, .seed = seed}, true);
    std::vector<std::uint64_t> playouts;
    for (const Candidate& move : run(search, request_for(Game(7), 1000)).candidates)
      playouts.push_back(move.playouts);
    return playouts;
  };
  CHECK(playouts_by_move(1) == playouts_by_move(1));
  CHECK(playouts_by_move(1) != playouts_by_move(2));
}

TEST_CASE("the tree is kept for the moves played, and dropped when the terms change") {
  Game game(5, 24.5);
  Search search = make_search();
  const std::vector<Move> line = run(search, request_for(game, 3000)).candidates.front().variation;
  REQUIRE(line.size() > 2);
  game.play(Color::kBlack, line[0]);
  game.play(Color::kWhite, line[1]);
  CHECK(total_playouts(run(search, request_for(game, 10))) > 20);

  SearchRequest request = request_for(game, 10);
  request.extra_komi = 2;
  CHECK(total_playouts(run(search, request)) > 30);
  request.komi = 0.5;
  CHECK(total_playouts(run(search, request)) == 10);
}

TEST_CASE("the monitor sees progress and stops the search") {
  Search search = make_search({.threads = 2});
  SearchRequest request{.position = Game(5).position()};
  const SearchProgress done =
      search.run(request, [](const SearchProgress& progress) { return progress.playouts < 300; });
  CHECK(done.playouts >= 300);
  CHECK(done.best_move == search.report().candidates.front().move);
  CHECK(done.best_playouts >= done.runner_up_playouts);
}

TEST_CASE("banned moves and repeated positions are not searched") {
  Game game(3, 0);
  const Move centre(Point{1, 1});
  Search search = make_search();
  SearchRequest request = request_for(game, 500);
  CHECK(considers(run(search, request), centre));

  request.bans = {{Color::kBlack, {centre}, 1}};
  CHECK_FALSE(considers(run(search, request), centre));

  request.bans.clear();
  game.play(Color::kBlack, centre);
  request.history = game.history();
  CHECK_FALSE(considers(run(search, request), centre));
  CHECK(search.priors(request)[centre.point().index(3)] == 0);
}

TEST_CASE("a pass is left when every move is banned or fills an eye") {
  const Game game = game_from(R"(
      . X X
      X X X
      X X .)",
                              0.5);
  Search search = make_search();
  SearchRequest request = request_for(game, 50);
  request.bans = {{Color::kBlack, {Move::pass()}, 1}};
  const SearchReport report = run(search, request);
  REQUIRE(report.candidates.size() == 1);
  CHECK(report.candidates.front().move.is_pass());
  CHECK(report.score_lead == 8.5);
}

TEST_CASE("a final pass is not played while dead stones would count") {
  Game game = game_from(R"(
      . . X O .
      . O X O .
      . . X O O
      X X X O .
      . . X O .)",
                        0.5);
  game.play(Color::kWhite, Move::pass());
  Search search = make_search();
  SearchRequest request = request_for(game, 2000);
  request.passes_are_final = true;
  const SearchReport report = run(search, request);
  CHECK_FALSE(report.candidates.front().move.is_pass());
  const auto pass = std::ranges::find(report.candidates, Move::pass(), &Candidate::move);
  REQUIRE(pass != report.candidates.end());
  CHECK(pass->win_rate == 0);
}

TEST_CASE("a search goes on when its memory is full") {
  SearchSettings settings{.threads = 2, .leaf_playouts = 2, .memory_mib = 1};
  settings.tuning.expand_visits = 1;
  Search search = make_search(settings, true);
  const SearchReport report = run(search, request_for(Game(5, 24.5), 20'000));
  CHECK(total_playouts(report) == 20'000);
  CHECK(format_move(report.candidates.front().move) == "C3");
}

TEST_CASE("the tree stays within its memory, and reuses what it drops") {
  constexpr std::size_t kBytes = 1 << 20;
  Tree tree(kBytes);
  const auto grow_line = [&] {
    int nodes = 0;
    for (Node* node = &tree.root(); node != nullptr; node = node->child[0]) {
      node->used = 1;
      if (node->child[0] == nullptr && (node->child[0] = tree.allocate()) != nullptr) ++nodes;
    }
    return nodes;
  };
  const int capacity = grow_line();
  CHECK(tree.is_full());
  CHECK(capacity * sizeof(Node) > kBytes * 3 / 4);
  tree.prune();
  CHECK_FALSE(tree.is_full());
  CHECK(grow_line() == (capacity + 1) / 2);
  tree.clear();
  CHECK(grow_line() == capacity);
  CHECK(tree.bytes_held() <= kBytes);
}

TEST_CASE("after days at full speed, every playout still counts") {
  constexpr std::uint64_t kEarlier = 10'000'000'000'000;
  constexpr int kLeaves = 3;
  const SearchRoot root(request_for(Game(3), 1));
  Tree tree(0);
  Node& node = tree.root();
  Expander(*embedded_weights(), {}).widen(node, kMaxPoints, root, {}, tree);
  for_each_edge(node, [&](Edge edge) {
    const Tally earlier{kEarlier, kEarlier / 2.0, 0};
    edge.add(earlier);
    node.total += earlier;
  });
  node.amaf_playouts.fill(1 << 24);  // Where a float stops counting.

  const auto backend = make_cpu_backend(*embedded_weights());
  const auto batch = backend->make_batch(kLeaves);
  Trail trail;
  Descent(tree, root, *embedded_weights(), {}, 1, nullptr).gather(batch->leaves(), trail);
  batch->submit({.root = root.request.position, .collect_amaf = true}, kLeaves);
  batch->wait();
  Backup(root.request.position, 1).apply(*batch, trail);
  PlayoutTotals totals;
  totals.add(*batch, kLeaves, std::numeric_limits<int>::max());

  CHECK(total_playouts(summarize(node, totals, root.request)) == node.move_count * kEarlier + kLeaves);
  CHECK(summarize_progress(node, totals).playouts ==
        std::uint64_t{kLeaves} * std::numeric_limits<int>::max());
  CHECK(node.amaf_playouts.front() < 1 << 24);
}

TEST_CASE("the driver's memory comes out of the cap, but leaves a tree to play with") {
  CHECK(memory_beside_driver(256, {}) == 256);
  CHECK(memory_beside_driver(256, {.driver_mib = 152}) == 104);
  CHECK(memory_beside_driver(64, {.driver_mib = 97}) == 48);
  CHECK(memory_beside_driver(16, {.driver_mib = 97}) == 16);
}

TEST_SUITE("gpu") {
  TEST_CASE("a search on the GPU grows the tree that it would on the CPU, and many threads lose no playout") {
    const auto cuda = test::cuda_or_skip();
    if (cuda == nullptr) return;
    const SearchRequest request = request_for(Game(9), 8000);
    Search on_gpu(cuda, embedded_weights(), {});
    Search on_cpu(std::make_shared<test::SimulatedDevice>(cuda->info().resident_playouts), embedded_weights(),
                  {});
    const Candidate found = run(on_gpu, request).candidates.front();
    const Candidate expected = run(on_cpu, request).candidates.front();
    CHECK(found.variation == expected.variation);
    CHECK(found.win_rate == expected.win_rate);

    Search threaded(cuda, embedded_weights(), {.threads = 8});
    CHECK(total_playouts(run(threaded, request)) == 8000);
  }
}

}  // namespace
}  // namespace hayago
