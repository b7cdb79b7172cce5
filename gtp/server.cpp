// The table of commands, and the loop that answers them.
#include "gtp/server.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/system.hpp"
#include "gtp/commands.hpp"

namespace hayago::gtp {
namespace {

constexpr int kIdlePollMilliseconds = 200;  // How soon an idle engine notices a closed output.

std::string run(Session& session, const Request& request) {
  const Command* const command = find_command(request.name);
  if (command == nullptr) throw Failure("unknown command");
  if (request.arguments.size() > command->max_arguments) {
    throw_syntax_error("no more arguments", request.arguments[command->max_arguments]);
  }
  Arguments arguments(request.arguments);
  return command->run(session, arguments);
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

const Commands& all_commands() {
  static const Commands table = [] {
    Commands commands;
    for (const Commands& family : {identity_commands(), board_commands(), play_commands(), record_commands(),
                                   analysis_commands(), gogui_commands()}) {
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
