#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

#include "engine/go/notation.hpp"
#include "engine/play/candidates.hpp"
#include "tools/analysis/query.hpp"

namespace hayago::analysis {
namespace {

// More digits would only lengthen the lines.
constexpr double kMapScale = 1e3;
constexpr double kValueScale = 1e6;
constexpr double kPolicyScale = 1e9;

double rounded(double value, double scale = kValueScale) { return std::round(value * scale) / scale + 0.0; }

// The same for the same stones, ko and player to move.
std::uint64_t hash_situation(const Position& position, Symmetry symmetry) {
  Position turned{.size = position.size};
  PointSet& stones_of_mover = position.to_move == Color::kBlack ? turned.black : turned.white;
  for (int index = 0; index < position.size.points(); ++index) {
    const Point point = Point::from_index(index, position.size);
    // A point of both colours marks the ko.
    const bool is_ko = position.ko == Move(point);
    if (is_ko || position.black.contains(point)) turned.black.insert(symmetry(point, position.size));
    if (is_ko || position.white.contains(point)) turned.white.insert(symmetry(point, position.size));
  }
  stones_of_mover.words[1] |= 1;  // A bit of the border.
  return hash_stones(turned);
}

class Describer {
 public:
  Describer(const Query& query, int turn, const Search& search, SearchReport report,
            std::uint64_t leaves_per_visit)
      : query_(query),
        turn_(turn),
        position_(search.plan().request.position),
        search_(search),
        report_(std::move(report)),
        leaves_per_visit_(leaves_per_visit),
        sign_(query.settings.perspective.value_or(position_.to_move) == position_.to_move ? 1 : -1) {}

  void fill(Json& response) const {
    const std::vector<std::uint64_t> shares = share_out_visits();
    Json moves = Json::array();
    std::uint64_t leaves = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (i == 0 || shares[i] > 0) moves.push_back(move_info(report_.candidates[i], shares[i], moves.size()));
      leaves += report_.candidates[i].visits;
    }
    response["moveInfos"] = std::move(moves);
    response["rootInfo"] = root_info(leaves);
    if (query_.ownership) response["ownership"] = map(report_.ownership, sign_);
    if (query_.ownership_stdev) response["ownershipStdev"] = map(report_.ownership_stdev, 1);
    if (query_.policy) response["policy"] = policy();
  }

 private:
  std::uint64_t visits(std::uint64_t leaves) const {
    return (leaves + leaves_per_visit_ - 1) / leaves_per_visit_;
  }
  double weight(std::uint64_t leaves) const {
    return rounded(static_cast<double>(leaves) / static_cast<double>(leaves_per_visit_));
  }
  double rate(double for_mover) const { return rounded(0.5 + sign_ * (for_mover - 0.5)); }
  double utility(double for_mover) const { return rounded(2 * rate(for_mover) - 1); }

  // They add up to the root's. What rounding down leaves over goes to a best move that has none, and then to
  // the largest remainders.
  std::vector<std::uint64_t> share_out_visits() const {
    std::vector<std::uint64_t> shares;
    std::vector<std::uint64_t> remainders;
    for (const Candidate& candidate : report_.candidates) {
      shares.push_back(candidate.visits / leaves_per_visit_);
      remainders.push_back(candidate.visits % leaves_per_visit_);
    }
    std::uint64_t left = visits(std::reduce(remainders.begin(), remainders.end()));
    if (shares.front() == 0) remainders.front() = leaves_per_visit_;
    for (; left > 0; --left) {
      const auto largest = std::ranges::max_element(remainders);
      ++shares[largest - remainders.begin()];
      *largest = 0;
    }
    return shares;
  }

  Json map(std::span<const float> values, double sign) const {
    Json array;
    for (const float value : from_top_left(values, position_.size))
      array.push_back(rounded(sign * value, kMapScale));
    return array;
  }

  Json values(const Candidate& candidate, std::uint64_t leaves) const {
    const double win_rate = report_.calibrated(candidate.win_rate);
    const double bound = lower_confidence_bound(candidate, report_);
    Json info;
    info["visits"] = visits(leaves);
    info["weight"] = weight(leaves);
    info["winrate"] = rate(win_rate);
    info["utility"] = utility(win_rate);
    info["lcb"] = rate(bound);
    info["utilityLcb"] = utility(bound);
    for (const char* key : {"scoreLead", "scoreMean", "scoreSelfplay"})
      info[key] = rounded(sign_ * tempered_lead(candidate, report_));
    info["scoreStdev"] = rounded(report_.score_stdev);
    return info;
  }

  Json move_info(const Candidate& candidate, std::uint64_t share, std::size_t order) const {
    Json info = values(candidate, candidate.visits);
    info["move"] = format_move(candidate.move);
    info["order"] = order;
    info["prior"] = rounded(candidate.prior, kPolicyScale);
    for (const char* key : {"visits", "edgeVisits"}) info[key] = share;
    for (const char* key : {"edgeWeight", "playSelectionValue"}) info[key] = weight(candidate.visits);
    // The best move need not have the most visits.
    if (order == 0) {
      const auto most = std::ranges::max_element(report_.candidates, {}, &Candidate::visits);
      info["playSelectionValue"] = weight(most->visits);
    }
    for (std::size_t i = 0; i < candidate.variation.size() && i <= query_.settings.max_variation; ++i) {
      info["pv"].push_back(format_move(candidate.variation[i]));
      if (!query_.pv_visits) continue;
      for (const char* key : {"pvVisits", "pvEdgeVisits"})
        info[key].push_back(i == 0 ? share : std::min(share, visits(candidate.variation_visits[i])));
    }
    if (query_.moves_ownership) info["ownership"] = map(candidate.ownership, sign_);
    if (query_.moves_ownership_stdev) info["ownershipStdev"] = map(candidate.ownership_stdev, 1);
    return info;
  }

  Json root_info(std::uint64_t leaves) const {
    Json info = values(report_.candidates.front(), leaves);
    info["playouts"] = search_.progress().playouts;
    if (report_.model_lead) info["networkLead"] = rounded(sign_ * *report_.model_lead);
    if (report_.playout_lead) info["playoutLead"] = rounded(sign_ * *report_.playout_lead);
    info["currentPlayer"] = std::string(1, color_letter(position_.to_move));
    std::uint64_t least = kNoLimit;
    for (int symmetry = 0; symmetry < Symmetry::count(position_.size); ++symmetry)
      least = std::min(least, hash_situation(position_, {symmetry}));
    // Not thisHash, which Ogatak checks against KataGo's own.
    info["hayagoHash"] = fmt::format("{:016X}", hash_situation(position_, {}));
    info["symHash"] = fmt::format("{:016X}", least);
    return info;
  }

  Json policy() const {
    const std::vector<float> by_index = raw_policy(search_.root_evaluation(), query_.game_at(turn_));
    std::vector<float> priors = from_top_left(by_index, position_.size);
    priors.push_back(by_index.back());
    Json array;
    for (const float prior : priors) array.push_back(rounded(prior, kPolicyScale));
    return array;
  }

  const Query& query_;
  int turn_;
  const Position& position_;
  const Search& search_;
  SearchReport report_;
  std::uint64_t leaves_per_visit_;
  double sign_;  // -1 if the query wants values for the opponent of the player to move.
};

}  // namespace

Json describe_turn(const Query& query, int turn, const Analyst& analyst, const Search* search,
                   std::uint64_t leaves_per_visit) {
  Json response;
  response["id"] = query.id;
  response["turnNumber"] = turn;
  response["isDuringSearch"] = false;
  if (search == nullptr || search->progress().visits == 0) {
    response["noResults"] = true;
  } else {
    Describer(query, turn, *search, analyst.report(*search), leaves_per_visit).fill(response);
  }
  return response;
}

}  // namespace hayago::analysis
