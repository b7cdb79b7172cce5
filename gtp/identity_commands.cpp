// Who the engine is and what it knows.
#include <fmt/format.h>

#include <ctime>

#include "gtp/commands.hpp"

namespace hayago::gtp {
namespace {

std::string protocol_version(Session&, Arguments&) { return "2"; }

std::string name(Session& session, Arguments&) {
  const std::string& chosen = session.player.options().client.gtp_name;
  return chosen.empty() ? "Hayago" : chosen;
}

std::string version(Session& session, Arguments&) {
  const std::string& chosen = session.player.options().client.gtp_version;
  return chosen.empty() ? HAYAGO_VERSION : chosen;
}

std::string title(Session& session, Arguments& arguments) {
  return name(session, arguments) + " " + version(session, arguments);
}

std::string describe_engine(Session& session, Arguments&) {
  const BackendInfo& backend = session.player.backend_info();
  return fmt::format("Hayago {} on {} ({}), {} threads", HAYAGO_VERSION, backend.name, backend.device,
                     session.player.options().search.threads);
}

std::string known_command(Session&, Arguments& arguments) {
  return find_command(arguments.word("a command's name")) != nullptr ? "true" : "false";
}

std::string list_commands(Session&, Arguments&) {
  std::string text;
  for (const Command& command : all_commands()) text += fmt::format("{}\n", command.name);
  return text;
}

// Of all the host's threads; time on the GPU does not count.
std::string cpu_time(Session&, Arguments&) {
  return fmt::format("{:.3f}", static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

std::string quit(Session& session, Arguments&) {
  session.quitting = true;
  return "";
}

}  // namespace

Commands identity_commands() {
  return {
      {"protocol_version", 0, protocol_version},
      {"name", 0, name},
      {"version", 0, version},
      {"known_command", 1, known_command},
      {"list_commands", 0, list_commands},
      {"quit", 0, quit},
      {"cputime", 0, cpu_time},
      {"gogui-title", 0, title},
      {"gomill-cpu_time", 0, cpu_time},
      {"gomill-describe_engine", 0, describe_engine},
  };
}

}  // namespace hayago::gtp
