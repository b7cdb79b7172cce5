// The terms of a recorded game: its size, rules, komi and handicap, in the dialects of the servers.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/go/sgf/sgf.hpp"

namespace hayago::sgf {

// Hayago's own AP. Its komi is always in points.
inline constexpr std::string_view kApplication = "Hayago";

// The main line's first that is not blank, or null. Merged records keep their game information below the
// root.
const SgfProperty* find_property(const SgfTree& tree, std::string_view name);

// Whether it is the komi of Cyberoro and Sina. In SGF proper, KO marks a move and has no value.
bool is_server_komi(const SgfProperty& property);

// An empty board under the tree's terms, with the handicap stones added to a tree that lacks them. Throws
// SgfError if it is no board that Hayago has; any other bad value is a warning.
SgfGame read_terms(SgfTree tree, const SgfReadOptions& options, std::vector<std::string> warnings);

// For a record that gives none. A handicap without HA shows only once the game is replayed.
double usual_komi(const SgfGame& record);

// The SGF property behind each field of GameInfo.
inline constexpr auto kInfoProperties = std::to_array<std::pair<std::string_view, std::string GameInfo::*>>({
    {"PB", &GameInfo::black_name},
    {"PW", &GameInfo::white_name},
    {"BR", &GameInfo::black_rank},
    {"WR", &GameInfo::white_rank},
    {"RE", &GameInfo::result},
    {"DT", &GameInfo::date},
    {"EV", &GameInfo::event},
    {"C", &GameInfo::comment},
});

}  // namespace hayago::sgf
