// A search's findings in the forms that GoGui draws.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/play/options.hpp"
#include "engine/search/request.hpp"

namespace hayago::gtp {

// "win rate 54.2%, lead +1.5", for the player who searched.
std::string summarize(const SearchReport& report);

// The report's ownership with Black positive. `color` is the player who searched.
std::vector<float> black_ownership(const SearchReport& report, Color color);

// A `dboard` reply of values given by Point::index.
std::string format_number_board(std::span<const float> values, BoardSize size, int decimals);

// The drawing lines of a `gfx` reply or of live graphics.
std::string draw(LiveGraphics view, const SearchReport& report, Color color, BoardSize size);

}  // namespace hayago::gtp
