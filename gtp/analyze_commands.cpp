// The commands that stream `info` lines while they search.
#include "gtp/analysis.hpp"
#include "gtp/commands.hpp"

namespace hayago::gtp {
namespace {

constexpr double kDefaultIntervalSeconds = 1;

SearchControl streaming_search(Session& session, const AnalysisRequest& request, Dialect dialect) {
  SearchControl control{
      .ownership = request.needs_ownership(), .keeps_real_komi = true, .bans = request.bans};
  control.report = [&session, request, dialect](const SearchReport& report) {
    const std::string line = format_info_line(report, request, dialect, session.game.size());
    if (!line.empty()) session.output.send(line + "\n");
  };
  return control;
}

template <Dialect Style>
std::string analyze(Session& session, Arguments& arguments) {
  const AnalysisRequest request = read_analysis_request(arguments, session.game);
  SearchControl control = streaming_search(session, request, Style);
  control.report_interval = request.interval.value_or(kDefaultIntervalSeconds);
  control.should_stop = [&session] { return session.is_client_waiting(); };
  session.open_stream();
  if (session.await_backend() && !session.is_client_waiting()) {
    session.player.analyze(session.game, request.color, control);
  }
  return "";
}

template <Dialect Style>
std::string genmove_analyze(Session& session, Arguments& arguments) {
  const AnalysisRequest request = read_analysis_request(arguments, session.game);
  SearchControl control = streaming_search(session, request, Style);
  control.report_interval = request.interval.value_or(kForever);
  session.open_stream();
  return "play " + session.generate_move(request.color, MoveMode::kPlay, control);
}

}  // namespace

Commands analysis_commands() {
  return {
      {"analyze", kAnyNumber, analyze<Dialect::kSabaki>},
      {"lz-analyze", kAnyNumber, analyze<Dialect::kLeela>},
      {"kata-analyze", kAnyNumber, analyze<Dialect::kKata>},
      {"genmove_analyze", kAnyNumber, genmove_analyze<Dialect::kSabaki>},
      {"lz-genmove_analyze", kAnyNumber, genmove_analyze<Dialect::kLeela>},
      {"kata-genmove_analyze", kAnyNumber, genmove_analyze<Dialect::kKata>},
  };
}

}  // namespace hayago::gtp
