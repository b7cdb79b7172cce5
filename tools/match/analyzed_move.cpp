#include "tools/match/analyzed_move.hpp"

#include <sstream>

#include "engine/base/words.hpp"

namespace hayago::match {
namespace {

// Reads "info move C3 visits 9 winrate 0.6 pv C3 D4 info move ...".
std::optional<double> win_rate_of(const std::string& move, const std::string& info_line) {
  std::istringstream words(info_line);
  std::optional<double> best;
  std::string candidate;
  for (std::string word; words >> word && word != "rootInfo";) {
    if (word == "move") words >> candidate;
    if (word != "winrate" || !(words >> word)) continue;
    if (squashed(candidate) == squashed(move)) return parse_number<double>(word);
    if (!best) best = parse_number<double>(word);
  }
  return best;
}

}  // namespace

AnalyzedMove parse_analyzed_move(const std::string& reply, const AnalysisDialect& dialect) {
  constexpr std::string_view kPlay = "play ";
  AnalyzedMove analyzed{reply};
  std::string last_info;
  std::istringstream lines(reply);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("info ")) last_info = line;
    if (line.starts_with(kPlay)) analyzed.move = trim(line.substr(kPlay.size()));
  }
  const std::optional<double> rate = win_rate_of(analyzed.move, last_info);
  if (rate && *rate >= 0 && *rate <= dialect.certain_win) analyzed.win_rate = *rate / dialect.certain_win;
  return analyzed;
}

}  // namespace hayago::match
