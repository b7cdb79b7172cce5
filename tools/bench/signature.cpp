#include <boost/crc.hpp>

#include "engine/play/player.hpp"
#include "tools/bench/measure.hpp"

namespace hayago::bench {
namespace {

struct Trial {
  BoardSize size;
  const char* rules;
  const char* visits;
};

constexpr int kMoves = 3;  // The later ones reuse the tree.

void add_trial(const Trial& trial, boost::crc_32_type& crc) {
  EngineOptions options;
  for (const auto& [name, value] : {std::pair{"backend", "cpu"},
                                    {"seed", "0"},

                                    {"rules", trial.rules},
                                    {"visits", trial.visits}})
    find_option(name).set(options, value);
  Player player(options, std::make_shared<SteadyClock>(), Notify());
  Game game(trial.size, kDefaultKomi, rules_for(options));
  for (int move = 0; move < kMoves; ++move) {
    const Decision decision = player.genmove(game, game.to_move());
    crc.process_bytes(&decision.playouts, sizeof decision.playouts);
    for (const Candidate& candidate : decision.report.candidates) {
      crc.process_bytes(&candidate.visits, sizeof candidate.visits);
      crc.process_bytes(candidate.variation.data(), std::span(candidate.variation).size_bytes());
    }
    game.play(game.to_move(), decision.move);
  }
}

}  // namespace

std::uint32_t signature() {
  boost::crc_32_type crc;
  // The default search: with the network, and on a board that is too small for it.
  for (const Trial& trial :
       {Trial{9, "chinese", "24"}, Trial{9, "japanese", "12"}, Trial{7, "chinese", "1500"}})
    add_trial(trial, crc);
  return crc.checksum();
}

}  // namespace hayago::bench
