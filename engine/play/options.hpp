// The engine's options, and the one table that flags, config files and parameter dialogs all read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/go/rules.hpp"
#include "engine/play/rank.hpp"
#include "engine/search/evaluator.hpp"

namespace hayago {

// What White receives for N handicap stones.
enum class HandicapCompensation : std::uint8_t { kByRules, kNone, kN, kNMinusOne };
enum class LiveGraphics : std::uint8_t { kOff, kBestMoves, kVariation, kOwnership };

// The time for a move when neither the client nor the options set a limit.
inline constexpr double kDefaultSecondsPerMove = 2;

// Read afresh for each move.
struct MoveOptions {
  std::optional<std::uint64_t> visits;
  std::optional<std::uint64_t> playouts;
  std::optional<double> seconds;
  double resign_threshold = 0.1;  // A win rate; 0 never resigns.
  double lag_margin = 0.1;        // Seconds that a move may spend between the engine and the clock.
  bool dynamic_komi = true;
  bool ponder = false;
  std::optional<Rank> rank;  // Sets the effort of a move, in place of the first three.

  bool counts_effort() const { return playouts || visits || rank; }

  friend bool operator==(const MoveOptions&, const MoveOptions&) = default;
};

// The terms of a new game.
struct GameOptions {
  Rules rules;
  HandicapCompensation handicap_compensation = HandicapCompensation::kByRules;
  // What a GTP session starts with. They are not in the table, since other subcommands have their own.
  BoardSize board_size = 19;
  std::optional<double> komi;  // Empty for kDefaultKomi.

  friend bool operator==(const GameOptions&, const GameOptions&) = default;
};

// For the connection to a GTP client.
struct ClientOptions {
  LiveGraphics live_graphics = LiveGraphics::kBestMoves;
  std::string log;          // A file; empty for none.
  std::string gtp_name;     // Empty for the real one.
  std::string gtp_version;  // Likewise.
  std::string encoding;     // Of the game records that name none.

  friend bool operator==(const ClientOptions&, const ClientOptions&) = default;
};

// In groups by how long they last. A change of the first opens the devices again, and one of the next two
// drops the tree.
struct EngineOptions {
  EvaluatorOptions evaluator;
  SearchSettings search;  // Its seed is not used: see `search_settings`.
  std::optional<std::uint64_t> seed;
  ClientOptions client;
  GameOptions game;
  MoveOptions move;

  // The defaults, with threads and memory that suit a machine.
  static EngineOptions for_machine(int cores, std::size_t memory_mib);

  // Draws a new seed on each call unless `seed` is set.
  SearchSettings search_settings() const;

  friend bool operator==(const EngineOptions&, const EngineOptions&) = default;
};

// An unknown option or a bad value. The message is one line that names the option and what it accepts.
class OptionError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// How one option is read from text and written back. Whatever `print` returns, `parse` accepts.
struct OptionValue {
  enum class Kind : std::uint8_t { kSwitch, kChoice, kNumber, kText };

  Kind kind = Kind::kText;
  std::string placeholder;  // Stands for the value in help texts: "N", "FILE", "light|heavy".
  std::string accepted;     // Completes "must be ...".
  std::vector<std::string_view> choices;
  std::function<bool(EngineOptions&, std::string_view)> parse;  // Changes nothing if it returns false.
  std::function<std::string(const EngineOptions&)> print;
};

struct Option {
  enum class Change : std::uint8_t { kAtStart, kAnyTime };
  // The searches that it has an effect on.
  enum class Scope : std::uint8_t { kAll, kUnranked, kWithPlayouts, kWithNetwork, kWithValue, kWithoutValue };

  std::string_view name;
  std::string_view help;
  OptionValue value;
  Scope scope = Scope::kAll;
  Change change = Change::kAnyTime;

  // Throws OptionError.
  void set(EngineOptions& options, std::string_view text) const;
};

std::span<const Option> option_table();

// Throws OptionError.
const Option& find_option(std::string_view name);

// Says why the option has no effect on the search that the others choose for such a board, if it has none.
std::optional<std::string> why_idle(const Option& option, const EngineOptions& options,
                                    const Evaluator& evaluator, BoardSize board_size);

// The model that the options choose. Says once of each option that is set in vain that it has no effect.
const Model& choose_model(const EngineOptions& options, Evaluator& evaluator, BoardSize board_size);

}  // namespace hayago
