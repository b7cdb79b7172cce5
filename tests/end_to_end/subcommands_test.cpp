// `hayago bench` and `hayago train`, run as a user runs them.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "engine/model/model.hpp"
#include "kernels/playout/heavy/layout.hpp"
#include "tests/end_to_end/engine_process.hpp"

namespace hayago::test {
namespace {

std::string output_of(const std::string& arguments) {
  EngineProcess process(arguments);
  std::string output = process.read_to_end();
  REQUIRE_MESSAGE(process.wait() == 0, process.errors());
  return output;
}

void check_refusal(const std::string& arguments, int status, std::string_view cause) {
  EngineProcess process(arguments);
  CHECK(process.read_to_end().empty());
  CHECK(process.wait() == status);
  CHECK_MESSAGE(process.errors().find(cause) != std::string::npos, process.errors());
}

nlohmann::json bench(const std::string& flags) {
  return nlohmann::json::parse(
      output_of("bench --backend cpu --json --size 5 --policy heavy --playouts 1001 " + flags));
}

TEST_CASE("the bench's checksum depends on the seed, not on threads or leaves") {
  const nlohmann::json row = bench("--seed 1 --threads 1");
  CHECK(row.at("mode") == "playouts");
  CHECK(row.at("backend") == "cpu");
  CHECK(row.at("size") == 5);
  CHECK(row.at("policy") == "heavy");
  CHECK(row.at("playouts") == 1001);
  CHECK(row.at("playouts_per_second").get<double>() * row.at("seconds").get<double>() ==
        doctest::Approx(1001));
  CHECK(row.at("mean_moves").get<double>() > 20);
  CHECK(row.at("checksum") == bench("--seed 1 --threads 3 --leaf-playouts 7").at("checksum"));
  CHECK(row.at("checksum") != bench("--seed 2").at("checksum"));
  CHECK(bench("--komi 25.5").at("black_win_rate") == 0);
  CHECK(bench("--opening-moves 15").at("mean_moves").get<double>() < row.at("mean_moves").get<double>() - 5);
}

TEST_CASE("the bench counts a search's visits") {
  const nlohmann::json row = bench("--search --leaf-playouts 7");
  CHECK(row.at("mode") == "search");
  CHECK(row.at("visits_per_second").get<double>() * 7 ==
        doctest::Approx(row.at("playouts_per_second").get<double>()));
}

TEST_CASE("the bench adds up many searches") {
  const nlohmann::json row = bench("--search --searches 3");
  CHECK(row.at("playouts") == 3 * 1001);
  CHECK(row.contains("bytes_per_search"));
  check_refusal("bench --searches 3", 2, "--search");
}

TEST_CASE("by default the bench shows playouts, the network and the whole search, each under its name") {
  const std::string text = output_of("bench --size 9 --threads 1 --seconds 0.001");
  std::size_t place = 0;
  for (const char* next :
       {"Playouts on", "playouts/s", "9x9  light", "9x9  heavy", "Network on", "positions/s", "9x9",
        "Whole search on", "visits/s", "positions/s", "playouts/s", "9x9  heavy", "1 thread", "To play"}) {
    place = text.find(next, place);
    REQUIRE_MESSAGE(place != std::string::npos, next, " is missing from\n", text);
  }
  CHECK(text.find("makes 0 visits") == std::string::npos);
  CHECK(output_of("bench --backend cpu --size 9 --policy light --seconds 0.001").find("Network") ==
        std::string::npos);
}

TEST_CASE("the bench ends with flags that work") {
  const std::string table = output_of("bench --size 5 --policy light --threads 1 --playouts 50");
  const std::string advice = "To play: hayago ";
  REQUIRE(table.find(advice) != std::string::npos);
  CHECK(EngineProcess(table.substr(table.find(advice) + advice.size())).ask("name") == "= Hayago");
}

// A change that is meant to alter the search, the playouts or the network gives the new number here.
TEST_CASE("the search has its signature") { CHECK(output_of("bench --signature") == "633615754\n"); }

TEST_CASE("the bench counts the network's positions, alone and in a search") {
  const std::string network = "--network '" HAYAGO_TINY_NETWORK "' ";
  CHECK(bench("--search --prior net " + network).at("positions_per_second") > 0);
  CHECK_FALSE(bench("--search " + network).contains("positions_per_second"));
  CHECK(nlohmann::json::parse(output_of("bench --backend cpu --json --size 9 --search --playouts 9"))
            .contains("positions_per_second"));
  const auto row = nlohmann::json::parse(
      output_of("bench --backend cpu --json --size 5 --threads 2 --seconds 0.001 --inference"));
  CHECK(row.at("mode") == "inference");
  CHECK(row.at("positions") >= 2);
  check_refusal("bench --inference --search", 2, "--search");
  check_refusal("bench --weights absent", 1, "cannot use the weights in absent");
  check_refusal("bench --network absent", 1, "cannot use the network in absent");
}

TEST_CASE("the bench's table has a row for each size and policy") {
  const std::string table = output_of("bench --backend cpu --size 2,7 --playouts 20");
  for (const char* row : {"2x2  light", "2x2  heavy", "7x7  light", "7x7  heavy"}) {
    CHECK_MESSAGE(table.find(row) != std::string::npos, table);
  }
  check_refusal("bench --size 9,26", 2, "size");
  check_refusal("bench --size 9,", 2, "size");
  check_refusal("bench --backend cpu --json --size 9 --opening-moves 200", 2, "where the game ends");
  check_refusal("bench --search --no-amaf", 2, "AMAF");
  check_refusal("bench --policy medium", 2, "light or heavy");
}

TEST_CASE("training learns from games, and its weights can be played with and balanced") {
  // In these games every move is a diagonal step from the last.
  const TemporaryFolder folder;
  const std::string games = (folder.path() / "games.sgf").string();
  const std::string weights = (folder.path() / "new.weights").string();
  std::ofstream file(games);
  for (int game = 0; game < 40; ++game) file << "(;SZ[7];B[aa];W[bb];B[cc];W[dd];B[ee];W[ff];B[gg])\n";
  file.close();

  const std::string report = output_of(fmt::format("train --positions 20000 --out {} {}", weights, games));
  CHECK_MESSAGE(report.find("(14 positions)") != std::string::npos, report);
  const auto fitted = load_weights(weights);
  CHECK(fitted->playout[playout_layout::kBoost + step_motive(1, 1)] >
        fitted->playout[playout_layout::kBoost + step_motive(0, 1)] + 1);

  EngineProcess engine(
      "--backend cpu --threads 1 --prior patterns --playouts 1 --resign-threshold 0 --weights " + weights);
  engine.ask("boardsize 7");
  for (const char* move : {"b A7", "w B6", "b C5"}) engine.ask(std::string("play ") + move);
  CHECK(engine.ask("genmove w") == "= D4");

  const std::string match = (folder.path() / "match").string();
  const std::string balanced = (folder.path() / "balanced.weights").string();
  output_of("match --backend cpu --size 5 --playouts 50 --games 2 --out " + match);
  output_of(fmt::format("train --balance --backend cpu --positions 20 --weights {} --out {} {}", weights,
                        balanced, match));
  CHECK(load_weights(balanced)->prior == fitted->prior);
  CHECK(load_weights(balanced)->playout != fitted->playout);
}

TEST_CASE("every subcommand takes a rectangle") {
  const TemporaryFolder folder;
  const std::string here = " " + folder.path().string() + "/";
  const std::string cpu = " --backend cpu --threads 1 --seed 1";
  const auto check_has = [&](const std::string& file, std::string_view text) {
    CHECK_MESSAGE(file_contents(folder.path() / file).find(text) != std::string::npos, file, " lacks ", text);
  };
  CHECK(EngineProcess("--size 7x4" + cpu).ask("play b G4") == "=");
  CHECK(bench("--size 7x4").at("size") == "7x4");
  CHECK(bench("--size 7x4 --search --prior net --playouts 8").at("size") == "7x4");

  output_of("match --size 4x7 --playouts 20 --games 1 --external 'b=" HAYAGO_EXECUTABLE " --playouts 20" +
            cpu + "' --player a --out" + here + "match" + cpu);
  output_of("match --merge" + here + "match --out" + here + "merged");
  check_has("merged/report.html", "4x7");
  output_of("selfplay --size 4x3 --games 1 --visits 2 --out" + here + "games.jsonl" + cpu);
  output_of("selfplay --examples --out" + here + "examples" + here + "games.jsonl");

  folder.write("game.sgf", "(;SZ[7:4]KM[0.5];B[cb];W[eb];B[gd])");
  output_of("review --json --visits 8" + here + "game.sgf" + cpu);
  check_has("game.review.json", R"("size":"7x4")");
  check_has("game.review.json", R"("move":"G1")");
  output_of("train --positions 10 --out" + here + "weights" + here + "game.sgf");
  output_of("train --examples --out" + here + "more" + here + "game.sgf");

  // Three in a row in the far corner: the middle one decides.
  folder.write("problem.sgf", "(;SZ[13:6]AB[jf][je][ke][le][me]AW[if][ie][id][jd][kd][ld][md]MA[je])");
  CHECK(output_of("solve" + here + "problem.sgf").find("Key move M1") != std::string::npos);
}

TEST_CASE("training names what is wrong with its input") {
  const TemporaryFolder folder;
  // Nothing is learnt from a pass, from a suicide or from what follows it.
  const std::string games =
      folder.write("games.sgf", "(;SZ[9];B[])(;SZ[9]RU[NZ]AW[ca][ab][bb]AB[aa];B[ba];W[aa];B[ee])").string();
  check_refusal("train " + games, 2, "--out");
  check_refusal("train --out w --examples --balance " + games, 2, "together");
  check_refusal("train --out w absent.sgf", 1, "absent.sgf");
  check_refusal("train --out w " + games, 1, "no moves");
  check_refusal("train --out absent/w " + games, 1, "cannot write");
  check_refusal("train --out w --balance --backend cpu absent", 1, "absent");
  check_refusal("--weights " + games, 1, "not a Hayago weights file");
}

}  // namespace
}  // namespace hayago::test
