// Which options have an effect on which search.
#include "engine/play/options.hpp"

#include <doctest/doctest.h>

#include "tests/engine/games.hpp"
#include "tests/support/network.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/simulated_device.hpp"

namespace hayago::test {
namespace {

using Flags = std::vector<std::pair<std::string_view, std::string_view>>;

const std::shared_ptr<const Weights> kInfluence = weights_with(network_of_influence());

EngineOptions options_with(const Flags& flags) {
  EngineOptions options;
  for (const auto& [name, value] : flags) find_option(name).set(options, value);
  return options;
}

std::string notices_for(const Flags& flags, BoardSize size = 9) {
  std::string notices;
  Evaluator evaluator([] { return Devices(); }, kInfluence, false,
                      [&](std::string_view line) { notices += line; });
  for (int search = 0; search < 2; ++search) choose_model(options_with(flags), evaluator, size);
  return notices;
}

TEST_CASE("an option without effect is named, once") {
  CHECK(notices_for({}).empty());
  CHECK(notices_for({{"policy", "light"}, {"exploration", "1"}}).empty());
  CHECK(notices_for({{"expand-visits", "3"}}, 6).empty());
  CHECK(notices_for({{"expand-visits", "3"}}) ==
        "--expand-visits has no effect on a search that has the network's values");
  CHECK(notices_for({{"value-weight", "0.5"}}, 6) ==
        "--value-weight has no effect on so small a board, unless with --prior net");
  CHECK(notices_for({{"value-weight", "1"}, {"policy", "light"}}) ==
        "--policy has no effect with --value-weight 1, which runs no playouts");
  CHECK(notices_for({{"rank", "5k"}, {"visits", "9"}}) == "--visits has no effect with --rank");
}

TEST_CASE("every tuning option that is not named as idle changes the search") {
  const Flags changes{{"leaf-playouts", "3"}, {"policy", "light"},    {"value-weight", "0.3"},
                      {"exploration", "9"},   {"first-play", "0"},    {"prior-temperature", "0.2"},
                      {"virtual-loss", "9"},  {"in-flight", "0"},     {"widening", "30"},
                      {"score-weight", "9"},  {"expand-visits", "1"}, {"rave-equivalence", "1"}};
  Game game(7, 0.5);
  play(game, "C3 C4 D4 D3 E3 D2 B4 E2");
  for (const std::string_view prior : {"net", "patterns"}) {
    const auto findings = [&](Flags flags) {
      flags.emplace_back("prior", prior);
      Searcher searcher(options_with(flags).search, kInfluence,
                        std::make_shared<SimulatedDevice>(SimulatedDevice::kLikeCard, kInfluence));
      std::vector<double> leads;
      const SearchReport report = searcher.run(request_for(game, 120));
      for (const Candidate& move : report.candidates) leads.push_back(move.score_lead);
      return std::pair(leads, searcher.search.progress().evaluations);
    };
    const auto usual = findings({});
    for (const auto& change : changes) {
      INFO(prior, " ", change.first);
      CHECK((findings({change}) == usual) == !notices_for({{"prior", prior}, change}).empty());
    }
  }
}

}  // namespace
}  // namespace hayago::test
