// GTP's ways of asking for a move together with the engine's view of it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace hayago::match {

struct AnalysisDialect {
  const char* command;
  const char* interval;  // So long that the engine reports only once, when it has decided.
  double certain_win;
};

// The best first. These are the forms that the clients of CGOS send.
inline constexpr std::array kAnalysisDialects = {AnalysisDialect{"kata-genmove_analyze", "", 1},
                                                 AnalysisDialect{"lz-genmove_analyze", " 100000", 10'000}};

struct AnalyzedMove {
  std::string move;                // As `genmove` would have answered. The whole reply if that has no `play`.
  std::optional<double> win_rate;  // The mover's: of that move if it was searched, or else of the best.
};

AnalyzedMove parse_analyzed_move(const std::string& reply, const AnalysisDialect& dialect);

}  // namespace hayago::match
