// The command loop.
#include "gtp/server.hpp"

#include <fmt/format.h>

#include "gtp/commands/commands.hpp"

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
  if (!request) return;
  session.begin_reply(request->id);
  try {
    if (line.too_long) throw Failure(fmt::format("line longer than {} bytes", kMaxLineLength));
    session.finish_reply(run(session, *request));
  } catch (const BackendError& error) {
    session.refuse(error.what());
    throw;
  } catch (const std::exception& error) {
    session.refuse(error.what());
  }
}

// Uses the time until the client's next line.
void idle(Session& session) {
  if (session.is_client_waiting() || !session.await_backend()) return;
  if (session.player.options().ponder && session.ponder_position == session.game.position()) {
    session.player.ponder(session.game, [&session] { return session.is_client_waiting(); });
  }
  while (!session.is_client_waiting()) session.input.is_waiting(kIdlePollMilliseconds);
}

}  // namespace

void serve(const EngineOptions& options, Input& input, Output& output) {
  Session session(options, input, output);
  while (!session.quitting) {
    idle(session);
    if (output.is_closed()) break;
    const std::optional<Line> line = input.next();
    if (!line) break;
    output.log_received(line->text);
    answer(session, *line);
  }
  // A card that was demanded and is missing fails the run, however short that was.
  if (options.backend == BackendChoice::kCuda) session.player.backend_info();
}

}  // namespace hayago::gtp
