// A search's findings as clients want them: the `info` lines of Leela Zero, KataGo and Sabaki, and GoGui's
// drawings.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/play/candidates.hpp"
#include "engine/play/options.hpp"
#include "engine/search/request.hpp"
#include "gtp/arguments.hpp"

namespace hayago::gtp {

enum class Dialect : std::uint8_t {
  kLeela,   // Rates from 0 to 10000.
  kSabaki,  // The same, with the score lead.
  kKata,    // Rates from 0 to 1, with the score's mean and deviation.
};

struct AnalysisRequest {
  Color color = Color::kBlack;
  std::optional<double> interval;  // Seconds.
  MoveCount moves;
  std::vector<MoveBan> bans;
  bool root_info = false;
  bool pv_visits = false;
  bool pv_edge_visits = false;  // The same counts, in a tree.
  bool ownership = false;
  bool ownership_stdev = false;
  bool moves_ownership = false;
  bool moves_ownership_stdev = false;

  bool needs_ownership() const {
    return ownership || ownership_stdev || moves_ownership || moves_ownership_stdev;
  }
};

// Reads "[colour] [centiseconds] [key value ...]". Throws Failure.
AnalysisRequest read_analysis_request(Arguments& arguments, const Game& game);

// One line, without its end. Empty if the report has no candidate.
std::string format_info_line(const SearchReport& report, const AnalysisRequest& request, Dialect dialect,
                             BoardSize size);

// "win rate 54.2%, lead +1.5", for the player who searched.
std::string summarize(const SearchReport& report);

// The report's ownership with Black positive. `color` is the player who searched.
std::vector<float> black_ownership(const SearchReport& report, Color color);

// Values given by Point::index, row by row from the top. What is negative may be marked as NAN.
std::string format_number_board(std::span<const float> values, BoardSize size, int decimals,
                                bool marks_illegal = false);

// The drawing lines of a `gfx` reply or of live graphics.
std::string draw(LiveGraphics view, const SearchReport& report, Color color, BoardSize size);

}  // namespace hayago::gtp
