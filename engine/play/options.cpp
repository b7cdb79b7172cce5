// The table of options. A new option is a member of EngineOptions or SearchSettings, and one row here.
#include "engine/play/options.hpp"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "engine/base/encoding.hpp"
#include "engine/play/option_values.hpp"

namespace hayago {
namespace {

constexpr int kMaxThreads = 256;
constexpr int kMaxDefaultThreads = 16;  // More only contend for the tree.
constexpr std::size_t kMinMemoryMib = 16;
constexpr std::size_t kMaxMemoryMib = std::size_t{1} << 20;
constexpr std::size_t kMaxDefaultMemoryMib = 4096;
constexpr std::size_t kDefaultMemoryDivisor = 4;  // Leaves room for a client and a second engine.
constexpr std::uint64_t kMaxCount = 1'000'000'000'000;
constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();
constexpr double kSecondsPerDay = 86'400;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define FIELD(member) [](auto& options) -> auto& { return options.member; }

OptionValue encoding_value() {
  OptionValue value = option_values::text(FIELD(client.encoding), "NAME");
  value.accepted = "a character set that 'iconv -l' lists";
  value.parse = [set = value.parse](EngineOptions& options, std::string_view name) {
    return (name.empty() || to_utf8("", name)) && set(options, name);
  };
  return value;
}

std::vector<Option> make_table() {
  using namespace option_values;
  using enum Option::Scope;
  constexpr auto kAtStart = Option::Change::kAtStart;
  return {
      {"backend", "where the playouts and the network run; auto falls back to the CPU",
       choice(FIELD(evaluator.backend), {"auto", "cuda", "cpu"}), kAll, kAtStart},
      {"device", "which CUDA cards to use", numbers_or("all", FIELD(evaluator.devices), "N,...", 0, 255),
       kAll, kAtStart},
      {"threads", "search threads", number(FIELD(search.threads), "N", 1, kMaxThreads)},
      {"memory", "cap on the memory, in MiB; the search tree gets most of it",
       number(FIELD(search.memory_mib), "MIB", kMinMemoryMib, kMaxMemoryMib)},
      {"rank", "play like an amateur of this rank, from 20k to 5d", rank_value()},
      {"visits", "visits a move: descents of the tree, each to a new leaf",
       number_or("unlimited", FIELD(move.visits), "N", std::uint64_t{1}, kMaxCount), kUnranked},
      {"playouts", "playouts a move; it makes no more visits than that either",
       number_or("unlimited", FIELD(move.playouts), "N", std::uint64_t{1}, kMaxCount), kUnranked},
      {"seconds",
       "time a move; auto follows the client's clock up to 60, or is 2 with no clock and no other limit",
       number_or("auto", FIELD(move.seconds), "S", 0.001, kSecondsPerDay), kUnranked},
      {"leaf-playouts", "playouts from each leaf of the tree; auto spends them where they count",
       number_or("auto", FIELD(search.leaf_playouts), "K", 1, kMaxLeafPlayouts), kWithPlayouts},
      {"seed", "seed of the random streams",
       number_or("random", FIELD(seed), "N", std::uint64_t{0}, kMaxSeed)},
      {"policy", "how playouts pick their moves", choice(FIELD(search.playout_kind), {"light", "heavy"}),
       kWithPlayouts},
      {"prior", "the network beside the playouts, or patterns and playouts alone; auto is net from 9x9 up",
       choice(FIELD(search.prior), {"auto", "patterns", "net"}), kUnranked},
      {"weights", "use these weights in place of the embedded ones", text(FIELD(evaluator.weights), "FILE"),
       kAll, kAtStart},
      {"network", "use this network in place of the embedded one", text(FIELD(evaluator.network), "FILE"),
       kWithNetwork, kAtStart},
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
       text(FIELD(client.log), "FILE"), kAll, kAtStart},
      {"encoding", "of game records that name none, such as Shift_JIS, GBK or EUC-KR", encoding_value(), kAll,
       kAtStart},
      {"gtp-name", "answer GTP's name with this", text(FIELD(client.gtp_name), "TEXT"), kAll, kAtStart},
      {"gtp-version", "answer GTP's version with this", text(FIELD(client.gtp_version), "TEXT"), kAll,
       kAtStart},

      // Search tuning comes last, so that the help and the dialog open with what players need.
      {"value-weight", "a fixed share for the network in a value: 0 is playouts alone, and 1 runs none",
       number_or("auto", FIELD(search.tuning.value_weight), "X", 0.0, 1.0), kWithValue},
      {"exploration", "weight of the prior against results",
       number_or("auto", FIELD(search.tuning.exploration), "X", 0.0, 100.0), kUnranked},
      {"prior-temperature", "above 1 flattens the prior",
       number_or("auto", FIELD(search.tuning.prior_temperature), "X", 0.1, 100.0), kUnranked},
      {"first-play", "how far below its node an untried move is taken to be",
       number_or("auto", FIELD(search.tuning.first_play), "X", 0.0, 10.0), kUnranked},
      {"virtual-loss", "1 counts a pending visit as lost, 0 as no news",
       number_or("auto", FIELD(search.tuning.virtual_loss), "X", 0.0, 10.0), kUnranked},
      {"in-flight", "share of the tree's visits that may be pending",
       number_or("auto", FIELD(search.tuning.in_flight), "X", 0.0, 10.0), kUnranked},
      {"caution", "how far few visits count against a move when the best is chosen",
       number_or("auto", FIELD(search.tuning.caution), "X", 0.0, 100.0), kUnranked},
      {"widening", "moves searched for each square root of a node's visits",
       number(FIELD(search.tuning.widening), "X", 0, 1000), kUnranked},
      {"score-weight", "win rate that a lead of one board's width is worth",
       number(FIELD(search.tuning.score_weight), "X", 0, 10), kUnranked},
      {"rave-equivalence", "with playouts alone, the most visits that a move's AMAF record is worth",
       number(FIELD(search.tuning.rave_equivalence), "X", 0.1, 100'000), kWithoutValue},
      {"expand-visits", "with playouts alone, visits that a leaf gets before it becomes a node",
       number_or("auto", FIELD(search.tuning.expand_visits), "X", 0.1, 10'000.0), kWithoutValue},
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

std::optional<std::string> why_idle(const Option& option, const EngineOptions& options,
                                    const Evaluator& evaluator, BoardSize board_size) {
  using enum Option::Scope;
  const auto idle = [&](std::string_view reason) {
    return fmt::format("--{} has no effect {}", option.name, reason);
  };
  if (option.scope == kAll) return std::nullopt;
  if (options.move.rank)
    return option.scope == kWithNetwork ? std::nullopt : std::optional(idle("with --rank"));
  const Model& model = evaluator.model_for(options.search.prior, board_size);
  const bool has_value = model.traits().has_value;
  const bool has_network = &model != &evaluator.model_for(PriorSource::kPatterns, board_size);
  if (!has_network && (option.scope == kWithNetwork || option.scope == kWithValue))
    return idle(options.search.prior == PriorSource::kAuto ? "below 9x9, unless with --prior net"
                                                           : "with --prior patterns");
  if (option.scope == kWithValue && !has_value) return idle("with a network that has no value head");
  if (option.scope == kWithoutValue && has_value) return idle("on a search that has the network's values");
  if (option.scope == kWithPlayouts && has_value && options.search.tuning.value_weight == 1)
    return idle("with --value-weight 1, which runs no playouts");
  return std::nullopt;
}

const Model& choose_model(const EngineOptions& options, Evaluator& evaluator, BoardSize board_size) {
  const EngineOptions defaults;
  for (const Option& option : option_table()) {
    const std::optional<std::string> reason = why_idle(option, options, evaluator, board_size);
    if (reason && option.value.print(options) != option.value.print(defaults)) evaluator.notify_once(*reason);
  }
  return evaluator.model_for(options.search.prior, board_size);
}

}  // namespace hayago
