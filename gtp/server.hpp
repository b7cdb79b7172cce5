// The engine's side of a GTP connection: the commands, what they work on, and the loop that answers them.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/go/sgf/sgf.hpp"
#include "engine/play/options.hpp"
#include "engine/play/player.hpp"
#include "engine/search/evaluator.hpp"
#include "gtp/arguments.hpp"
#include "gtp/streams.hpp"

namespace hayago::gtp {

class Session {
 public:
  Session(const EngineOptions& options, Input& client_input, Output& client_output,
          const std::optional<LoadedBackend>& backend);

  Input& input;
  Output& output;
  Player player;
  Game game;
  std::optional<SgfGame> loaded_record;     // As `loadsgf` read it, for `printsgf`.
  std::string last_move_explanation;        // Of the last generated move.
  std::optional<Position> ponder_position;  // What that move left, unless it was a resignation.
  std::optional<double> chosen_komi;        // By the user, and so for a record that gives none.
  double wide_root_noise = 0;               // Of the analyze commands.
  bool client_is_gogui = false;
  bool quitting = false;

  void start_game(Game new_game);
  // The game follows a change of rules.
  void set_options(const EngineOptions& options);

  // Chooses a move and, unless the mode is kRegression, plays it. Returns a vertex, "pass" or "resign".
  // Reports go to `control`, and a last one when the search ends; if it has no callback, to GoGui. If its
  // `should_stop` holds, the answer is "cancelled".
  std::string generate_move(Color color, MoveMode mode, SearchControl control = {});

  // For a search that ends by itself: GoGui may cut it short and watches it.
  SearchControl watched_search(Color color);
  // For a search that lasts until the client's next line.
  bool is_client_waiting();
  // Waits for the backend unless the client's next line comes first, and returns whether it is up. Throws
  // BackendError.
  bool await_backend();

  // A streamed reply is opened by its command, which then sends lines as it likes. Its result is the last
  // line.
  void begin_reply(const std::string& id);
  void open_stream();
  void finish_reply(std::string_view text);
  bool is_streaming() const { return streaming_; }
  // For a streamed reply it is too late for a `?`, so that one just ends.
  void refuse(std::string_view cause);

 private:
  std::string reply_id_;
  bool streaming_ = false;
};

// The GTP commands, by family. A new command is a function and a row in its family's table.
inline constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

struct Command {
  using Query = std::string (*)(Session&, Arguments&);  // Returns the reply's text.
  using Action = void (*)(Session&, Arguments&);        // Its reply is empty.

  std::string_view name;
  std::size_t max_arguments;
  // Throws Failure. It reads all its arguments before it changes anything.
  std::variant<Query, Action> run;
};

using Commands = std::vector<Command>;

Commands identity_commands();
Commands board_commands();
Commands play_commands();
Commands analysis_commands();
Commands gogui_commands();

// All of them: protocol_version, and the rest by name.
const Commands& all_commands();

// Null if there is none.
const Command* find_command(std::string_view name);

// Answers commands until `quit`, the end of the input or a closed output. Throws if the engine cannot play:
// a bad weights file, or a backend that does not start and has no fallback. A later failure is reported to
// `output` and costs only its command, so the game can still be saved. A backend is opened unless one is
// given.
void serve(const EngineOptions& options, Input& input, Output& output,
           const std::optional<LoadedBackend>& backend = std::nullopt);

}  // namespace hayago::gtp
