// GTP's ways of asking for a move together with the engine's view of it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace hayago::match {

struct AnalysisDialect {
  const char* command;
  const char* interval;
  double certain_win;
};

// The best first. KataGo reports when it has decided, but Pachi only at intervals, given in centiseconds.
inline constexpr std::array kAnalysisDialects = {AnalysisDialect{"kata-genmove_analyze", "", 1},
                                                 AnalysisDialect{"lz-genmove_analyze", " 10", 10'000}};

struct AnalyzedMove {
  std::string move;                // As `genmove` would have answered. The whole reply if that has no `play`.
  std::optional<double> win_rate;  // The mover's: of that move if it was searched, or else of the best.
};

AnalyzedMove parse_analyzed_move(const std::string& reply, const AnalysisDialect& dialect);

}  // namespace hayago::match
