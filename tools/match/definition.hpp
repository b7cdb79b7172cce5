// Hayago's options as a folder keeps them: "--playouts 100 --no-dynamic-komi", with nothing quoted.
#pragma once

#include <string>

#include "engine/play/options.hpp"

namespace hayago::match {

// Stands for threads, memory or concurrency that the user left to the match.
inline constexpr int kAutomatic = 0;

// What a definition leaves out.
EngineOptions default_player_options();

// The same for every way of writing the same options. The device is left out, since shards differ in it.
std::string define(const EngineOptions& options);
// Throws OptionError.
EngineOptions parse_definition(const std::string& definition);

// "--playouts 100", "--no-ponder".
std::string format_flag(const Option& option, const EngineOptions& options);

}  // namespace hayago::match
