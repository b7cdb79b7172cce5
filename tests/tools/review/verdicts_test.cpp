// What a review makes of given searches.
#include <doctest/doctest.h>

#include "engine/go/notation.hpp"
#include "tools/review/review.hpp"
#include "tools/review/reviewer.hpp"

namespace hayago::review {
namespace {

Move at(std::string_view vertex) { return parse_move(vertex, 5).value(); }

// Searches that found these leads for Black, and always wanted A1 and then B1.
Review with_leads(const SgfGame& record, const std::vector<double>& leads) {
  std::vector<Assessment> positions;
  for (const double lead : leads) {
    positions.push_back({.win_rate = 0.25,
                         .lead = lead,
                         .choices = {{{at("A1"), at("B1")}, 9, 0.5, lead}},
                         .ownership = std::vector<double>(25)});
  }
  return {record, positions};
}

TEST_CASE("an assessment is Black's, weighs moves by their visits and starts at the top left") {
  SearchReport report{
      .candidates = {{at("C3"), 30, 0, 0.8, 4, {at("C3")}}, {at("B2"), 10, 0, 0.4, -4, {at("B2")}}},
      .ownership = std::vector<float>(25)};
  report.ownership[at("A5").point().index(5)] = 0.5;
  const Assessment assessment = assess(report, Color::kWhite, at("B2"), 5);
  CHECK(assessment.lead == -2);
  CHECK(assessment.win_rate == 0.3);
  CHECK(assessment.played_lead == 4);
  CHECK(assessment.best().lead == -2);
  CHECK(assessment.tried.back() == std::pair(at("B2"), 8.0));
  CHECK(assessment.ownership.front() == -0.5);
}

TEST_CASE("a move loses what its player's lead falls by, unless it is the engine's own") {
  const SgfGame record = read_sgf("(;SZ[5];B[cc];W[bb];B[dd];W[db];B[bd];W[ca];B[ae])");
  const Review review = with_leads(record, {0, -2, 6, 7, 11, 10, 10, -20});
  std::string losses;
  for (const Verdict& move : review.moves)
    losses += std::to_string(static_cast<int>(move.points_lost)) +
              kGradeNames[static_cast<int>(move.grade)].data() + ' ';
  CHECK(losses == "2inaccuracy 8blunder 0good 4mistake 1good 0good 0best ");
  CHECK(review.totals(Color::kWhite).points_lost == 12);
  CHECK(review.totals(Color::kWhite, Phase::kOpening).points_lost == 8);
  CHECK(review.totals(Color::kWhite, Phase::kMiddleGame).moves == 2);
  REQUIRE(review.worst_moves(Color::kWhite).size() == 1);  // Both of its mistakes missed A1.
  CHECK(review.worst_moves(Color::kWhite).front().number == 2);

  std::vector<Assessment> positions = review.positions;
  CHECK(review.totals(Color::kWhite).repeats == 1);
  CHECK(review.moves[3].fight == 1);
  positions[3].choices.front().line = {at("E5")};
  CHECK(Review(record, positions).worst_moves(Color::kWhite).size() == 2);
}

TEST_CASE("a move that throws a close game away is a blunder, however few points it loses") {
  const SgfGame record = read_sgf("(;SZ[5];B[cc])");
  std::vector<Assessment> positions = with_leads(record, {1, -0.5}).positions;
  positions[0].win_rate = 1;
  positions[1].win_rate = 0.29;
  CHECK(Review(record, positions).moves[0].grade == Grade::kBlunder);
}

TEST_CASE("a reason names the stones whose owner changes, and there is none without such a sign") {
  // Black's B3 and D3, and White's C5. The figures are Black's share of each, before and after the move.
  const SgfGame record = read_sgf("(;SZ[5]AB[bc][dc]AW[ca];B[ee];W[aa])");
  const auto reason = [&](std::array<double, 3> before, std::array<double, 3> after,
                          const char* answer = "A5") {
    std::vector<Assessment> positions = with_leads(record, {9, 0, 0}).positions;
    for (const auto& [stone, index] : {std::pair{0, 11}, {1, 13}, {2, 2}}) {
      positions[0].ownership[index] = before[stone];
      positions[1].ownership[index] = after[stone];
    }
    positions[1].choices.front().line = {at(answer)};
    return explain(Review(record, positions).moves[0], positions[1]);
  };
  CHECK(reason({1, 1, -1}, {-1, 1, -1}).starts_with("Black's stone at B3 dies. After A1, it would"));
  CHECK(reason({1, 1, -1}, {-1, -1, -1}).starts_with("Black's 2 stones around B3 die."));
  CHECK(reason({1, 1, 1}, {1, 1, -1}).starts_with("White's stone at C5 lives."));
  CHECK(reason({1, 1, -1}, {1, 0, -1}, "C3") == "White cuts off Black's stone at D3 at C3.");
  CHECK(reason({1, 1, -1}, {1, 0, -1}).starts_with("This leaves Black's stone at D3 weak"));
  CHECK(reason({1, 1, -1}, {1, 1, -1}).empty());
  CHECK(reason({-1, 1, -1}, {-1, 1, -1}).empty());

  const SgfGame wide = read_sgf("(;SZ[9];B[ia])");
  const std::vector<Assessment> open = {
      {.lead = 5, .choices = {{{at("B2")}}}, .ownership = std::vector<double>(81)},
      {.choices = {{{at("C2")}}}, .ownership = std::vector<double>(81)}};
  CHECK(Review(wide, open).moves[0].reason == Reason::kSmall);
}

TEST_CASE("deep searches go to the largest jumps, also to a rise, and never to a quiet move") {
  const SgfGame record = read_sgf("(;SZ[5];B[cc];W[bb];B[dd];W[db];B[bd];W[ca])");
  const Review review = with_leads(record, {0, -3, -3, -3, -20, -20, -19});
  std::vector<bool> deep(7);
  CHECK(pick_doubtful(review, deep, 2) == std::vector<std::size_t>{3, 4});
  deep[4] = true;
  CHECK(pick_doubtful(review, deep, 7) == std::vector<std::size_t>{3, 0, 1});
}

TEST_CASE("a review of the first format opens whole") {
  const std::string stored = read_file(HAYAGO_TEST_SOURCES "/format-1.review.json", 1);
  const SgfGame record = read_sgf(read_sgf_file(HAYAGO_TEST_SOURCES "/game.sgf"));
  const Review review(record, parse_review(stored, 9));
  CHECK(review.positions.size() == 7);
  CHECK(review.moves.front().stones.size() == 3);
}

TEST_CASE("the record keeps what it held, and gains the better line at a mistake") {
  const SgfGame record =
      read_sgf("(;SZ[5]XY[kept];B[cc]TE[1](;W[bb]C[Mine];C[Aside];B[dd])(;W[dd]C[Other]))");
  const SgfGame annotated = read_sgf(annotated_sgf(with_leads(record, {0, -5, 4, 4})));
  const SgfTree& tree = annotated.tree;
  CHECK(annotated.game.board() == record.game.board());
  CHECK(tree.text(SgfTree::kRoot, "XY") == "kept");
  CHECK(tree.text(annotated.nodes[1], "BM").empty());
  CHECK(tree.text(annotated.nodes[2], "BM") == "2");
  CHECK(tree.text(annotated.nodes[2], "C") ==
        "Mine\n\nBlack's win rate: 25.0%\nLead: B+4\nPoints lost: 9.0 (blunder)\nBetter: A1");
  const auto replies = tree.children(annotated.nodes[1]);
  REQUIRE(replies.size() == 4);
  CHECK(tree.text(replies[1], "C") == "Other");
  CHECK(tree.text(replies[3], "W") == "ae");
  CHECK(tree.text(tree.children(replies[3]).front(), "B") == "be");
  CHECK(tree.text(tree.children(annotated.nodes[2]).back(), "C") == "How B4 is punished.");
  CHECK(comments_by_turn(record)[2] == "Mine\n\nAside");
}

TEST_CASE("each move is judged on the board that it was played on, and one in the root gets a node") {
  const SgfGame late = read_sgf("(;SZ[5];B[cc];W[bb];AE[cc]AB[dd]C[Suppose];W[db];AW[aa]C[Last])");
  const Review review = with_leads(late, {0, -5, -5, 20, 23});
  REQUIRE(review.moves.size() == 3);
  CHECK(review.moves[0].points_lost == 5);
  CHECK(review.moves[1].points_lost == 0);
  CHECK(review.moves[2].points_lost == 3);
  CHECK(comments_by_turn(late) == std::vector<std::string>{"", "", "", "Suppose\n\nLast"});
  CHECK(format_review(review).find(
            R"("setup":{"B":["D2"],"W":["B4"]},"before":{"win_rate":0.25,"lead":20.0)") != std::string::npos);
  CHECK(format_review({late, parse_review(format_review(review), 5)}) == format_review(review));
  const SgfGame annotated = read_sgf(annotated_sgf(review));
  CHECK(annotated.tree.text(annotated.tree.main_line().at(4), "V") == "23.0");

  const SgfGame crowded = read_sgf("(;SZ[5]B[cc];W[bb]C[Mine])");
  const SgfGame mended = read_sgf(annotated_sgf(with_leads(crowded, {0, -5, 0})));
  CHECK(mended.game.moves().size() == 2);
  CHECK(comments_by_turn(mended)[2].starts_with("Mine\n\n"));
}

TEST_CASE("progress is read back, except for lines that are cut short or of another review") {
  const SgfGame record = read_sgf("(;SZ[5];B[cc];W[bb])");
  Assessment saved = with_leads(record, {1.5, 0, 0}).positions.front();
  saved.played_lead = -0.5;
  const std::string lines = format_progress("other", 0, saved) + format_progress("key", 1, saved) +
                            format_progress("key", 3, saved) + format_progress("key", 2, saved).substr(0, 60);
  const auto positions = parse_progress(lines, "key", 3, 5);
  REQUIRE(positions.size() == 3);
  CHECK_FALSE(positions[0]);
  CHECK_FALSE(positions[2]);
  CHECK(format_progress("key", 1, positions[1].value()) == format_progress("key", 1, saved));
}

TEST_CASE("the default effort follows the backend and the board") {
  CHECK(default_visits({}, {.has_value = true}, 19) == 128);
  CHECK(default_visits({}, {.has_value = true}, 9) == 570);
  CHECK(default_visits({.resident_positions = 396, .is_cpu = false}, {.has_value = true}, 19) == 3168);
  const ModelTraits large{.has_value = true, .is_outside = true, .cost = 50};
  CHECK(default_visits({}, large, 19) == 4);
  CHECK(default_visits({}, large, 9) == 11);
  CHECK(default_visits({.resident_positions = 396, .is_cpu = false}, large, 19) == 80);
}

}  // namespace
}  // namespace hayago::review
