#include "gtp/server.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/system.hpp"
#include "engine/go/notation.hpp"
#include "gtp/analysis.hpp"

namespace hayago::gtp {
namespace {

constexpr int kBackendPollMilliseconds = 5;
constexpr double kLiveGraphicsSeconds = 0.25;

std::string explain(const Decision& decision) {
  std::string text = fmt::format("{}, {} visits and {} playouts in {:.2f} s", summarize(decision.report),
                                 decision.visits, decision.playouts, decision.seconds);
  if (decision.evaluations > 0) text += fmt::format(", {} evaluations", decision.evaluations);
  if (decision.extra_komi != 0) text += fmt::format(", dynamic komi {:+.1f}", decision.extra_komi);
  for (const Candidate& candidate : decision.report.candidates) {
    if (candidate.move == decision.move) text += ", variation " + format_moves(candidate.variation);
  }
  return text;
}

constexpr int kIdlePollMilliseconds = 200;  // How soon an idle engine notices a closed output.

std::string run(Session& session, const Request& request) {
  const Command* const command = find_command(request.name);
  if (command == nullptr) throw Failure("unknown command");
  if (request.arguments.size() > command->max_arguments) {
    throw_syntax_error("no more arguments", request.arguments[command->max_arguments]);
  }
  Arguments arguments(request.arguments);
  if (const auto* query = std::get_if<Command::Query>(&command->run)) return (*query)(session, arguments);
  std::get<Command::Action>(command->run)(session, arguments);
  return "";
}

void answer(Session& session, const Line& line) {
  const std::optional<Request> request = parse_request(line.text);
  const bool may_hide_request = line.too_long && line.text.find('#') == std::string::npos;
  if (!request && !may_hide_request) return;
  session.begin_reply(request ? request->id : "");
  try {
    if (!request || line.too_long) throw Failure(fmt::format("line longer than {} bytes", kMaxLineLength));
    session.finish_reply(run(session, *request));
  } catch (const BackendError& error) {
    session.refuse(error.what());
    session.player.backend_info();  // Throws again if the backend never started.
    session.output.report_failure(error.what());
  } catch (const std::exception& error) {
    const char* const cause = describe_failure(error);
    if (is_shortage(error)) {
      session.output.report_failure(cause);
    } else if (session.is_streaming()) {
      session.output.message(cause);
    }
    session.refuse(cause);
  }
}

void ponder(Session& session) {
  try {
    session.player.ponder(session.game, [&session] { return session.is_client_waiting(); });
  } catch (const std::exception& error) {
    session.ponder_position.reset();
    session.output.report_failure(describe_failure(error));
  }
}

// Uses the time until the client's next line.
void idle(Session& session) {
  if (session.is_client_waiting() || !session.await_backend()) return;
  if (session.player.options().move.ponder && session.ponder_position == session.game.position())
    ponder(session);
  while (!session.is_client_waiting()) session.input.is_waiting(kIdlePollMilliseconds);
}

}  // namespace

Session::Session(const EngineOptions& options, Input& client_input, Output& client_output,
                 const std::optional<LoadedBackend>& backend)
    : input(client_input),
      output(client_output),
      player(
          options, std::make_shared<SteadyClock>(), [this](std::string_view text) { output.message(text); },
          backend),
      game(options.game.board_size, options.game.komi.value_or(kDefaultKomi), rules_for(options)),
      chosen_komi(options.game.komi) {}

void Session::start_game(Game new_game) {
  player.new_game();
  game = std::move(new_game);
  loaded_record.reset();
  last_move_explanation.clear();
  ponder_position.reset();
}

void Session::set_options(const EngineOptions& options) {
  const bool rules_change = rules_for(options) != rules_for(player.options());
  player.set_options(options);
  if (rules_change) game.set_rules(rules_for(options));
}

std::string Session::generate_move(Color color, MoveMode mode, SearchControl control) {
  game.require_room();
  const std::function<bool()> is_cancelled = control.should_stop;
  const bool has_listener = static_cast<bool>(control.report);
  const SearchControl watched = watched_search(color);
  if (!has_listener) control = watched;
  control.should_stop = [is_cancelled, &watched] {
    return watched.should_stop() || (is_cancelled && is_cancelled());
  };

  const Decision decision = player.genmove(game, color, control, mode);
  if (has_listener) control.report(decision.report);
  last_move_explanation = explain(decision);
  output.log_remark(last_move_explanation);

  ponder_position.reset();
  if (is_cancelled && is_cancelled()) return "cancelled";
  if (decision.resigns) return "resign";
  if (mode != MoveMode::kRegression) {
    game.play(color, decision.move);
    ponder_position = game.position();
  }
  return format_move(decision.move);
}

SearchControl Session::watched_search(Color color) {
  SearchControl control;
  control.should_stop = [this] { return input.is_interrupted() || output.is_closed(); };
  const LiveGraphics view = player.options().client.live_graphics;
  if (client_is_gogui && view != LiveGraphics::kOff) {
    control.report_interval = kLiveGraphicsSeconds;
    control.ownership = view == LiveGraphics::kOwnership;
    control.report = [this, view, color](const SearchReport& report) {
      output.send_graphics(fmt::format("gogui-gfx:\n{}\n\n", draw(view, report, color, game.size())));
    };
  }
  return control;
}

bool Session::is_client_waiting() { return input.is_waiting() || output.is_closed(); }

bool Session::await_backend() {
  while (!player.backend_is_ready()) {
    if (input.is_waiting(kBackendPollMilliseconds)) return false;
  }
  player.backend_info();  // Announces a fallback, or throws.
  return true;
}

void Session::begin_reply(const std::string& id) {
  reply_id_ = id;
  streaming_ = false;
}

void Session::open_stream() {
  output.send(fmt::format("={}\n", reply_id_));
  streaming_ = true;
}

void Session::finish_reply(std::string_view text) {
  if (streaming_) {
    output.send(text.empty() ? "\n" : fmt::format("{}\n\n", text));
  } else {
    output.send(success_reply(reply_id_, text));
  }
}

void Session::refuse(std::string_view cause) {
  output.send(streaming_ ? "\n" : failure_reply(reply_id_, cause));
}

const Commands& all_commands() {
  static const Commands table = [] {
    Commands commands;
    for (const Commands& family :
         {identity_commands(), board_commands(), play_commands(), analysis_commands(), gogui_commands()}) {
      commands.insert(commands.end(), family.begin(), family.end());
    }
    // LizzieYzy knows the reply to list_commands by its first line, protocol_version.
    std::ranges::sort(commands.begin() + 1, commands.end(), {}, &Command::name);
    return commands;
  }();
  return table;
}

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(all_commands(), name, &Command::name);
  return found == all_commands().end() ? nullptr : &*found;
}

void serve(const EngineOptions& options, Input& input, Output& output,
           const std::optional<LoadedBackend>& backend) {
  Session session(options, input, output, backend);
  while (!session.quitting) {
    idle(session);
    if (output.is_closed()) break;
    const std::optional<Line> line = input.next();
    if (!line) break;
    output.log_received(line->text);
    answer(session, *line);
  }
  // A card that was demanded and is missing fails the run, however short that was.
  if (options.evaluator.backend == BackendChoice::kCuda) session.player.backend_info();
}

}  // namespace hayago::gtp
