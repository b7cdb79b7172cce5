// Brings a game's text into UTF-8.
#pragma once

#include <string>
#include <vector>

#include "engine/go/sgf/tree.hpp"

namespace hayago::sgf {

// False if it is unknown, or spells ASCII otherwise, as UTF-16 does.
bool extends_ascii(std::string_view charset);

// Turns the file's bytes into tidy values: by the game's CA unless the whole file `is_unicode`, or else by
// `encoding` unless that is empty.
void decode_values(SgfTree& tree, bool is_unicode, const std::string& encoding,
                   std::vector<std::string>& warnings);

}  // namespace hayago::sgf
