#include "tools/train/selfplay/game.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/go/scoring.hpp"
#include "engine/play/request.hpp"

namespace hayago::selfplay {
namespace {

// The improved policy. Its temperature keeps one generation after another from narrowing it to one move.
constexpr double kLogitPerPoint = 0.5;
constexpr double kWinInBoardWidths = 0.5;  // What the whole win rate is worth in points.
constexpr double kPriorTemperature = 1.12;
// Passing loses nothing once the game is over, and would never be preferred without a little help.
constexpr double kPassLogitUnderArea = 0.35;
constexpr double kPassLogitUnderTerritory = 0.6;
constexpr float kRootNoise = 0.2F;

// Moves are drawn from that policy at a temperature that halves its distance to the last every board width.
constexpr double kFirstTemperature = 1.0;
constexpr double kLastTemperature = 0.2;
constexpr double kUnsearchedTemperature = 0.4;

// Lengths of a game, in moves for each point of the board.
constexpr double kEarliestEnd = 0.35;
constexpr double kSettledLength = 0.07;  // For so long, a game may go on with nothing in doubt.
constexpr double kUnsearchedLength = 0.8;
constexpr double kLongest = 2;
constexpr double kSettledShare = 0.94;
constexpr double kPlayedToTheEnd = 0.15;

constexpr std::uint64_t kLabelPlayouts = 128;
// Playouts kill a living group now and then, so a clear majority counts as certainty.
constexpr float kMajorityGain = 2;
constexpr double kLeastResignedMargin = 2.5;

double certainty(const std::vector<float>& ownership) {
  const auto magnitude = [](float owner) { return std::abs(owner); };
  return std::transform_reduce(ownership.begin(), ownership.end(), 0.0, std::plus(), magnitude) /
         static_cast<double>(std::max<std::size_t>(ownership.size(), 1));
}

double half_wins(double lead) { return lead == 0 ? 0.5 : static_cast<double>(lead > 0); }

// The mean of the visited moves' values, by their shares in a policy.
Estimate expected_value(const std::vector<MovePrior>& policy, const SearchReport& report) {
  Estimate sum{0, 0};
  double total = 0;
  for (const Candidate& candidate : report.candidates) {
    const auto found = std::ranges::find(policy, candidate.move, &MovePrior::move);
    const double share = (found == policy.end() ? 0 : found->prior) + 1e-12;
    sum = {sum.win_rate + share * candidate.win_rate, sum.area_lead + share * candidate.score_lead};
    total += share;
  }
  return {std::clamp(sum.win_rate / total, 0.0, 1.0), sum.area_lead / total};
}

}  // namespace

std::vector<MovePrior> improve_policy(std::vector<MovePrior> priors, const SearchReport& report,
                                      BoardSize size, const GameTerms& terms) {
  const Estimate usual = expected_value(priors, report);
  double listed = 0;
  double total = 0;
  for (auto& [move, prior] : priors) {
    listed += prior;
    double logit = 0;
    const auto found = std::ranges::find(report.candidates, move, &Candidate::move);
    if (found != report.candidates.end()) {
      const auto visits = static_cast<double>(found->visits);
      const double points = found->score_lead - usual.area_lead +
                            kWinInBoardWidths * size.side() * (found->win_rate - usual.win_rate);
      logit = std::clamp(kLogitPerPoint * points * visits / (visits + 1), -10.0, 10.0);
      if (move.is_pass()) logit += terms.counts_territory ? kPassLogitUnderTerritory : kPassLogitUnderArea;
    }
    total += prior = static_cast<float>(std::pow(prior, 1 / kPriorTemperature) * std::exp(logit));
  }
  total += std::max(1 - listed, 0.0);
  for (MovePrior& move : priors) move.prior /= static_cast<float>(total);
  std::ranges::stable_sort(priors, std::greater(), &MovePrior::prior);
  return priors;
}

SelfPlayGame::SelfPlayGame(Opening opening, const Effort& effort, std::uint64_t seed)
    : game_(std::move(opening.game)),
      teacher_(opening.teacher),
      effort_(effort),
      random_(seed),
      record_{.start = game_.start_board().position(game_.start_color()),
              .terms = opening.terms,
              .is_held_out = opening.is_held_out},
      plays_to_the_end_(opening.terms.passes_are_final ||
                        std::bernoulli_distribution(kPlayedToTheEnd)(random_)) {
  // A game that is cut short has to be counted with its dead stones gone.
  if (effort.visits == 0) record_.terms.passes_are_final = false;
  for (const PlayedMove& played : game_.moves()) {
    Ply& ply = record_.plies.emplace_back(Ply{played.move, teacher_ != nullptr});
    if (teacher_ != nullptr) ply.policy = {{played.move, 1}};
  }
}

bool SelfPlayGame::is_over() const {
  const double points = game_.board().point_count();
  const auto moves = static_cast<double>(game_.moves().size());
  const bool was_counted = teacher_ != nullptr && teacher_->black_lead;
  return was_counted || game_.consecutive_passes() >= 2 ||
         moves >= points * (effort_.visits == 0 ? kUnsearchedLength : kLongest) ||
         (!plays_to_the_end_ && settled_moves_ > kSettledLength * points);
}

SearchRequest SelfPlayGame::next_request() {
  SearchRequest request = make_request(game_, game_.to_move());
  request.komi = record_.terms.komi;
  request.counts_territory = record_.terms.counts_territory;
  if (is_over()) {
    // Playouts settle the last position. Neither player may end them with a pass.
    request.position.passes = 0;

    request.collect_ownership = true;
    request.max_playouts = kLabelPlayouts;
    return request;
  }
  is_full_search_ = effort_.visits > 0 && std::bernoulli_distribution(effort_.full_share)(random_);
  request.passes_are_final = record_.terms.passes_are_final;
  request.max_visits = is_full_search_ ? effort_.visits : std::min(effort_.visits, effort_.quick_visits);
  request.widens_root = false;
  request.root_noise = is_full_search_ ? kRootNoise : 0;
  request.collect_ownership = effort_.visits > 0 && static_cast<double>(game_.moves().size()) >
                                                        kEarliestEnd * game_.board().point_count();
  return request;
}

bool SelfPlayGame::take_answer(const Search& search) {
  if (is_over()) {
    label(search.report().ownership);
    return true;
  }
  if (effort_.visits > 0) {
    play_searched_move(search);
  } else {
    record_.plies.push_back({draw_move(search.priors(), kUnsearchedTemperature), teacher_ == nullptr});
  }
  game_.play(game_.to_move(), record_.plies.back().move);
  return false;
}

void SelfPlayGame::play_searched_move(const Search& search) {
  const SearchReport report = search.report();
  settled_moves_ = certainty(report.ownership) >= kSettledShare ? settled_moves_ + 1 : 0;
  std::vector<MovePrior> policy = improve_policy(search.priors(), report, game_.size(), record_.terms);
  const Estimate own = expected_value(policy, report);
  const Estimate for_black =
      game_.to_move() == Color::kBlack ? own : Estimate{1 - own.win_rate, -own.area_lead};
  Ply& ply = record_.plies.emplace_back(Ply{
      .is_example = true, .value = Estimate{for_black.win_rate, for_black.area_lead + record_.terms.komi}});
  if (is_full_search_)
    ply.policy.assign(policy.begin(),
                      policy.begin() + std::min<std::ptrdiff_t>(std::ssize(policy), kMaxPolicyMoves));

  std::erase_if(policy, [&](MovePrior move) {
    return std::ranges::count(report.candidates, move.move, &Candidate::move) == 0;
  });
  const double cooling = std::exp2(-static_cast<double>(game_.moves().size()) / game_.size().side());
  ply.move = draw_move(policy, std::lerp(kLastTemperature, kFirstTemperature, cooling));
}

Move SelfPlayGame::draw_move(const std::vector<MovePrior>& policy, double temperature) {
  if (policy.empty()) return Move::pass();
  std::vector<double> odds;
  for (const MovePrior& move : policy) odds.push_back(std::pow(double{move.prior}, 1 / temperature) + 1e-300);
  return policy[std::discrete_distribution<std::size_t>(odds.begin(), odds.end())(random_)].move;
}

// The ownership is for the player to move.
void SelfPlayGame::label(std::vector<float> ownership) {
  const float gain = game_.to_move() == Color::kBlack ? kMajorityGain : -kMajorityGain;
  for (float& owner : ownership) owner = std::clamp(gain * owner, -1.0F, 1.0F);
  if (record_.terms.passes_are_final && game_.consecutive_passes() >= 2) {
    std::ranges::transform(area_owners(game_.board()), ownership.begin(), [](std::optional<Color> owner) {
      return static_cast<float>(int{owner == Color::kBlack} - int{owner == Color::kWhite});
    });
  }
  const double area = std::round(std::reduce(ownership.begin(), ownership.end(), 0.0));
  record_.outcome = {half_wins(area - record_.terms.komi), area};
  record_.ownership = std::move(ownership);
  if (teacher_ != nullptr) trust_teacher();
}

// Strong players know their result better than a network that finishes their game.
void SelfPlayGame::trust_teacher() {
  double lead = record_.outcome.area_lead - record_.terms.komi;
  if (teacher_->winner == Color::kBlack) lead = std::max(lead, kLeastResignedMargin);
  if (teacher_->winner == Color::kWhite) lead = std::min(lead, -kLeastResignedMargin);
  lead = teacher_->black_lead.value_or(lead);
  record_.outcome = {half_wins(lead), lead + record_.terms.komi};
}

}  // namespace hayago::selfplay
