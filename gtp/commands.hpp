// The GTP commands, by family. A new command is a function and a row in its family's table.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "gtp/arguments.hpp"
#include "gtp/session.hpp"

namespace hayago::gtp {

inline constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

struct Command {
  std::string_view name;
  std::size_t max_arguments;
  // Returns the reply's text or throws Failure. It reads all its arguments before it changes anything.
  std::string (*run)(Session&, Arguments&);
};

using Commands = std::vector<Command>;

Commands identity_commands();
Commands board_commands();
Commands play_commands();
Commands record_commands();
Commands analysis_commands();
Commands gogui_commands();

// All of them: protocol_version, and the rest by name.
const Commands& all_commands();

// Null if there is none.
const Command* find_command(std::string_view name);

}  // namespace hayago::gtp
