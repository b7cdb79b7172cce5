// The formats that Tygem (.gib) and WBaduk (.ngf) save their games in.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hayago::sgf {

// The same game as SGF, line for line and in the same encoding. None if the text is in neither format. Bad
// values are passed on, for SGF's reader to name.
std::optional<std::string> from_server_format(std::string_view text);

}  // namespace hayago::sgf
