// What the commands work on: the game, the player and the client's connection.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/go/sgf/sgf.hpp"
#include "engine/play/player.hpp"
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

}  // namespace hayago::gtp
