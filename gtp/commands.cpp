// Joins the families into one table.
#include "gtp/commands.hpp"

#include <algorithm>

namespace hayago::gtp {

const Commands& all_commands() {
  static const Commands table = [] {
    Commands commands;
    for (const Commands& family :
         {identity_commands(), board_commands(), play_commands(), time_commands(), record_commands(),
          analysis_commands(), gogui_commands(), parameter_commands()}) {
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

}  // namespace hayago::gtp
