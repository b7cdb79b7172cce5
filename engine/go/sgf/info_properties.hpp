// The SGF property behind each field of GameInfo.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "engine/go/sgf/sgf.hpp"

namespace hayago::sgf {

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
