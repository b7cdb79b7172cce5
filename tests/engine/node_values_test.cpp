// What a search makes of a node's sums: the next visit, the best move and the win rate shown.
#include <doctest/doctest.h>

#include "engine/search/selector.hpp"
#include "engine/search/summary.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"

namespace hayago::test {
namespace {

SearchPlan plan_with(const SearchTuning& tuning) {
  static const auto model = make_network_model(network_of_influence());
  return {request_for(game_from(kFinished), kNoLimit), {.tuning = tuning}, *model, {}};
}

// One move of a node, with four playouts for each visit. Its lead follows its win rate.
struct MoveRecord {
  const char* vertex;
  double visits;
  double by_network;
  double by_playouts;
};

void fill(Node& node, std::initializer_list<MoveRecord> moves) {
  for (const auto& [vertex, visits, by_network, by_playouts] : moves) {
    const Edge edge{&node, node.used++};
    node.move[edge.slot] = Move(point_at(vertex));
    edge.prior() = 0.1F;
    edge.add({Sums{1, by_network, 20 * by_network} * visits,
              Sums{1, by_playouts, 20 * by_playouts} * (4 * visits)});
    node.total += edge.tally();
    ++node.move_count;
  }
}

TEST_CASE("a move with fewer visits is the best only if they leave no doubt of its better value") {
  const SearchPlan plan = plan_with({.value_weight = 0.75});
  const auto best_with = [&](double visits, double win_rate) {
    Node root;
    fill(root, {{"C3", 100, 0.5, 0.5}, {"D4", visits, win_rate, win_rate}, {"E5", 60, 0.4, 0.4}});
    return format_move(summarize(root, {}, plan).candidates.front().move);
  };
  CHECK(best_with(25, 0.56) == "D4");
  CHECK(best_with(25, 0.53) == "C3");
  CHECK(best_with(90, 0.52) == "D4");
  CHECK(best_with(10, 0.9) == "C3");
}

TEST_CASE("a deeper search shows the same value as a surer win") {
  const auto shown = [](double visits, double win_rate) {
    Node root;
    fill(root, {{"C3", visits, win_rate, win_rate}});
    const SearchPlan plan = plan_with({});
    const SearchReport report = summarize(root, {}, plan);
    return report.calibrated(report.win_rate);
  };
  // Odds of 3, to the power of 1.88.
  CHECK(shown(180, 0.75) == doctest::Approx(0.88749));
  CHECK(shown(180, 0.25) == doctest::Approx(0.11251));
  CHECK(shown(1e6, 0.5) == 0.5);
  CHECK(shown(1e6, 1) == 1);
  CHECK(shown(1e6, 0.6) == shown(1e9, 0.6));
}

TEST_CASE("playouts overrule the network only once there are many of them") {
  const SearchPlan plan = plan_with({.value_weight = 0.75, .exploration = 0});
  const auto next_after = [&](double visits) {
    Node node;
    fill(node, {{"C3", visits, 0.55, 0.25}, {"D4", visits, 0.5, 0.75}});
    std::vector<Share> shares;
    Selector(plan).share_out(node, 1, shares);
    return format_move(shares.front().edge.move());
  };
  CHECK(next_after(1) == "C3");
  CHECK(next_after(100) == "D4");
}

TEST_CASE("by default the playouts move the lead by a twentieth of the board's width at most") {
  const auto shift_with = [](double by_playouts) {
    Node root;
    fill(root, {{"C3", 1000, 0.5, by_playouts}});
    const SearchReport report = summarize(root, {}, plan_with({}));
    return report.score_lead - report.model_lead.value_or(0);
  };
  CHECK(shift_with(0.52) > 0);
  CHECK(shift_with(0.52) < 0.1);
  CHECK(shift_with(1) == doctest::Approx(0.45));
  CHECK(shift_with(0) == doctest::Approx(-0.45));
}

TEST_CASE("by default the playouts decide between moves that the network cannot tell apart") {
  const SearchPlan plan = plan_with({});
  Node root;
  fill(root, {{"C3", 1000, 0.5, 0.3}, {"D4", 990, 0.5, 0.6}});
  const SearchReport report = summarize(root, {}, plan);
  CHECK(format_move(report.candidates.front().move) == "D4");
  CHECK(report.candidates[0].win_rate > report.candidates[1].win_rate);
  std::vector<Share> shares;
  Selector(plan).share_out(root, 20, shares);
  REQUIRE(shares.size() == 1);
  CHECK(format_move(shares.front().edge.move()) == "D4");
}

}  // namespace
}  // namespace hayago::test
