// What an outside network is shown, what is made of its answers, and how it is played with.
#include <doctest/doctest.h>

#include "engine/model/outside/encoder.hpp"
#include "tests/engine/table.hpp"
#include "tests/support/outside_network.hpp"
#include "tests/support/searches.hpp"

namespace hayago::test {
namespace {

using doctest::Approx;
using enum outside::Plane;
using enum outside::Number;

// The position after `path`, as a search of the game would ask about it.
struct Asked {
  explicit Asked(Game game, const std::string& path = "", Symmetry symmetry = {})
      : request(make_request(game, game.to_move())) {
    const std::size_t before = game.moves().size();
    play(game, path);
    question = {prepare_start(game.position()),
                game.recent_moves(game.to_move()),
                request.terms(),
                0,
                symmetry,
                request.past.get()};
    for (const PlayedMove& played : game.moves().subspan(before))
      question.path.path[question.path.length++] = played.move;
    static const outside::Encoder encoder(/*area_assumes_suicide=*/false);
    moves = encoder.encode(question, input);
  }

  // As the network sees it, whose first row is at the top.
  std::string plane(int number) const {
    const BoardSize size = request.position.size;
    std::vector<Point> points = Board(size).points();
    std::erase_if(points, [&](Point point) {
      return (input.planes[Point{size.height - 1 - point.row, point.column}.index(size)] >> number & 1) == 0;
    });
    return vertices(points);
  }
  float number(int which) const { return input.numbers[which]; }

  SearchRequest request;
  Question question;
  outside::Input input;
  PointSet moves;
};

Game played(Game game, const std::string& moves, std::string_view rules = "chinese") {
  game.set_rules(parse_rules(rules).value());
  play(game, moves);
  return game;
}

// White's E5 can be chased to the upper right once Black has F4. B2 breaks the other ladder.
constexpr std::string_view kBeforeLadder = R"(
  . . . . . . . . .
  . . . . . . . . .
  . . . . . . . . .
  . . . . X . . . .
  . . . X O . . . .
  . . . . . . . . .
  . . . . . . . . .
  . O . . . . . . .
  . . . . . . . . .)";

// White can send two stones with A1, and would get this position back with B1.
constexpr std::string_view kSendingTwo = R"(
  . . . . .
  X X O O .
  . O . O .)";

TEST_CASE("an outside network sees stones, liberties and the last five moves from the mover's side") {
  const Asked asked(played(Game(BoardSize(5, 4)), "E4 A1 B1 pass C3 E3"), "C1");
  CHECK(asked.plane(kOwnStones) == "A1 E3");
  CHECK(asked.plane(kOtherStones) == "B1 C1 C3 E4");
  CHECK(asked.plane(kLiberties) == "A1 E4");
  CHECK(asked.plane(kLiberties + 1) == "E3");
  CHECK(asked.plane(kLiberties + 2) == "B1 C1");
  for (int age = 0; const char* move : {"C1", "E3", "C3", "", "B1"}) {
    CHECK(asked.plane(kRecentMoves + age) == move);
    CHECK(asked.number(kRecentPasses + age) == (age == 3));
    ++age;
  }
  const Game game = played(Game(5), "B5");
  for (int code = 0; const char* seen : {"B5", "B1", "D5", "D1", "A4", "E4", "A2", "E2"})
    CHECK(Asked(game, "", {code++}).plane(kOtherStones) == seen);

  const Asked out_of_turn(played(Game(5), "A1 b B2 C3"));
  CHECK(out_of_turn.plane(kRecentMoves + 1) == "B2");
  CHECK(out_of_turn.plane(kRecentMoves + 2) == "");
}

TEST_CASE("an outside network sees the ladders of three boards, wherever the root is") {
  const Game start = game_from(kBeforeLadder);
  const Asked working(played(start, "F4 C8"));
  CHECK(working.plane(kCaught) == "E5");
  CHECK(working.plane(kLadderStarts) == "E4");
  CHECK(Asked(played(start, "F4")).plane(kLadderStarts) == "");
  CHECK(Asked(played(start, "F4 C8 E4")).plane(kCaught) == "E5");
  for (const auto& [game, path] :
       {std::pair{"", "F4 H8 C8"}, {"F4", "H8 C8"}, {"F4 H8", "C8"}, {"F4 H8 C8", ""}}) {
    const Asked broken(played(start, game), path);
    CHECK(broken.plane(kCaught) == "");
    CHECK(broken.plane(kCaught + 1) == "");
    CHECK(broken.plane(kCaught + 2) == "E5");
  }

  const Asked double_ko(game_from(R"(
    . . . . . . . . .
    X X X X X X X X X
    X X O O O O O X X
    X O . O O O . O X)"));
  CHECK(double_ko.plane(kCaught) == double_ko.plane(kOtherStones));
  CHECK(double_ko.plane(kLadderStarts) == "C1 G1");

  // White's A2 cannot run, but can take A3.
  const Asked capture(game_from(R"(
    . . . . .
    . . . . .
    . . . . .
    . O . . .
    X O . . .
    O X . . .
    . X . . .)"));
  CHECK(capture.plane(kCaught).find("A2") == std::string::npos);
}

TEST_CASE("an outside network is not shown the ladders of a board of another height") {
  // The stones hash alike, since only empty rows lie below them.
  CHECK(Asked(played(Game(BoardSize(7, 9)), "A9 B9")).plane(kCaught) == "A9");
  CHECK(Asked(played(Game(BoardSize(7, 8)), "A8 B8 D3")).plane(kCaught + 1) == "A8");
}

TEST_CASE("an outside network sees what the game's ko rule forbids") {
  const Game start = played(game_from(kSendingTwo), "w");
  for (const auto& [game, path] : {std::pair{"", "A1 C1"}, {"A1", "C1"}, {"A1 C1", ""}}) {
    const Asked positional(played(start, game), path);
    CHECK(positional.plane(kForbiddenByKo) == "B1");
    CHECK_FALSE(positional.moves.contains(point_at("B1")));
    CHECK(Asked(played(start, game, "aga"), path).plane(kForbiddenByKo) == "");
  }
  CHECK(Asked(played(game_from(kSendingTwo), "pass", "aga"), "A1 C1").plane(kForbiddenByKo) == "B1");
  CHECK(Asked(played(game_from(kSendingTwo), "pass", "japanese"), "A1 C1").plane(kForbiddenByKo) == "");
  CHECK(Asked(played(Game(4), "A2 A1 D4 B2 D3 C1", "japanese"), "B1").plane(kForbiddenByKo) == "A1");
}

TEST_CASE("an outside network sees the area, less the stones that could never live") {
  const Game corner = game_from(R"(
    O O X . X O .
    O . X X X O .
    X X X O O O .)");
  CHECK(Asked(corner).plane(kOwnArea) == "A1 A2 A3 B1 B2 B3 C1 C2 C3 D2 D3 E2 E3");
  CHECK(Asked(corner).plane(kOtherArea) == "D1 E1 F1 F2 F3 G1 G2 G3");
  // By suicide White could keep filling the corner.
  CHECK(Asked(played(corner, "", "nz")).plane(kOwnArea) == "A1 B1 C1 C2 C3 D2 D3 E2 E3");
  CHECK(Asked(played(corner, "", "japanese")).plane(kOwnArea) == "");
  CHECK(Asked(played(corner, "", "stone-scoring")).plane(kOtherArea) == "D1 E1 F1 F2 F3 G1 G2 G3");

  const Game with_dame = game_from(". X . O .\n X X . O O");
  CHECK(Asked(with_dame).plane(kOwnArea) == "A1 A2 B1 B2");
  CHECK(Asked(played(with_dame, "", "stone-scoring")).plane(kOwnArea) == "A1 B1 B2");
}

TEST_CASE("an outside network is told the rules and the komi") {
  const auto terms = [](std::string_view rules) {
    const Asked asked(played(Game(5), "", rules));
    return std::vector<float>(&asked.input.numbers[kSuperko], &asked.input.numbers[kTaxesGroups + 1]);
  };
  CHECK(terms("chinese") == std::vector<float>{1, 0.5, 0, 0, 0, 0});
  CHECK(terms("new-zealand") == std::vector<float>{1, -0.5, 1, 0, 0, 0});
  CHECK(terms("japanese") == std::vector<float>{0, 0, 0, 1, 1, 0});
  CHECK(terms("stone-scoring") == std::vector<float>{0, 0, 0, 0, 1, 1});

  const auto komi = [](const Asked& asked) { return Approx(20 * asked.number(kOwnKomi)); };
  CHECK(komi(Asked(Game(5, 7.5))) == -7.5);
  CHECK(komi(Asked(Game(5, 100), "C3")) == 45);
  CHECK(komi(Asked(played(Game(5, 6.5), "C3 pass", "japanese"), "B2")) == 8.5);
  Game handicap(9, 0.5);
  handicap.place_handicap(std::array{point_at("C3"), point_at("G7")});
  CHECK(komi(Asked(handicap)) == 2.5);

  const Game button = played(Game(5, 7), "C3", "aga-button");
  CHECK(Asked(button).number(kButton) == 1);
  for (const Asked& taken : {Asked(button, "pass"), Asked(played(button, "pass", "aga-button"))}) {
    CHECK(taken.number(kButton) == 0);
    CHECK(taken.number(kRecentPasses) == 1);
    CHECK(komi(taken) == -7.5);
  }

  for (const auto& [points, wave] : {std::pair{7.0, 0.0}, {7.5, 0.5}, {8.0, 0.0}, {8.5, -0.5}, {-0.5, 0.5}}) {
    CHECK(Asked(Game(5, points), "C3").number(kKomiParity) == Approx(wave));
    CHECK(Asked(Game(6, points), "C3").number(kKomiParity) == Approx(-wave));
  }
  CHECK(Asked(played(Game(5), "", "japanese")).number(kKomiParity) == 0);
}

TEST_CASE(
    "an outside network is told that a pass ends the game only where the board is counted as it stands") {
  const auto sees_end = [](const char* rules, const char* game, const char* path) {
    const Asked asked(played(Game(5, 0.5), game, rules), path);
    CHECK(asked.number(kPassEnds) == asked.number(kRecentPasses));
    return asked.number(kPassEnds) == 1;
  };
  CHECK_FALSE(sees_end("chinese", "C3 pass", ""));
  CHECK_FALSE(sees_end("chinese", "C3", "pass pass"));
  CHECK(sees_end("japanese", "C3 pass", ""));
  CHECK(sees_end("tromp-taylor", "C3", "pass"));
  CHECK_FALSE(sees_end("tromp-taylor", "C3 B2 D4 pass D2 B3", "pass"));  // White would lose.
  CHECK(Asked(played(Game(5), "C3 pass")).plane(kRecentMoves + 1) == "");

  const Asked resumed(played(Game(5), "C3 pass pass B2"));
  CHECK(resumed.number(kRecentPasses + 1) == 1);
  CHECK(resumed.number(kRecentPasses + 2) == 0);
}

TEST_CASE("the cache tells an outside network's questions apart by rules and superko") {
  const auto model = make_outside_model({});
  const auto key = [&](const Game& game) { return model->key_of_past(Asked(game).question); };
  const Game start = game_from(kSendingTwo);
  std::set<std::uint64_t> keys;
  for (const char* rules : {"chinese", "aga", "nz", "stone-scoring", "aga-button"})
    keys.insert(key(played(start, "", rules)));
  keys.insert(key(played(start, "w A1 C1")));
  CHECK(keys.size() == 6);
  CHECK(key(played(start, "E3 A3")) == key(start));
}

TEST_CASE("an outside network's outputs are read as KataGo means them") {
  using outside::Output;
  const auto weights = weights_with(OutsideShape{});
  const auto backend = make_cpu_backend(*weights);
  const auto model = make_outside_model(*weights->outside);
  for (const char* rules : {"chinese", "japanese"}) {
    Asked asked(played(Game({5, 3}, 6.5), "B2", rules), "C2 D2", {2});
    const auto raw = backend->make_outside_batch(1);
    raw->inputs()[0] = asked.input;
    raw->submit({5, 3}, 1);
    raw->wait();
    const Output& output = raw->output(0);
    const auto batch = model->make_batch(*backend, 1);
    batch->encode(0, asked.question);
    batch->submit({5, 3}, 1);
    batch->wait();
    Evaluation answer;
    batch->decode(0, asked.question, answer);

    const auto odds = [&](Output::Scalar which) { return std::exp(output.scalars[which]); };
    const double undecided = asked.request.counts_territory ? odds(Output::kNoResult) : 0;
    const double all = odds(Output::kWin) + odds(Output::kLoss) + undecided;
    CHECK(answer.no_result == Approx(undecided / all));
    CHECK(answer.value.win_rate == Approx((odds(Output::kWin) + undecided / 2) / all));
    CHECK(
        answer.value.area_lead + asked.request.komi ==
        Approx((1 - answer.no_result) * weights->outside->multipliers.lead * output.scalars[Output::kLead]));
    // A1 is at the bottom, and this symmetry puts it on the right.
    CHECK(answer.ownership[0] == Approx(std::tanh(output.ownership[14])));
    CHECK(answer.logits[0] == Approx(output.logits[1][14]));
    CHECK(answer.logits.back() == Approx(output.logits[1][15]));
    CHECK(answer.moves.size() == 12);

    asked.question.path.length = 0;
    asked.question.extra_komi = 3;
    const double lead = answer.value.area_lead;
    batch->decode(0, asked.question, answer);
    CHECK(answer.logits[0] == Approx(0.8 * output.logits[0][14] + 0.2 * output.logits[1][14]));
    CHECK(answer.value.area_lead == Approx(lead - 3));
  }
}

TEST_CASE("an outside network searches every size and legal move, with playouts beside it") {
  const auto weights = weights_with(OutsideShape{});
  const Game game = game_from(R"(
    . X . X O .
    X X X X O .
    . . O O O .)");
  for (const int resident_playouts : {0, SimulatedDevice::kLikeLargeCard}) {
    Searcher searcher({}, weights, std::make_shared<SimulatedDevice>(resident_playouts, weights));
    CHECK(searcher.priors(request_for(game, 0))[point_at("A3").index(game.size())] > 0);
    const SearchReport report = searcher.run(request_for(game, 60));
    CHECK(total_visits(report) == 60);
    CHECK(searcher.search.progress().playouts >= 30);
    REQUIRE(report.model_lead);
    CHECK(report.score_lead != *report.model_lead);
  }
}

TEST_CASE("an outside network's batches fill a card, unless it is slow") {
  const auto model = make_outside_model({});
  BackendLimits card{.resident_positions = 256, .is_cpu = false, .positions_per_second = 100'000};
  CHECK(model->batching(card, 19).size == 256);
  CHECK(model->batching(card, 13).size == 546);
  card.positions_per_second = 110;
  CHECK(model->batching(card, 19).pending <= 11);  // A tenth of a second.
  CHECK(model->batching({}, 9).size == 1);
}

TEST_CASE("a short clock does not shrink an outside network's flights") {
  const auto model = make_outside_model({});
  const BackendLimits card{.resident_positions = 66, .is_cpu = false, .positions_per_second = 10'000};
  SearchRequest request = make_request(Game(19), kBlack);
  const auto pending = [&] { return SearchPlan(request, {}, *model, {card}).next_load(5000, 0).visits; };
  const int without_clock = pending();
  request.planned_seconds = 0.1;
  CHECK(without_clock > card.resident_positions);
  CHECK(pending() == without_clock);
}

TEST_CASE("the built-in network plays for a rank, and on a clock that is too short for an outside one") {
  const auto weights = weights_with(OutsideShape{});
  const Game game = played(Game(7), "D4 C3");
  EngineOptions options{.seed = 1, .move = {.rank = Rank::kyu(5)}};
  auto own = std::make_shared<Weights>(*embedded_weights());
  own->network = embedded_network();
  CHECK(Table(options, 0, weights).player.genmove(game, kBlack).report.win_rate ==
        Table(options, 0, own).player.genmove(game, kBlack).report.win_rate);

  options.move.rank.reset();
  Table table(options, 0, weights);
  table.device->network_seconds = 2;
  for (const double period : {30.0, 1.0}) {
    table.player.set_time_control(TimeControl::byo_yomi(0, period, 1));
    CHECK(table.player.genmove(game, kBlack).seconds < period);
    CHECK(table.notices.size() == (period == 1 ? 1 : 0));
  }
}

}  // namespace
}  // namespace hayago::test
