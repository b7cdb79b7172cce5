// The table of options. A new option is a member of EngineOptions or SearchSettings, and one row here.
#include "engine/play/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <type_traits>
#include <utility>

#include "engine/base/encoding.hpp"
#include "engine/base/system.hpp"
#include "engine/base/words.hpp"

namespace hayago {
namespace {

// The kinds of value. A `Field` is a generic lambda that picks a member out of an EngineOptions, const or
// not.
template <typename Field>
using TypeOf = std::remove_cvref_t<std::invoke_result_t<Field, EngineOptions&>>;

// Completes a description. `read` gives a value for the field, or none if the text is bad.
template <typename Field>
OptionValue bound(Field field, OptionValue value, auto read, auto write) {
  value.parse = [=](EngineOptions& options, std::string_view text) {
    const auto parsed = read(text);
    if (parsed) field(options) = *parsed;
    return parsed.has_value();
  };
  value.print = [=](const EngineOptions& options) { return std::string(write(field(options))); };
  return value;
}

// Adds a word for the field's empty value (none in an optional or a list, else 0).
template <typename Field>
OptionValue bound_or(std::string_view word, Field field, OptionValue value, auto read, auto write) {
  using Type = TypeOf<Field>;
  value.accepted += fmt::format(", or {}", word);
  const auto read_either = [=](std::string_view text) -> std::optional<Type> {
    if (same_word(text, word)) return std::make_optional<Type>();
    const auto parsed = read(text);
    return parsed ? std::make_optional<Type>(*parsed) : std::nullopt;
  };
  const auto write_either = [=](const Type& held) {
    return held == Type{} ? std::string(word) : write(held);
  };
  return bound(field, std::move(value), read_either, write_either);
}

template <typename Field>
OptionValue number(Field field, const char* placeholder, TypeOf<Field> min, TypeOf<Field> max) {
  const auto read = [=](std::string_view text) { return parse_in_range(text, min, max); };
  return bound(field, {OptionValue::Kind::kNumber, placeholder, describe_range(min, max)}, read,
               [](auto held) { return fmt::to_string(held); });
}

template <typename T>
OptionValue number_or(std::string_view word, auto field, const char* placeholder, T min, T max) {
  const auto read = [=](std::string_view text) { return parse_in_range(text, min, max); };
  const auto write = [](std::optional<T> held) { return fmt::to_string(held.value_or(T{})); };
  return bound_or(word, field, {OptionValue::Kind::kNumber, placeholder, describe_range(min, max)}, read,
                  write);
}

OptionValue numbers_or(std::string_view word, auto field, const char* placeholder, int min, int max) {
  const auto read = [=](std::string_view text) -> std::optional<std::vector<int>> {
    std::vector<int> values;
    for (const std::string& part : split(text, ',')) {
      const std::optional<int> value = parse_in_range(part, min, max);
      if (!value) return std::nullopt;
      values.push_back(*value);
    }
    return values;
  };
  const auto write = [](const std::vector<int>& held) { return fmt::to_string(fmt::join(held, ",")); };
  const std::string accepted = describe_range(min, max) + ", several with commas between";
  return bound_or(word, field, {OptionValue::Kind::kNumber, placeholder, accepted}, read, write);
}

// The words name the enumerators in their order.
template <typename Field>
OptionValue choice(Field field, const std::vector<std::string_view>& words) {
  const auto read = [=](std::string_view text) {
    const auto found = std::ranges::find_if(words, [&](auto word) { return same_word(word, text); });
    return found == words.end() ? std::nullopt
                                : std::optional(static_cast<TypeOf<Field>>(found - words.begin()));
  };
  const std::string placeholder = fmt::to_string(fmt::join(words, "|"));
  const std::string accepted = fmt::format("one of {}", fmt::join(words, ", "));
  return bound(field, {OptionValue::Kind::kChoice, placeholder, accepted, words}, read,
               [=](auto held) { return words[static_cast<int>(held)]; });
}

OptionValue on_off(auto field) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"false", "true", "no", "yes", "off", "on", "0", "1"});
  const auto read = [](std::string_view text) {
    const auto* const found = std::ranges::find_if(kWords, [&](auto word) { return same_word(word, text); });
    return found == kWords.end() ? std::nullopt : std::optional((found - kWords.begin()) % 2 == 1);
  };
  return bound(field, {OptionValue::Kind::kSwitch, "", "true or false"}, read,
               [](bool is_on) { return is_on ? "true" : "false"; });
}

OptionValue text_value(auto field, const char* placeholder) {
  const auto read = [](std::string_view line) {
    return line.find_first_of("\r\n") == std::string_view::npos ? std::optional(line) : std::nullopt;
  };
  return bound(field, {OptionValue::Kind::kText, placeholder, "one line of text"}, read, std::identity());
}

// `built_in` is a word for the executable's own file.
OptionValue file_value(auto field, std::string_view built_in = "") {
  OptionValue value = text_value(field, "FILE");
  value.parse = [=, set = value.parse](EngineOptions& options, std::string_view name) {
    return set(options, name == built_in ? "" : with_home(name));
  };
  return value;
}

std::string format_rank(Rank rank) {
  return rank.level > 0 ? fmt::format("{}d", rank.level) : fmt::format("{}k", 1 - rank.level);
}

std::optional<Rank> parse_rank(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  std::string_view unit = text.substr(digits.size());
  if (unit.starts_with(' ') || unit.starts_with('-')) unit.remove_prefix(1);
  const bool is_dan = same_word(unit, "d") || same_word(unit, "dan");
  const bool is_kyu = same_word(unit, "k") || same_word(unit, "kyu");
  const auto number = parse_in_range(digits, 1, is_dan ? kStrongestRank.level : 1 - kWeakestRank.level);
  if (!number || !(is_dan || is_kyu)) return std::nullopt;
  return is_dan ? Rank::dan(*number) : Rank::kyu(*number);
}

// A choice, which also takes "5 kyu" and "2dan".
OptionValue rank_value(auto field) {
  static constexpr std::string_view kFullStrength = "full";
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{std::string(kFullStrength)};
    for (Rank rank = kStrongestRank; rank.level >= kWeakestRank.level; --rank.level)
      all.push_back(format_rank(rank));
    return all;
  }();
  const std::string accepted = fmt::format("{} to 1k, 1d to {}", names.back(), format_rank(kStrongestRank));
  return bound_or(kFullStrength, field,
                  {OptionValue::Kind::kChoice, "RANK", accepted, {names.begin(), names.end()}}, parse_rank,
                  [](std::optional<Rank> rank) { return format_rank(rank.value_or(Rank{})); });
}

// A choice, which also takes other spellings and KataGo's rule strings.
OptionValue rules_value(auto field) {
  std::vector<std::string_view> names;
  for (int set = 0; set < static_cast<int>(RuleSet::kCustom); ++set) {
    names.push_back(rule_set_name(static_cast<RuleSet>(set)));
  }
  const std::string accepted = fmt::format("one of {}, or a KataGo rule string", fmt::join(names, ", "));
  return bound(field, {OptionValue::Kind::kChoice, "NAME", accepted, names}, parse_rules, format_rules);
}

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
  OptionValue value = text_value(FIELD(client.encoding), "NAME");
  value.accepted = "a character set that 'iconv -l' lists";
  value.parse = [set = value.parse](EngineOptions& options, std::string_view name) {
    return (name.empty() || to_utf8("", name)) && set(options, name);
  };
  return value;
}

std::vector<Option> make_table() {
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
      {"rank", "play like an amateur of this rank, from 20k to 5d", rank_value(FIELD(move.rank))},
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
      {"prior",
       "the network beside the playouts, or patterns and playouts alone; auto is net, but for the built-in "
       "one below 7x7",
       choice(FIELD(search.prior), {"auto", "patterns", "net"}), kUnranked},
      {"weights", "use these weights in place of the embedded ones",
       file_value(FIELD(evaluator.weights), "built-in"), kAll, kAtStart},
      {"network", "a network of KataGo's or from self-play, or built-in; also spelt -model",
       file_value(FIELD(evaluator.network), "built-in"), kWithNetwork, kAtStart},
      {"rules", "chinese, japanese, aga, tromp-taylor, new-zealand, ing or a KataGo rule string",
       rules_value(FIELD(game.rules))},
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
      {"log", "append the GTP traffic and the engine's messages to this file", file_value(FIELD(client.log)),
       kAll, kAtStart},
      {"encoding", "of game records that name none, such as Shift_JIS, GBK or EUC-KR", encoding_value(), kAll,
       kAtStart},
      {"gtp-name", "answer GTP's name with this", text_value(FIELD(client.gtp_name), "TEXT"), kAll, kAtStart},
      {"gtp-version", "answer GTP's version with this", text_value(FIELD(client.gtp_version), "TEXT"), kAll,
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
      {"bias-share", "how far a new leaf is corrected by the errors found in positions like it",
       number_or("auto", FIELD(search.tuning.bias_share), "X", 0.0, 0.5), kWithValue},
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
    return idle(options.search.prior == PriorSource::kAuto ? "on so small a board, unless with --prior net"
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
