// Parses analysis requests and writes their lines.
#include "gtp/analysis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/go/notation.hpp"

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
  for (std::string_view rest = arguments.word("vertices"); !rest.empty();) {
    const std::string_view vertex = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(vertex.size() + 1, rest.size()));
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

}  // namespace hayago::gtp
