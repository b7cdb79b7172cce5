// The commands that stream `info` lines while they search, and the network's answer without a search.
#include <fmt/format.h>

#include "engine/play/request.hpp"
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
  control.wide_root_noise = session.wide_root_noise;
  session.open_stream();
  if (session.await_backend() && !session.is_client_waiting()) {
    session.player.analyze(session.game, request.color, control);
  }
  return "";
}

template <Dialect Style, MoveMode Mode = MoveMode::kPlay, bool IsCancellable = false>
std::string genmove_analyze(Session& session, Arguments& arguments) {
  const AnalysisRequest request = read_analysis_request(arguments, session.game);
  SearchControl control = streaming_search(session, request, Style);
  control.report_interval = request.interval.value_or(kForever);
  if (IsCancellable) control.should_stop = [&session] { return session.is_client_waiting(); };
  session.open_stream();
  return "play " + session.generate_move(request.color, Mode, control);
}

// Row by row from the top, with NAN for what is negative if it marks illegal points.
std::string format_rows(std::span<const float> by_index, BoardSize size, bool marks_illegal) {
  std::string text;
  int count = 0;
  for (const float value : from_top_left(by_index, size)) {
    text += marks_illegal && value < 0 ? "NAN" : fmt::format("{:.6f}", value);
    text += ++count % size.width == 0 ? '\n' : ' ';
  }
  return text;
}

std::string format_raw_answer(Session& session, int symmetry) {
  const Game& game = session.game;
  const SearchRequest request = make_request(game, game.to_move());
  Evaluation answer = session.player.ask_network(request, {symmetry % Symmetry::count(game.size())});
  if (answer.ownership.empty()) throw Failure("the network has no value head");
  const float for_white = game.to_move() == Color::kWhite ? 1 : -1;
  const double wins = 0.5 + for_white * (answer.value.win_rate - 0.5);
  const double lead = for_white * answer.value.area_lead + request.komi;
  for (float& owner : answer.ownership) owner *= for_white;
  const std::vector<float> policy = raw_policy(answer, game);
  return fmt::format(
      "symmetry {0}\nwhiteWin {1:.6f}\nwhiteLoss {2:.6f}\nnoResult 0.000000\nwhiteLead {3:.3f}\n"
      "whiteScoreSelfplay {3:.3f}\nwhiteScoreSelfplaySq {4:.3f}\npolicy\n{5}policyPass "
      "{6:.6f}\nwhiteOwnership\n{7}",
      symmetry, wins, 1 - wins, lead, lead * lead + answer.area_stdev * answer.area_stdev,
      format_rows(policy, game.size(), true), policy.back(),
      format_rows(answer.ownership, game.size(), false));
}

std::string raw_network(Session& session, Arguments& arguments) {
  std::string text;
  for (int symmetry = 0; symmetry < Symmetry::kCount; ++symmetry) {
    if (arguments.peek() == "all" || arguments.peek() == std::to_string(symmetry))
      text += format_raw_answer(session, symmetry);
  }
  if (text.empty()) throw_syntax_error("a symmetry from 0 to 7, or all", arguments.peek());
  return text;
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
      {"kata-search_analyze", kAnyNumber, genmove_analyze<Dialect::kKata, MoveMode::kRegression>},
      {"kata-search_analyze_cancellable", kAnyNumber,
       genmove_analyze<Dialect::kKata, MoveMode::kRegression, true>},
      {"kata-raw-nn", 1, raw_network},
  };
}

}  // namespace hayago::gtp
