// The requests and `info` lines of streaming analysis, as Leela Zero, KataGo and Sabaki have them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/search/request.hpp"
#include "gtp/server/arguments.hpp"

namespace hayago::gtp {

enum class Dialect : std::uint8_t {
  kLeela,   // Rates from 0 to 10000.
  kSabaki,  // The same, with the score lead.
  kKata,    // Rates from 0 to 1, with the score's mean and deviation.
};

struct MoveCount {
  std::size_t min = 0;
  std::size_t max = std::numeric_limits<std::size_t>::max();
};

struct AnalysisRequest {
  Color color = Color::kBlack;
  std::optional<double> interval;  // Seconds.
  MoveCount moves;
  std::vector<MoveBan> bans;
  bool ownership = false;
  bool root_info = false;
};

// Reads "[colour] [centiseconds] [key value ...]". Throws Failure.
AnalysisRequest read_analysis_request(Arguments& arguments, const Game& game);

// The candidates whose win rates mean something, best first. Sabaki graphs the highest win rate that it is
// sent, however few playouts are behind it.
std::vector<Candidate> reliable_candidates(const SearchReport& report, MoveCount count);

// One line, without its end. Empty if the report has no candidate.
std::string format_info_line(const SearchReport& report, const AnalysisRequest& request, Dialect dialect,
                             int size);

}  // namespace hayago::gtp
