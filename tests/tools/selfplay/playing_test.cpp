// Self-play games, from their openings to the disk.
#include <doctest/doctest.h>

#include <csignal>
#include <set>
#include <thread>

#include "engine/base/process.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/train/selfplay/hall.hpp"

namespace hayago::selfplay {
namespace {

// Whole lines only.
std::vector<Record> records_in(std::string_view text) {
  std::vector<Record> records;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string::npos; text.remove_prefix(end + 1))
    records.push_back(parse_record(text.substr(0, end)));
  return records;
}

struct Session {
  // Every hand-over is also a change of scheduler.
  std::vector<Record> play(const Effort& effort, const decltype(RunPlan::opening)& opening,
                           double restart_share = 0, double scouted_share = 0) const {
    const RunPlan plan{tables,        {.prior = PriorSource::kNetwork, .tuning = kPlainNetwork},
                       opening,       [&] { return effort; },
                       restart_share, scouted_share,
                       /*trips=*/2};
    Hall hall(plan);
    std::string lines;
    for (bool is_over = false; !is_over;) {
      Scheduler scheduler(test::evaluator_of({device}, weights), 2, /*is_shared=*/true);
      is_over = hall.play(scheduler, [&](const Finished& finished) {
        lines += finished.lines;
        return finished.records.empty();
      });
    }
    return records_in(lines);
  }

  int tables = 4;
  std::shared_ptr<const Weights> weights = test::weights_with(test::network_of_influence());
  std::shared_ptr<test::SimulatedDevice> device = std::make_shared<test::SimulatedDevice>(64, weights);
};

TEST_CASE("games differ, and each searched move has a value and a policy") {
  const std::vector<SourceGame> no_sources;
  const OpeningDrawer openings({5}, no_sources);
  const std::vector<Record> records = Session().play({8, 2, 0.5}, [&](std::uint64_t number, Random& random) {
    return number < 6 ? std::optional(openings.draw(number, random)) : std::nullopt;
  });
  REQUIRE(records.size() == 6);
  std::set<std::string> lines;
  for (const Record& record : records) {
    lines.insert(format_record(record));
    CHECK(std::ranges::any_of(record.plies, &Ply::is_example));
    for (const Ply& ply : record.plies) CHECK(ply.value.has_value() == !ply.policy.empty());
  }
  CHECK(lines.size() == 6);
}

TEST_CASE("a restart takes the place of a numbered game") {
  const auto opening = [](std::uint64_t number, Random& /*random*/) {
    return number < 2 ? std::optional(Opening{Game(number == 0 ? 4 : 3)}) : std::nullopt;
  };
  const std::vector<Record> records = Session{1}.play({2, 2}, opening, 1);
  CHECK(std::ranges::count(records, BoardSize(4), [](const Record& record) { return record.start.size; }) ==
        2);
}

TEST_CASE("a scouted game starts its search late, and comes with a hasty record of each trip") {
  const auto opening = [](std::uint64_t number, Random& /*random*/) {
    return number < 2 ? std::optional(Opening{Game(9)}) : std::nullopt;
  };
  const auto starts_late = [](const Record& record) {
    return !record.is_hasty && !record.plies[0].is_example;
  };
  const std::vector<Record> records = Session().play({1, 1}, opening, 0, 19.0 / 9);
  CHECK(std::ranges::count(records, false, &Record::is_hasty) == 2);
  CHECK(std::ranges::count(records, true, &Record::is_hasty) == 4);
  CHECK(std::ranges::any_of(records, starts_late));
}

TEST_CASE("by default every side comes up, and few shapes at a time") {
  const std::vector<SourceGame> no_sources;
  const OpeningDrawer openings({}, no_sources);
  Random random;
  std::set<BoardSize> together;
  for (int number = 0; number < 128; ++number) together.insert(openings.draw(number, random).game.size());
  CHECK(together.size() <= 4);
  std::set<int> sides;
  bool has_rectangle = false;
  for (std::uint64_t number = 0; number < 10'000'000 && sides.size() < 24; number += 128) {
    const BoardSize size = openings.draw(number, random).game.size();
    sides.insert({size.width, size.height});
    has_rectangle = has_rectangle || !size.is_square();
  }
  CHECK(sides.size() == 24);
  CHECK(has_rectangle);
}

TEST_CASE("every twentieth record is held out, and only the others give openings") {
  // Black's stone tells them apart, and White's tells them from a handicap.
  const std::vector<Point> points = Board(9).points();
  std::vector<SourceGame> sources(41, {.start = Board(9)});
  std::set<std::size_t> held_out;
  for (std::size_t number = 0; number < sources.size(); ++number) {
    sources[number].start.set(points[number], Color::kBlack);
    sources[number].start.set(points.back(), Color::kWhite);
    if (whole_game(sources[number], number).is_held_out) held_out.insert(number);
  }
  CHECK(held_out == std::set<std::size_t>{19, 39});

  const OpeningDrawer openings({9}, sources);
  Random random;
  std::set<int> drawn;
  for (std::uint64_t number = 0; number < 2000; ++number) {
    const Board start = openings.draw(number, random).game.start_board();
    for (const Point point : points) {
      if (start.at(points.back()) && start.at(point) == Color::kBlack) drawn.insert(point.index(9));
    }
  }
  CHECK(drawn.size() == 39);
  for (const std::size_t number : held_out) CHECK_FALSE(drawn.contains(points[number].index(9)));
}

TEST_CASE("a counted record keeps its moves and its result, and playouts find its dead stones") {
  const SourceGame source{
      parse_diagram(test::kFinished), Color::kBlack, {Move::pass()}, {.komi = 7}, Color::kWhite, -0.5};
  const std::vector<Record> records = Session().play({0}, [&](std::uint64_t number, Random& /*random*/) {
    return number == 0 ? std::optional(whole_game(source, 0)) : std::nullopt;
  });
  const Record& record = records.at(0);
  REQUIRE(record.plies.size() == 1);
  CHECK(record.plies[0].policy.at(0).prior == 1);
  CHECK(record.outcome.area_lead == 6.5);
  CHECK(record.outcome.win_rate == 0);
  CHECK(record.ownership[test::point_at("B8").index(9)] == 1);
  CHECK(record.ownership[test::point_at("H2").index(9)] == -1);
}

TEST_CASE("games wait while the finished ones are not taken") {
  const auto opening = [](std::uint64_t number, Random& /*random*/) {
    return number < 30 ? std::optional(Opening{Game(2)}) : std::nullopt;
  };
  const RunPlan plan{.concurrency = 3,
                     .settings = {.prior = PriorSource::kNetwork, .tuning = kPlainNetwork},
                     .opening = opening,
                     .effort = [] { return Effort{0}; }};
  const Session session;
  Hall hall(plan);
  Scheduler scheduler(test::evaluator_of({session.device}, session.weights), 2, /*is_shared=*/true);
  std::size_t games = 0;
  CHECK(hall.play(scheduler, [&](const Finished& finished) {
    if (games == 0) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    CHECK(finished.records.size() <= 3);
    games += finished.records.size();
    return true;
  }));
  CHECK(games == 30);
}

TEST_CASE("a device that fails ends the run with its error") {
  const Session session;
  session.device->fail(test::SimulatedDevice::Call::kEvaluate, 20);
  CHECK_THROWS_AS(session.play({}, [](std::uint64_t, Random&) { return Opening{Game(5)}; }), BackendError);
}

TEST_CASE("a killed run keeps its finished games, and runs can share a folder") {
  const test::TemporaryFolder folder;
  for (const char* seed : {"1", "2"}) {
    ChildProcess process("exec '" HAYAGO_EXECUTABLE
                         "' selfplay --backend cpu --threads 1 --size 3 --visits 0 --seed " +
                         std::string(seed) + " --out '" + folder.path().string() + "'");
    const auto file = folder.path() / (std::string(15, '0') + seed + ".jsonl");
    for (int waits = 0; waits < 6000 && records_in(test::file_contents(file)).empty(); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    process.signal(SIGKILL);
    CHECK_FALSE(records_in(test::file_contents(file)).empty());
  }
}

TEST_CASE("a live run streams its examples, and goes on into a new file when the network changes") {
  const test::TemporaryFolder folder;
  const auto network =
      folder.write("network", test::file_contents(HAYAGO_TEST_SOURCES "/../../kernels/network/tiny.network"));
  ChildProcess process(
      "cd '" + folder.path().string() +
      "' && exec '" HAYAGO_EXECUTABLE
      "' selfplay --live --backend cpu --threads 1 --size 3 --seed 1 --network network --out . >examples");
  const auto gets_games = [&](const std::string& ending) {
    const auto has_games = [&] {
      return !records_in(test::file_contents(folder.path() / (std::string(15, '0') + ending))).empty();
    };
    for (int waits = 0; waits < 6000 && !has_games(); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return has_games();
  };
  CHECK(gets_games("1.jsonl"));
  std::filesystem::last_write_time(network,
                                   std::filesystem::last_write_time(network) + std::chrono::hours(1));
  CHECK(gets_games("1.0001.jsonl"));
  process.signal(SIGKILL);
  CHECK(test::file_contents(folder.path() / "examples").size() > 20);
}

}  // namespace
}  // namespace hayago::selfplay
