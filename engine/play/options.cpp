// The table of options. A new option is a member of EngineOptions or SearchSettings, and one row here.
#include "engine/play/options.hpp"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "engine/play/option_values.hpp"
#include "engine/play/rank_value.hpp"
#include "engine/play/rules_value.hpp"

namespace hayago {
namespace {

constexpr int kMaxThreads = 256;
constexpr int kMaxDefaultThreads = 16;  // More only contend for the tree.
constexpr std::size_t kMinMemoryMib = 16;
constexpr std::size_t kMaxMemoryMib = std::size_t{1} << 20;
constexpr std::size_t kMaxDefaultMemoryMib = 4096;
constexpr std::size_t kDefaultMemoryDivisor = 4;  // Leaves room for a client and a second engine.
constexpr std::uint64_t kMaxPlayouts = 1'000'000'000'000;
constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();
constexpr double kSecondsPerDay = 86'400;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define FIELD(member) [](auto& options) -> auto& { return options.member; }

std::vector<Option> make_table() {
  using namespace option_values;
  constexpr auto kAtStart = Option::Change::kAtStart;
  return {
      {"backend", "where playouts run; auto falls back to the CPU",
       choice(FIELD(evaluator.backend), {"auto", "cuda", "cpu"}), kAtStart},
      {"device", "which CUDA cards to use", numbers_or("all", FIELD(evaluator.devices), "N,...", 0, 255),
       kAtStart},
      {"threads", "search threads", number(FIELD(search.threads), "N", 1, kMaxThreads)},
      {"memory", "cap on the memory, in MiB; the search tree gets most of it",
       number(FIELD(search.memory_mib), "MIB", kMinMemoryMib, kMaxMemoryMib)},
      {"rank", "play like an amateur of this rank, from 20k to 5d", rank_value()},
      {"playouts", "playouts a move, which sets the strength",
       number_or("unlimited", FIELD(move.playouts), "N", std::uint64_t{1}, kMaxPlayouts)},
      {"visits", "leaves a move, each of which the network sees once",
       number_or("unlimited", FIELD(move.visits), "N", std::uint64_t{1}, kMaxPlayouts)},
      {"seconds",
       "time a move; auto follows the client's clock up to 60, or is 2 with no clock and no playout limit",
       number_or("auto", FIELD(move.seconds), "S", 0.001, kSecondsPerDay)},
      {"leaf-playouts", "playouts from each leaf of the tree",
       number_or("auto", FIELD(search.leaf_playouts), "K", 1, kMaxLeafPlayouts)},
      {"seed", "seed of the random streams",
       number_or("random", FIELD(seed), "N", std::uint64_t{0}, kMaxSeed)},
      {"policy", "how playouts pick their moves", choice(FIELD(search.playout_kind), {"light", "heavy"})},
      {"prior", "what orders the moves in the tree; auto is net from 9x9 up",
       with_old_spelling("policy", "patterns", choice(FIELD(search.prior), {"auto", "patterns", "net"}))},
      {"weights", "use these weights in place of the embedded ones", text(FIELD(evaluator.weights), "FILE"),
       kAtStart},
      {"network", "use this network in place of the embedded one", text(FIELD(evaluator.network), "FILE"),
       kAtStart},
      {"rules", "chinese, japanese, aga, tromp-taylor, new-zealand, ing or a KataGo rule string",
       rules_value()},
      {"handicap-compensation", "points that White receives for n handicap stones",
       choice(FIELD(game.handicap_compensation), {"rules", "none", "n", "n-1"})},
      {"dynamic-komi", "keep fighting for points when far ahead or behind", on_off(FIELD(move.dynamic_komi))},
      {"resign-threshold", "resign below this win rate; 0 never resigns",
       number(FIELD(move.resign_threshold), "RATE", 0, 0.5)},
      {"lag-margin", "seconds a move kept back for the way to the client's clock",
       number(FIELD(move.lag_margin), "S", 0, 60)},
      {"ponder", "think on the opponent's time", on_off(FIELD(move.ponder))},
      {"live-graphics", "what GoGui draws during a search",
       choice(FIELD(client.live_graphics), {"off", "best-moves", "variation", "ownership"})},
      {"log", "append the GTP traffic and the engine's messages to this file",
       text(FIELD(client.log), "FILE"), kAtStart},
      {"gtp-name", "answer GTP's name with this", text(FIELD(client.gtp_name), "TEXT"), kAtStart},
      {"gtp-version", "answer GTP's version with this", text(FIELD(client.gtp_version), "TEXT"), kAtStart},

      // Search tuning comes last, so that the help and the dialog open with what players need.
      {"value-weight", "the network's share in a value: 0 is playouts alone, 1 the network alone",
       number_or("auto", FIELD(search.tuning.value_weight), "X", 0.0, 1.0)},
      {"value-exploration", "with the network's values, weight of the prior against results",
       number(FIELD(search.tuning.value_exploration), "X", 0, 100)},
      {"value-temperature", "with them, above 1 flattens the prior",
       number(FIELD(search.tuning.value_temperature), "X", 0.1, 100)},
      {"value-first-play", "with them, how far below its node an untried move is taken to be",
       number(FIELD(search.tuning.value_first_play), "X", 0, 10)},
      {"value-caution", "with them, how far few visits count against a move when the best is chosen",
       number(FIELD(search.tuning.value_caution), "X", 0, 100)},
      {"value-in-flight", "with them, share of the tree's leaves that may be pending",
       number(FIELD(search.tuning.value_in_flight), "X", 0, 10)},
      {"value-score-weight", "with them, win rate that a lead of one board's width is worth",
       number(FIELD(search.tuning.value_score_weight), "X", 0, 10)},
      {"exploration", "weight of the patterns' prior against results",
       number(FIELD(search.tuning.exploration), "X", 0, 100)},
      {"prior-temperature", "above 1 flattens the patterns' prior",
       number(FIELD(search.tuning.prior_temperature), "X", 0.1, 100)},
      {"rave-equivalence", "the most visits that a move's AMAF record is worth",
       number(FIELD(search.tuning.rave_equivalence), "X", 0.1, 100'000)},
      {"leaf-exponent", "K playouts from one leaf count as K to this power visits",
       number(FIELD(search.tuning.leaf_exponent), "X", 0, 1)},
      {"virtual-loss", "1 counts a pending visit as lost, 0 as no news",
       number(FIELD(search.tuning.virtual_loss), "X", 0, 10)},
      {"expand-visits", "visits that a leaf gets before it becomes a node",
       number(FIELD(search.tuning.expand_visits), "X", 0.1, 10'000)},
      {"widening", "moves searched for each square root of a node's visits",
       number(FIELD(search.tuning.widening), "X", 0, 1000)},
      {"in-flight", "share of the tree's leaves that may be pending",
       number(FIELD(search.tuning.in_flight), "X", 0, 10)},
      {"score-weight", "win rate that a lead of one board's width is worth",
       number(FIELD(search.tuning.score_weight), "X", 0, 1)},
      {"network-visits", "visits that earn a node the network's prior",
       number_or("auto", FIELD(search.tuning.network_visits), "X", 1.0, 1e6)},
      {"network-trust", "the network's share in that prior; the patterns have the rest",
       number(FIELD(search.tuning.network_trust), "X", 0, 1)},
      {"network-exploration", "weight of that prior against results",
       number(FIELD(search.tuning.network_exploration), "X", 0, 100)},
      {"network-temperature", "below 1 sharpens the network's prior",
       number(FIELD(search.tuning.network_temperature), "X", 0.1, 100)},
  };
}

#undef FIELD

}  // namespace

EngineOptions EngineOptions::for_machine(int cores, std::size_t memory_mib) {
  EngineOptions options;
  options.search.threads = std::clamp(cores, 1, kMaxDefaultThreads);
  options.search.memory_mib =
      std::clamp(memory_mib / kDefaultMemoryDivisor, kMinMemoryMib, kMaxDefaultMemoryMib);
  return options;
}

SearchSettings EngineOptions::search_settings() const {
  SearchSettings settings = search;
  if (seed) {
    settings.seed = *seed;
  } else {
    std::random_device entropy;
    settings.seed = std::uniform_int_distribution<std::uint64_t>()(entropy);
  }
  return settings;
}

void Option::set(EngineOptions& options, std::string_view text) const {
  if (!value.parse(options, text)) {
    throw OptionError(fmt::format("{} must be {}, not '{}'", name, value.accepted, text));
  }
}

std::span<const Option> option_table() {
  static const std::vector<Option> table = make_table();
  return table;
}

const Option& find_option(std::string_view name) {
  const auto table = option_table();
  const auto found = std::ranges::find(table, name, &Option::name);
  if (found == table.end()) throw OptionError(fmt::format("unknown option '{}'", name));
  return *found;
}

}  // namespace hayago
