// What the network is taught by a game.
#include <doctest/doctest.h>

#include <cmath>
#include <cstring>

#include "tests/engine/games.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/game.hpp"

namespace hayago::selfplay {
namespace {

using test::move_at;

// White is to move in its one searched position.
Record small_record() {
  return {.start = Game(2).position(),
          .terms = {.komi = 1.5},
          .plies = {{move_at("A1")},
                    {move_at("B2"),
                     true,
                     Estimate{0.25, -2},
                     {{move_at("B2"), 0.5}, {Move::pass(), 0.25}},
                     {-1, 1, 0.5, 0},
                     2.5}},
          .outcome = {1, 4},
          .ownership = {1, 1, -0.5, 0}};
}

TEST_CASE("a record is the same after writing and reading, and a wrong one is refused") {
  const std::string line = format_record(small_record());
  const Record read = parse_record(line);
  CHECK(format_record(read) == line);
  CHECK(read.plies[1].policy[1].move.is_pass());
  CHECK(read.ownership[2] == -0.5);
  CHECK(read.plies[1].ownership == small_record().plies[1].ownership);
  const auto check_refused = [&](const char* cause, std::string_view old, std::string_view text) {
    test::check_error<std::runtime_error>(
        cause, [&] { parse_record(std::string(line).replace(line.find(old), old.size(), text)); });
  };
  check_refused("later than version 2", R"("version":1)", R"("version":3)");
  check_refused("size 26 is out of range", R"("size":2)", R"("size":26)");
  check_refused("size null is out of range", "size", "side");
  check_refused("size [2] is out of range", R"("size":2)", R"("size":[2])");
  check_refused("on the board, not \"C3\"", "A1", "C3");
  check_refused("an array of 4", ",0]", "]");
  check_refused("for each point", "0XND", "0XN");
  check_refused("for each point", "0XND", "0YND");
}

TEST_CASE("a hasty record says so, in a version of its own, and its opinions fade move by move") {
  Record record = small_record();
  record.is_hasty = true;
  record.plies[1].value.reset();
  const std::string line = format_record(record);
  CHECK(line.starts_with(R"({"version":2,)"));
  CHECK(value_targets(parse_record(line))[1].ownership == value_targets(small_record())[1].ownership);
}

TEST_CASE("a value target lies between the later searches and the outcome") {
  const std::vector<ValueTarget> targets = value_targets(small_record());
  REQUIRE(targets.size() == 3);
  CHECK(targets[2].value.area_lead == 4);
  CHECK(targets[2].ownership == small_record().ownership);
  CHECK(targets[1].value.area_lead == doctest::Approx(4 - 6 * 0.7 / 1.32));
  CHECK(targets[1].ownership[0] == doctest::Approx(1 - 2 * 0.7 / 1.32));
  CHECK(targets[0].value.win_rate == targets[1].value.win_rate);
}

TEST_CASE("examples are for the mover, and lines that are no game are skipped with a warning") {
  const test::TemporaryFolder folder;
  const std::string line = format_record(small_record());
  Record illegal = small_record();
  illegal.plies[1].move = move_at("A1");
  const auto file = folder.write("games.jsonl", format_record(illegal) + line + "\r\n" + line.substr(0, 80));
  std::string bytes;
  std::vector<std::string> warnings;
  ExampleWriter writer(
      {}, [&](std::string_view piece) { bytes += piece; },
      [&](std::string_view warning) { warnings.emplace_back(warning); });
  writer.add_file(file);
  CHECK(writer.flush() == 2);
  REQUIRE(warnings.size() == 2);
  CHECK(warnings[0].starts_with("skipped line 1 of " + file.string() + ": white's A1 is on a stone"));
  CHECK(warnings[1].starts_with("skipped line 4"));

  struct Row {
    float held_out, has_policy, has_value, komi, area_lead, win_rate;
    std::array<float, 8> scalars;
    std::array<std::uint16_t, 32> policy;
    std::uint32_t reply;
    float weight;
    std::array<std::int8_t, 4> ownership;
    std::array<std::uint32_t, 4> planes;
  } row{};
  REQUIRE(bytes.size() == 20 + 2 * sizeof row);
  std::memcpy(&row, &bytes[20], sizeof row);
  CHECK(row.komi == -1.5);
  CHECK(row.area_lead == doctest::Approx(-value_targets(small_record())[1].value.area_lead));
  CHECK(row.win_rate == doctest::Approx(1 - value_targets(small_record())[1].value.win_rate));
  CHECK(std::vector(row.policy.begin(), row.policy.begin() + 6) ==
        std::vector<std::uint16_t>{3, 32768, 4, 16384, 0, 0});
  CHECK(row.ownership == std::array<std::int8_t, 4>{7, -127, -3, 0});
  CHECK(row.weight == 2.5);
  CHECK((row.planes[0] >> (plane::kOpponent + plane::kStones) & 1) == 1);
}

TEST_CASE("records are mixed in up to their share, each once and with no value") {
  const std::vector<SourceGame> sources(
      20, {.start = Board(3), .moves = {move_at("B2"), move_at("A1")}, .winner = Color::kBlack});
  int held_out = 0;
  int with_value = 0;
  int mixed = 0;
  bool is_mixed = false;
  const auto count = [&](std::string_view piece) {
    constexpr std::size_t kRowBytes = 128 + 12 + 36;
    for (; is_mixed && piece.size() >= kRowBytes; piece.remove_prefix(kRowBytes)) {
      std::array<float, 3> flags{};
      std::memcpy(flags.data(), piece.data(), sizeof flags);
      held_out += flags[0] != 0;
      mixed += flags[1] != 0;
      with_value += flags[2] != 0;
    }
    if (piece.size() == 8) is_mixed = piece[0] == 3;
  };
  ExampleWriter writer({}, count, {});
  RecordMixer mixer(sources, 0.25, 1);
  const auto examples_after = [&](int games) {
    for (int game = 0; game < games; ++game) writer.add(small_record);
    mixer.top_up(writer);
    return writer.flush();
  };
  CHECK(examples_after(0) == 0);
  CHECK(examples_after(6) == 12 + 4);
  CHECK(examples_after(0) == 12 + 4);
  CHECK(examples_after(94) == 200 + 40);
  CHECK(mixed == 40);
  CHECK(held_out == 2);
  CHECK(with_value == 0);
}

TEST_CASE("the improved policy follows the points that a search found, as far as its visits go") {
  const std::vector<MovePrior> priors{{move_at("A1"), 0.3F}, {move_at("B1"), 0.3F}, {move_at("C1"), 0.3F}};
  const auto odds_of_better = [&](std::uint64_t visits) {
    const SearchReport report{
        .candidates = {{move_at("A1"), visits, 0.3, 0.5, -1}, {move_at("B1"), visits, 0.3, 0.5, 1}}};
    const std::vector<MovePrior> policy = improve_policy(priors, report, 9, {});
    CHECK(policy[0].move == move_at("B1"));
    CHECK(policy[1].move == move_at("C1"));
    CHECK(policy[1].prior == 0.3F);
    return policy[0].prior / policy[2].prior;
  };
  CHECK(odds_of_better(1) == doctest::Approx(std::exp(0.4)));
  CHECK(odds_of_better(36) == doctest::Approx(std::exp(1.8)));
}

}  // namespace
}  // namespace hayago::selfplay
