// The tree search, on the CPU and on a stand-in for a device with many leaves in flight.
#include "engine/search/search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "engine/search/backup.hpp"
#include "engine/search/descent.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

Searcher make_search(const SearchSettings& settings = {}, bool wide = false) {
  return Searcher(settings, embedded_weights(),
                  wide ? std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeLargeCard) : nullptr);
}

void fly(DeviceQueues& queues, Backend& backend, const SearchPlan& plan, Trail& trail) {
  const std::array cargoes{&trail.cargo};
  queues.send_questions(backend, *plan.model, plan.size(), cargoes);
  queues.send_leaves(backend, plan.shape.playouts, cargoes);
  trail.cargo.answers.wait();
  trail.cargo.playouts.wait();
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
      Searcher search = make_search({.threads = threads, .leaf_playouts = wide ? 4 : 1}, wide);
      SearchRequest request = request_for(game, kNoLimit);
      request.max_playouts = 6000;
      request.collect_ownership = true;
      const SearchReport report = search.run(request);
      CHECK(format_move(report.candidates.front().move) == "B1");
      CHECK(report.win_rate > 0.8);
      CHECK(report.score_lead > 10);
      CHECK(report.ownership[Point{2, 0}.index(7)] > 0.3);
      CHECK(report.ownership[Point{2, 5}.index(7)] < -0.3);
      CHECK(search.search.progress().playouts == 6000);
      CHECK(total_visits(report) == (wide ? 1500 : 6000));
    }
  }
}

TEST_CASE("with one thread and a seed, a search repeats exactly") {
  const auto visits_by_move = [](std::uint64_t seed) {
    Searcher search = make_search({.leaf_playouts = 2, .seed = seed}, true);
    std::vector<std::uint64_t> visits;
    const SearchReport report = search.run(request_for(Game(7), 500));
    for (const Candidate& move : report.candidates) visits.push_back(move.visits);
    return visits;
  };
  CHECK(visits_by_move(1) == visits_by_move(1));
  CHECK(visits_by_move(1) != visits_by_move(2));
}

TEST_CASE("the tree is kept for the moves played, and dropped when the terms change") {
  Game game(5, 24.5);
  Searcher search = make_search();
  const std::vector<Move> line = search.run(request_for(game, 3000)).candidates.front().variation;
  REQUIRE(line.size() > 2);
  game.play(Color::kBlack, line[0]);
  game.play(Color::kWhite, line[1]);
  CHECK(total_visits(search.run(request_for(game, 10))) > 20);

  SearchRequest request = request_for(game, 10);
  request.extra_komi = 2;
  CHECK(total_visits(search.run(request)) > 30);
  request.komi = 0.5;
  CHECK(total_visits(search.run(request)) == 10);
  CHECK(total_visits(search.run(request)) == 20);
  request.extra_komi = 0;  // What was won under another komi must not pass for a real win.
  CHECK(total_visits(search.run(request)) == 10);
}

TEST_CASE("a search can be driven by hand") {
  const auto backend = make_cpu_backend(*embedded_weights());
  const auto model = make_pattern_model(embedded_weights());
  Search search({.leaf_playouts = 3}, std::make_shared<NodePool>(kMebibyte));
  search.begin(request_for(Game(7), 6), *model, {.limits = {64, 1, 1, false}});
  DeviceQueues queues;
  Trail trail;
  int flights = 0;
  for (; search.gather(search.plan().room, trail); ++flights) {
    CHECK(search.progress().visits == 0);
    fly(queues, *backend, search.plan(), trail);
    search.apply(trail);
  }
  CHECK(flights == 2);  // The first is for the root's moves.
  CHECK(total_visits(search.report()) == 6);
  CHECK(search.progress().playouts == 18);
}

TEST_CASE("a position that would repeat deep in the tree is banned, but only while its history holds") {
  const Game game(3, 8.5);
  Searcher search = make_search();
  const std::vector<Move> line = search.run(request_for(game, 3000)).candidates.front().variation;
  REQUIRE(line.size() >= 3);
  REQUIRE_FALSE(line[2].is_pass());
  const auto main_line_with = [&](std::size_t repeated_after) {
    SearchRequest request = request_for(game, 3000);
    if (repeated_after > 0)
      request.history.push_back(
          hash_stones(position_after(prepare_start(game.position()), std::span(line).first(repeated_after))));
    // The replies are fixed, so that the line can change at its third move alone.
    request.bans = {{kWhite, {Move::pass()}, 2}};
    for (const Point point : game.board().points()) {
      if (Move(point) != line[1]) request.bans.front().moves.emplace_back(point);
    }
    if (line[1].is_pass()) request.bans.front().moves.erase(request.bans.front().moves.begin());
    return search.run(request).candidates;
  };
  const auto third_move = [&](const std::vector<Candidate>& candidates) {
    const auto found = std::ranges::find(candidates, line[0], &Candidate::move);
    REQUIRE(found != candidates.end());
    return found->variation.at(2);
  };
  CHECK(third_move(main_line_with(3)) != line[2]);
  CHECK(std::ranges::count(main_line_with(1), line[0], &Candidate::move) == 0);
  CHECK(std::ranges::count(main_line_with(0), line[0], &Candidate::move) == 1);
}

TEST_CASE("a lost ladder is not run, unless it has a breaker or there is a ko to threaten") {
  const auto runs = [](const std::string& last_moves) {
    Game game(13);
    play(game, "D9 E9 E10 pass D8 pass F9 E8 E7 F8 G8 F7 " + last_moves);
    return make_search().priors(request_for(game, 1))[point_at("G7").index(13)] > 0;
  };
  CHECK_FALSE(runs("F6"));
  CHECK(runs("pass L3 F6"));
  CHECK(runs("F6 A13 A12 B12 pass C13 B13"));
}

TEST_CASE("the monitor sees progress and stops the search") {
  Searcher search = make_search({.threads = 2});
  search.scheduler.run({&search.search, request_for(Game(5), kNoLimit),
                        [](const SearchProgress& progress) { return progress.playouts < 300; }});
  const SearchProgress done = search.search.progress();
  CHECK(done.playouts >= 300);
  CHECK(done.best_visits == search.search.report().candidates.at(0).visits);
  CHECK(done.runner_up_visits == search.search.report().candidates.at(1).visits);
}

TEST_CASE("banned moves and repeated positions are not searched") {
  Game game(3, 0);
  const Move centre(Point{1, 1});
  Searcher search = make_search();
  SearchRequest request = request_for(game, 500);
  CHECK(considers(search.run(request), centre));

  request.bans = {{Color::kBlack, {centre}, 1}};
  CHECK_FALSE(considers(search.run(request), centre));

  request.bans.clear();
  game.play(Color::kBlack, centre);
  request.history = game.history();
  CHECK_FALSE(considers(search.run(request), centre));
  CHECK(search.priors(request)[centre.point().index(3)] == 0);
}

TEST_CASE("a pass is left when every move is banned or fills an eye") {
  const Game game = game_from(R"(
      . X X
      X X X
      X X .)",
                              0.5);
  Searcher search = make_search();
  SearchRequest request = request_for(game, 50);
  request.komi = 0.5;
  request.bans = {{Color::kBlack, {Move::pass()}, 1}};
  const SearchReport report = search.run(request);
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
  Searcher search = make_search();
  SearchRequest request = request_for(game, 2000);
  request.passes_are_final = true;
  const SearchReport report = search.run(request);
  CHECK_FALSE(report.candidates.front().move.is_pass());
  const auto pass = std::ranges::find(report.candidates, Move::pass(), &Candidate::move);
  REQUIRE(pass != report.candidates.end());
  CHECK(pass->win_rate == 0);
}

TEST_CASE("a search goes on when its memory is full") {
  SearchSettings settings{.threads = 2, .leaf_playouts = 2, .memory_mib = 1};
  settings.tuning.expand_visits = 1;
  Searcher search = make_search(settings, true);
  const SearchReport report = search.run(request_for(Game(5, 24.5), 10'000));
  CHECK(total_visits(report) == 10'000);
  CHECK(format_move(report.candidates.front().move) == "C3");
}

TEST_CASE("the tree stays within its memory, and reuses what it drops") {
  constexpr std::size_t kBytes = 1 << 20;
  const auto pool = std::make_shared<NodePool>(kBytes);
  constexpr int kVisited = 100;
  Tree tree(pool);
  const auto grow_line = [&] {
    int nodes = 0;
    int depth = 0;
    for (Node* node = &tree.root(); node != nullptr; node = node->child[0]) {
      node->used = 1;
      if (depth++ < kVisited) Edge{node, 0}.add({.model = {1}});
      if (node->child[0] == nullptr && (node->child[0] = tree.allocate()) != nullptr) ++nodes;
    }
    return nodes;
  };
  const int capacity = grow_line();
  CHECK(tree.is_full());
  CHECK(capacity * sizeof(Node) > kBytes * 3 / 4);
  tree.prune();
  CHECK_FALSE(tree.is_full());
  CHECK(grow_line() == capacity - kVisited);
  tree.clear();
  CHECK(grow_line() == capacity);
  CHECK(pool->bytes_held() <= kBytes);
}

TEST_CASE("pruning frees about half of a large tree, and keeps the most visited nodes and all statistics") {
  constexpr int kDepth = 16;
  constexpr std::size_t kNodes = 1 << kDepth;
  Tree tree(std::make_shared<NodePool>(kNodes * sizeof(Node)));
  // A full binary tree, with one visit for each node.
  const auto grow = [&](const auto& self, Node& node, int depth) -> double {
    node.total.model.count = 1;
    for (; depth > 1 && node.used < 2; node.move_count = ++node.used) {
      node.child[node.used] = tree.allocate();
      const Tally below{.model = {self(self, *node.child[node.used], depth - 1)}};
      Edge{&node, node.used}.add(below);
      node.total += below;
    }
    return node.total.visits();
  };
  grow(grow, tree.root(), kDepth);
  const auto take_all = [&] {
    std::size_t count = 0;
    while (tree.allocate() != nullptr) ++count;
    return count;
  };
  REQUIRE(take_all() == 1);
  tree.prune();
  const std::size_t first = take_all();
  CHECK(first > 0);
  CHECK(first < kNodes / 2);
  for (int call = 0; call < 3; ++call) tree.prune();
  CHECK(first + take_all() == kNodes / 2);

  const Node* node = &tree.root();
  for (int depth = 2; depth < kDepth; ++depth) REQUIRE((node = node->child[depth % 2]) != nullptr);
  CHECK(node->child[0] == nullptr);
  CHECK(node->tally[0].visits() == 1);
}

TEST_CASE("the best line is the same after a prune") {
  Searcher searcher({.memory_mib = 0});
  const Game game(5, 0.5);
  const auto until_full = [&](const SearchProgress&) { return !searcher.search.needs_pruning(); };
  for (int prune = 0; prune < 3; ++prune) {
    searcher.scheduler.run({&searcher.search, request_for(game, 100'000), until_full});
    REQUIRE(searcher.search.needs_pruning());
    Candidate best = searcher.search.report().candidates.front();
    searcher.search.prune();
    const Candidate kept = searcher.search.report().candidates.front();
    CHECK(kept.win_rate == best.win_rate);
    CHECK(kept.variation.size() >= 3);
    best.variation.resize(kept.variation.size());
    CHECK(kept.variation == best.variation);
  }
}

TEST_CASE("trees share a pool, and a greedy one leaves room for the others") {
  constexpr std::size_t kSlabs = 12;
  const auto pool = std::make_shared<NodePool>(kSlabs * sizeof(NodePool::Slab));
  std::array trees{Tree(pool), Tree(pool), Tree(pool)};
  const auto fill = [](Tree& tree) {
    std::size_t nodes = 1;
    while (tree.allocate() != nullptr) ++nodes;
    return nodes / NodePool::kSlabNodes;
  };
  for (Tree& tree : trees) CHECK(fill(tree) == kSlabs / 3);
  CHECK(pool->bytes_held() == kSlabs * sizeof(NodePool::Slab));
}

TEST_CASE("after days at full speed, every playout still counts") {
  constexpr std::uint64_t kEarlier = 10'000'000'000'000;
  constexpr int kLeaves = 3;
  const auto backend = make_cpu_backend(*embedded_weights());
  const auto model = make_pattern_model(embedded_weights());
  const SearchPlan plan(request_for(Game(3), 1), {}, *model, {});
  Tree tree(std::make_shared<NodePool>(0));
  Node& node = tree.root();
  DeviceQueues queues;
  Quota playouts;
  LineSums sums;
  const auto round_trip = [&](const std::function<void(Descent)>& descend) {
    Trail trail{.cargo = {.root = &plan.root}};
    descend(Descent(plan, node, trail, 0, playouts));
    fly(queues, *backend, plan, trail);
    Backup(plan, tree, trail, {}).apply(sums);
  };
  round_trip([](Descent descent) { descent.ask_for_root(kMaxPoints); });
  for_each_edge(node, [&](Edge edge) {
    const Sums earlier{kEarlier, kEarlier / 2.0, 0};
    edge.add({earlier, earlier});
    node.total += edge.tally();
  });
  node.amaf_playouts.fill(1 << 24);  // Where a float stops counting.
  round_trip([](Descent descent) { descent.gather(kLeaves, /*with_playouts=*/true); });

  CHECK(total_visits(summarize(node, sums, plan)) == node.move_count * kEarlier + kLeaves);
  CHECK(node.total.playouts.count == node.move_count * kEarlier + kLeaves);
  CHECK(node.amaf_playouts.front() < 1 << 24);
}

TEST_CASE("the driver's memory comes out of the cap, but leaves a tree to play with") {
  CHECK(memory_beside_driver(256, 0) == 256);
  CHECK(memory_beside_driver(256, 152) == 104);
  CHECK(memory_beside_driver(64, 97) == 48);
  CHECK(memory_beside_driver(16, 97) == 16);
}

TEST_SUITE("gpu") {
  TEST_CASE("a search on the GPU grows the tree that it would on the CPU, and many threads lose no playout") {
    const auto cuda = test::cuda_or_skip();
    if (cuda == nullptr) return;
    const SearchRequest request = request_for(Game(8), 1000);
    Searcher on_gpu({}, embedded_weights(), cuda);
    Searcher on_cpu({}, embedded_weights(),
                    std::make_shared<SimulatedDevice>(cuda->info().limits.resident_playouts));
    const Candidate found = on_gpu.run(request).candidates.front();
    const Candidate expected = on_cpu.run(request).candidates.front();
    CHECK(found.variation == expected.variation);
    CHECK(found.win_rate == expected.win_rate);

    Searcher threaded({.threads = 8}, embedded_weights(), cuda);
    CHECK(total_visits(threaded.run(request)) == 1000);
  }
}

}  // namespace
}  // namespace hayago::test
