// The commands that stream `info` lines while they search, and the network's answer without a search.
#include "gtp/analysis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/request.hpp"
#include "gtp/server.hpp"

namespace hayago::gtp {
namespace {

constexpr double kLeelaScale = 10'000;
constexpr double kCentisecondsPerSecond = 100;
// Of all moves together, since Lizzie adds them up in a signed 32-bit integer.
constexpr std::uint64_t kMaxVisits = 2'000'000'000;

struct Flag {
  std::string_view key;  // In lower case.
  bool AnalysisRequest::* member;
};
constexpr auto kFlags =
    std::to_array<Flag>({{"rootinfo", &AnalysisRequest::root_info},
                         {"pvvisits", &AnalysisRequest::pv_visits},
                         {"pvedgevisits", &AnalysisRequest::pv_edge_visits},
                         {"ownership", &AnalysisRequest::ownership},
                         {"ownershipstdev", &AnalysisRequest::ownership_stdev},
                         {"movesownership", &AnalysisRequest::moves_ownership},
                         {"movesownershipstdev", &AnalysisRequest::moves_ownership_stdev}});

double read_interval(Arguments& arguments) { return std::max(arguments.count(), 1) / kCentisecondsPerSecond; }

// Reads "colour vertex,vertex depth".
MoveBan read_move_list(Arguments& arguments, BoardSize size) {
  MoveBan list{.color = arguments.color()};
  for (const std::string& vertex : split(arguments.word("vertices"), ',')) {
    // Leela Zero's clients send "pass,resign".
    if (!vertex.empty() && vertex != "resign") list.moves.push_back(parse_vertex(vertex, size));
  }
  list.depth = arguments.count();
  if (list.depth == 0) throw_syntax_error("a depth of 1 or more", "0");
  return list;
}

// Past the limit all counts shrink alike, so that they keep their order and their shares.
std::uint64_t shown_visits(std::uint64_t visits, std::uint64_t total) {
  if (total <= kMaxVisits) return visits;
  return static_cast<std::uint64_t>(
      std::ceil(static_cast<double>(visits) / static_cast<double>(total) * kMaxVisits));
}

// Old versions of Sabaki tell the two scales apart by the decimal point.
std::string format_rate(double rate, Dialect dialect) {
  return dialect == Dialect::kKata ? fmt::format("{:.6f}", rate)
                                   : fmt::to_string(std::lround(rate * kLeelaScale));
}

std::string format_lead(double lead, double deviation, Dialect dialect) {
  if (dialect == Dialect::kLeela) return "";
  if (dialect == Dialect::kSabaki) return fmt::format(" scoreLead {:.2f}", lead);
  return fmt::format(" scoreMean {0:.2f} scoreStdev {1:.2f} scoreLead {0:.2f}", lead, deviation);
}

std::string format_map(std::string_view key, std::span<const float> values, BoardSize size) {
  return values.empty() ? "" : fmt::format(" {} {:.3f}", key, fmt::join(from_top_left(values, size), " "));
}

std::string format_extras(const Candidate& candidate, const AnalysisRequest& request, std::uint64_t total,
                          BoardSize size) {
  std::string counts;
  for (const std::uint64_t visits : candidate.variation_visits)
    counts += fmt::format(" {}", shown_visits(visits, total));
  std::string text;
  if (request.pv_visits) text += " pvVisits" + counts;
  if (request.pv_edge_visits) text += " pvEdgeVisits" + counts;
  if (request.moves_ownership) text += format_map("movesOwnership", candidate.ownership, size);
  if (request.moves_ownership_stdev)
    text += format_map("movesOwnershipStdev", candidate.ownership_stdev, size);
  return text;
}

constexpr double kDefaultIntervalSeconds = 1;
constexpr int kRawDecimals = 6;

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
void analyze(Session& session, Arguments& arguments) {
  const AnalysisRequest request = read_analysis_request(arguments, session.game);
  SearchControl control = streaming_search(session, request, Style);
  control.report_interval = request.interval.value_or(kDefaultIntervalSeconds);
  control.should_stop = [&session] { return session.is_client_waiting(); };
  control.wide_root_noise = session.wide_root_noise;
  session.open_stream();
  if (session.await_backend() && !session.is_client_waiting()) {
    session.player.analyze(session.game, request.color, control);
  }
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

std::string format_raw_answer(Session& session, int symmetry) {
  const Game& game = session.game;
  const SearchRequest request = make_request(game, game.to_move());
  Evaluation answer = session.player.ask_network(request, {symmetry % Symmetry::count(game.size())});
  if (answer.ownership.empty()) throw Failure("the network has no value head");
  const float for_white = game.to_move() == Color::kWhite ? 1 : -1;
  const double wins = 0.5 + for_white * (answer.value.win_rate - 0.5);
  const double lead = for_white * answer.value.area_lead + request.komi;
  const double by_play = lead + for_white * answer.gain_by_play;
  for (float& owner : answer.ownership) owner *= for_white;
  const std::vector<float> policy = raw_policy(answer, game);
  return fmt::format(
      "symmetry {}\nwhiteWin {:.6f}\nwhiteLoss {:.6f}\nnoResult {:.6f}\nwhiteLead {:.3f}\n"
      "whiteScoreSelfplay {:.3f}\nwhiteScoreSelfplaySq {:.3f}\npolicy\n{}policyPass "
      "{:.6f}\nwhiteOwnership\n{}",
      symmetry, std::max(wins - answer.no_result / 2, 0.0), std::max(1 - wins - answer.no_result / 2, 0.0),
      answer.no_result, lead, by_play, by_play * by_play + answer.area_stdev * answer.area_stdev,
      format_number_board(policy, game.size(), kRawDecimals, /*marks_illegal=*/true), policy.back(),
      format_number_board(answer.ownership, game.size(), kRawDecimals));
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

AnalysisRequest read_analysis_request(Arguments& arguments, const Game& game) {
  AnalysisRequest request{.color = arguments.color_or(game.to_move())};
  if (is_whole_number(arguments.peek())) request.interval = read_interval(arguments);

  std::array<MoveBan, 2> allowed = {MoveBan{Color::kBlack, {}, 0}, MoveBan{Color::kWhite, {}, 0}};
  while (!arguments.empty()) {
    const std::string key = arguments.lower_case_word("a key");
    if (key == "interval") {
      request.interval = read_interval(arguments);
    } else if (key == "minmoves") {
      request.moves.min = arguments.count();
    } else if (key == "maxmoves") {
      request.moves.max = std::max(arguments.count(), 1);
    } else if (const auto flag = std::ranges::find(kFlags, key, &Flag::key); flag != kFlags.end()) {
      request.*flag->member = arguments.boolean();
    } else if (key == "avoid") {
      request.bans.push_back(read_move_list(arguments, game.size()));
    } else if (key == "allow") {
      const MoveBan list = read_move_list(arguments, game.size());
      MoveBan& all = allowed[static_cast<int>(list.color)];
      all.moves.insert(all.moves.end(), list.moves.begin(), list.moves.end());
      all.depth = std::max(all.depth, list.depth);
    } else {
      throw_syntax_error(
          "interval, minmoves, maxmoves, avoid, allow, rootInfo, pvVisits, pvEdgeVisits, "
          "ownership, ownershipStdev, movesOwnership or movesOwnershipStdev",
          key);
    }
  }
  for (const MoveBan& list : allowed) {
    if (list.depth > 0) request.bans.push_back(ban_all_but(list, game.size()));
  }
  return request;
}

std::string format_info_line(const SearchReport& report, const AnalysisRequest& request, Dialect dialect,
                             BoardSize size) {
  if (report.candidates.empty()) return "";
  std::uint64_t total = 0;
  for (const Candidate& candidate : report.candidates) total += candidate.visits;
  std::string line;
  int order = 0;
  for (const Candidate& candidate : reliable_candidates(report, request.moves)) {
    line +=
        fmt::format("{}info move {} visits {} winrate {}{} prior {} lcb {} order {} pv {}",
                    order == 0 ? "" : " ", format_move(candidate.move), shown_visits(candidate.visits, total),
                    format_rate(report.calibrated(candidate.win_rate), dialect),
                    format_lead(tempered_lead(candidate, report), report.score_stdev, dialect),
                    format_rate(candidate.prior, dialect),
                    format_rate(lower_confidence_bound(candidate, report), dialect), order,
                    format_moves(candidate.variation));
    line += format_extras(candidate, request, total, size);
    ++order;
  }
  if (request.root_info) {
    line += fmt::format(" rootInfo visits {} winrate {}{}", shown_visits(total, total),
                        format_rate(report.calibrated(report.win_rate), dialect),
                        format_lead(report.score_lead, report.score_stdev, dialect));
  }
  if (request.ownership) line += format_map("ownership", report.ownership, size);
  if (request.ownership_stdev) line += format_map("ownershipStdev", report.ownership_stdev, size);
  return line;
}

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
