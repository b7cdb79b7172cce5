#include "tools/bench/signature.hpp"

#include <boost/crc.hpp>

#include "engine/play/player.hpp"

namespace hayago::bench {
namespace {

struct Trial {
  int size;
  const char* prior;
  const char* rules;
  const char* playouts;
  const char* value_weight = "0";
};

constexpr int kMoves = 3;  // The later ones reuse the tree.

void add_trial(const Trial& trial, boost::crc_32_type& crc) {
  EngineOptions options;
  for (const auto& [name, value] : {std::pair{"backend", "cpu"},
                                    {"seed", "0"},
                                    {"prior", trial.prior},
                                    {"rules", trial.rules},
                                    {"playouts", trial.playouts},
                                    {"value-weight", trial.value_weight}})
    find_option(name).set(options, value);
  Player player(options, std::make_shared<SteadyClock>(), Notify());
  Game game(trial.size, kDefaultKomi, rules_for(options));
  for (int move = 0; move < kMoves; ++move) {
    const Decision decision = player.genmove(game, game.to_move());
    for (const Candidate& candidate : decision.report.candidates) {
      crc.process_bytes(&candidate.playouts, sizeof candidate.playouts);
      crc.process_bytes(candidate.variation.data(), std::span(candidate.variation).size_bytes());
    }
    game.play(game.to_move(), decision.move);
  }
}

}  // namespace

std::uint32_t signature() {
  boost::crc_32_type crc;
  for (const Trial& trial :
       {Trial{7, "patterns", "chinese", "1500"}, Trial{13, "patterns", "japanese", "200"},
        Trial{7, "net", "chinese", "400"}, Trial{7, "net", "chinese", "320", "0.75"}})
    add_trial(trial, crc);
  return crc.checksum();
}

}  // namespace hayago::bench
