// Brings a game's text into UTF-8.
#pragma once

#include <string>
#include <vector>

#include "engine/go/sgf/tree.hpp"

namespace hayago::sgf {

// Turns the file's bytes into tidy values, by the game's CA unless the whole file `is_unicode`.
void decode_values(SgfTree& tree, bool is_unicode, std::vector<std::string>& warnings);

}  // namespace hayago::sgf
