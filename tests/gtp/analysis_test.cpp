// Analysis requests, and what clients are told of a search.
#include "gtp/analysis.hpp"

#include <doctest/doctest.h>

#include "engine/go/notation.hpp"
#include "gtp/arguments.hpp"

namespace hayago::gtp {
namespace {

constexpr int kSize = 2;

Move at(std::string_view vertex) { return parse_move(vertex, kMaxBoardSize).value(); }

AnalysisRequest request_of(const std::string& text) {
  const Request request = parse_request("analyze " + text).value();
  Arguments arguments(request.arguments);
  return read_analysis_request(arguments, Game(kSize));
}

SearchReport sample_report() {
  return {.candidates = {{at("A1"), 10'000, 0.25, 0.5, 1.5, {at("A1"), at("B2"), Move::pass()}},
                         {at("B1"), 100, 0.125, 0, -2, {at("B1")}}},
          .win_rate = 0.5,
          .score_lead = 1.25,
          .score_stdev = 3,
          .ownership = {1, 0.5, 0, -1}};
}

TEST_CASE("the colour, the interval and every key are optional") {
  const AnalysisRequest bare = request_of("");
  CHECK(bare.color == Color::kBlack);
  CHECK_FALSE(bare.interval);
  CHECK_FALSE(bare.ownership);

  const AnalysisRequest full = request_of("W 50 minmoves 2 maxmoves 5 ownership true rootInfo true");
  CHECK(full.color == Color::kWhite);
  CHECK(full.interval == 0.5);
  CHECK(full.moves.min == 2);
  CHECK(full.moves.max == 5);
  CHECK((full.ownership && full.root_info));
  CHECK(request_of("interval 10").interval == 0.1);
}

TEST_CASE("avoid bans its moves, and allow bans all that no allow names") {
  CHECK(request_of("avoid w a1,pass,resign 3").bans ==
        std::vector<MoveBan>{{Color::kWhite, {at("A1"), Move::pass()}, 3}});
  CHECK(request_of("allow b A1 1 allow b B2 2").bans ==
        std::vector<MoveBan>{{Color::kBlack, {Move::pass(), at("B1"), at("A2")}, 2}});
}

TEST_CASE("malformed requests are refused") {
  for (const std::string text : {"-5", "b b", "interval", "interval x", "ownership maybe", "avoid b C3 1",
                                 "avoid b A1", "allow b A1 0", "avoid A1 1", "speed 3"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(request_of(text), Failure);
  }
}

TEST_CASE("each dialect has its own scale and fields") {
  const SearchReport report = sample_report();
  CHECK(format_info_line(report, {}, Dialect::kLeela, kSize) ==
        "info move A1 visits 10000 winrate 5000 prior 2500 lcb 4902 order 0 pv A1 B2 pass "
        "info move B1 visits 100 winrate 0 prior 1250 lcb 0 order 1 pv B1");
  CHECK(format_info_line(report, request_of("maxmoves 1"), Dialect::kSabaki, kSize) ==
        "info move A1 visits 10000 winrate 5000 scoreLead 1.50 prior 2500 lcb 4902 order 0 pv A1 B2 pass");
  CHECK(format_info_line(report, request_of("maxmoves 1 ownership true rootInfo true"), Dialect::kKata,
                         kSize) ==
        "info move A1 visits 10000 winrate 0.500000 scoreMean 1.50 scoreStdev 3.00 scoreLead 1.50 "
        "prior 0.250000 lcb 0.490202 order 0 pv A1 B2 pass "
        "rootInfo visits 10100 winrate 0.500000 scoreMean 1.25 scoreStdev 3.00 scoreLead 1.25 "
        "ownership 0.000 -1.000 1.000 0.500");
}

TEST_CASE("after hours, visits and their sum fit 32 bits, and keep their order and their shares") {
  SearchReport report = sample_report();
  report.candidates[0].visits = 3'000'000'000'000;
  report.candidates[1].visits = 1'000'000'000'000;
  report.candidates.push_back({.move = at("B2"), .visits = 1});
  const std::string line =
      format_info_line(report, request_of("minmoves 3 rootInfo true"), Dialect::kLeela, kSize);
  for (const char* part :
       {"A1 visits 1500000000 ", "B1 visits 500000000 ", "B2 visits 1 ", "rootInfo visits 2000000000 "}) {
    CHECK_MESSAGE(line.find(part) != std::string::npos, line);
  }
}

TEST_CASE("a lucky or barely visited move is left out, unless minmoves asks for it") {
  SearchReport report = sample_report();
  report.candidates[1].win_rate = 0.9;
  CHECK(reliable_candidates(report, {}).size() == 1);
  CHECK(reliable_candidates(report, {.min = 2}).size() == 2);
  report.candidates[1].visits = 5'000;
  CHECK(reliable_candidates(report, {}).size() == 2);
  report.candidates[1] = {.move = at("B1"), .visits = 1};
  CHECK(reliable_candidates(report, {}).size() == 1);
}

TEST_CASE("a lead above the best move's counts as far as it was searched, and a lower one in full") {
  SearchReport report = sample_report();
  CHECK(tempered_lead(report.candidates[1], report) == -2);
  report.candidates[1].score_lead = 21.5;
  CHECK(format_info_line(report, {}, Dialect::kSabaki, kSize).find("scoreLead 1.70 ") != std::string::npos);
  report.candidates[1].visits = report.candidates[0].visits;
  CHECK(tempered_lead(report.candidates[1], report) == 21.5);
}

TEST_CASE("GoGui gets Black positive, the top row first, and colours in variations") {
  const SearchReport report = sample_report();
  CHECK(format_number_board(black_ownership(report, Color::kBlack), kSize, 1) == "0.0 -1.0\n1.0 0.5\n");
  CHECK(format_number_board(black_ownership(report, Color::kWhite), kSize, 1) == "0.0 1.0\n-1.0 -0.5\n");
  CHECK(draw(LiveGraphics::kOwnership, report, Color::kWhite, kSize) ==
        "INFLUENCE A1 -1.00 B1 -0.50 A2 0.00 B2 1.00\nTEXT white: win rate 50.0%, lead +1.2");
  CHECK(draw(LiveGraphics::kVariation, report, Color::kWhite, kSize).starts_with("VAR W A1 B B2 W pass\n"));
  CHECK(draw(LiveGraphics::kBestMoves, report, Color::kBlack, kSize)
            .starts_with("COLOR #40c0ff A1\nLABEL A1 50\n"));
}

}  // namespace
}  // namespace hayago::gtp
