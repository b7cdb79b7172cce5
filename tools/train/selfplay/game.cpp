#include "tools/train/selfplay/game.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/go/scoring.hpp"
#include "engine/play/request.hpp"

namespace hayago::selfplay {
namespace {

// The improved policy, chosen to predict the move of a far deeper search. Its temperature keeps one
// generation after another from narrowing it to one move.
constexpr double kLogitPerPoint = 1;
constexpr double kDoubtedVisits = 4;       // With so many, a move's gain counts half.
constexpr double kWinInBoardWidths = 0.5;  // What the whole win rate is worth in points.
constexpr double kPriorTemperature = 1.12;
// Passing loses nothing once the game is over, and would never be preferred without a little help.
constexpr double kPassLogitUnderArea = 0.35;
constexpr double kPassLogitUnderTerritory = 0.6;
constexpr float kRootNoise = 0.2F;

// Surprise is the divergence of that policy from the prior.
constexpr double kSurpriseForFullSearch = 0.25;
// A full search gains most in fights, so there a smaller surprise is enough. They show in the lead's
// deviation.
constexpr double kUsualStdevInBoardWidths = 0.6;
constexpr double kMostSurprise = 2;
// How often an example is drawn.
constexpr double kCalmWeight = 0.5;
constexpr double kFullSearchWeight = 2;
constexpr double kWeightPerSurprise = 1;

// Moves are drawn from that policy, at a temperature that halves its distance to the last every so often.
constexpr double kFirstTemperature = 1.0;
constexpr double kLastTemperature = 0.2;
constexpr double kCoolingInBoardWidths = 0.4;
constexpr double kUnsearchedTemperature = 0.4;

// Lengths of a game, in moves for each point of the board.
constexpr double kSettledLength = 0.04;  // For so long, a game may go on with nothing in doubt.
constexpr double kEarliestAudit = 0.3;
constexpr double kLatestAudit = 0.7;
constexpr double kUnsearchedLength = 0.8;
constexpr double kLongest = 2;
constexpr double kPlayedToTheEnd = 0.15;
constexpr int kLeastSideToStopEarly =
    9;  // Below it a whole board can hang on one group, and games are cheap.

constexpr double kCalmCertainty = 0.85;
constexpr float kSureOwner = 0.6F;
constexpr int kStonesThatMatter = 3;
constexpr float kDispute = 1;  // A gap between two opinions on a point.

constexpr int kMovesPerOwnership = 5;  // In the record. It is odd, so that both colours have their say.
constexpr double kSwingPerSurprise = 4;
constexpr int kMostMovesBack = 12;  // A fight is lost some moves before the search sees it.

constexpr double kLeastResignedMargin = 2.5;

// Those whose Point::index passes the test.
template <class Test>
int count_stones(const Board& board, Test test) {
  int count = 0;
  for (int index = 0; index < board.point_count(); ++index)
    count += board.at(Point::from_index(index, board.size())) && test(index);
  return count;
}

float sign_of(std::optional<Color> color) {
  return static_cast<float>(int{color == Color::kBlack} - int{color == Color::kWhite});
}

bool was_visited(Move move, const SearchReport& report) {
  return std::ranges::count(report.candidates, move, &Candidate::move) > 0;
}

std::vector<MovePrior> best_of(std::vector<MovePrior> policy) {
  policy.resize(std::min<std::size_t>(policy.size(), kMaxPolicyMoves));
  return policy;
}

double divergence(const std::vector<MovePrior>& policy, const std::vector<MovePrior>& priors) {
  constexpr double kLeast = 1e-4;
  double sum = 0;
  for (const auto& [move, share] : policy) {
    const auto found = std::ranges::find(priors, move, &MovePrior::move);
    sum += share * std::log((share + kLeast) / (found->prior + kLeast));
  }
  return std::clamp(sum, 0.0, kMostSurprise);
}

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
  double before = 0;
  double after = std::numeric_limits<float>::min();
  for (auto& [move, prior] : priors) {
    const auto found = std::ranges::find(report.candidates, move, &Candidate::move);
    if (found == report.candidates.end()) continue;
    const auto visits = static_cast<double>(found->visits);
    const double points = found->score_lead - usual.area_lead +
                          kWinInBoardWidths * size.side() * (found->win_rate - usual.win_rate);
    double logit = std::clamp(kLogitPerPoint * points * visits / (visits + kDoubtedVisits), -10.0, 10.0);
    if (move.is_pass()) logit += terms.counts_territory ? kPassLogitUnderTerritory : kPassLogitUnderArea;
    before += prior;
    after += prior = static_cast<float>(std::pow(prior, 1 / kPriorTemperature) * std::exp(logit));
  }
  for (auto& [move, prior] : priors) {
    if (was_visited(move, report)) prior = static_cast<float>(std::min(prior * before / after, 1.0));
  }
  std::ranges::stable_sort(priors, std::greater(), &MovePrior::prior);
  return priors;
}

SelfPlayGame::SelfPlayGame(Opening opening, const Effort& effort, std::uint64_t seed)
    : record_(opening.record()),
      game_(std::move(opening.game)),
      teacher_(opening.teacher),
      rough_moves_(opening.rough_moves),
      evens_komi_(opening.evens_komi && effort.visits > 0),
      full_searches_(opening.full_searches),
      first_temperature_(opening.varies_first_moves ? kFirstTemperature : kLastTemperature),
      effort_(effort),
      random_(seed),
      plays_to_the_end_(opening.terms.passes_are_final || game_.size().side() < kLeastSideToStopEarly ||
                        happens(kPlayedToTheEnd, random_)),
      audited_move_(static_cast<std::size_t>(
          game_.size().points() * std::uniform_real_distribution(kEarliestAudit, kLatestAudit)(random_))),
      step_(is_over() ? Step::kPlayouts : next_move_step()) {
  // A game that is cut short has to be counted with its dead stones gone.
  if (effort.visits == 0) record_.terms.passes_are_final = false;
}

bool SelfPlayGame::is_over() const {
  const bool was_counted = teacher_ != nullptr && teacher_->black_lead;
  return was_counted || game_.consecutive_passes() >= 2 ||
         static_cast<double>(game_.moves().size()) >=
             game_.size().points() * (effort_.visits == 0 ? kUnsearchedLength : kLongest);
}

bool SelfPlayGame::is_settled() const {
  return !plays_to_the_end_ && settled_moves_ > kSettledLength * game_.size().points();
}

bool SelfPlayGame::is_calm() const {
  const auto is_in_doubt = [&](int index) { return std::abs(ownership_[index]) < kSureOwner; };
  return !trial_ && certainty(ownership_) >= kCalmCertainty &&
         count_stones(game_.board(), is_in_doubt) < kStonesThatMatter;
}

SelfPlayGame::Step SelfPlayGame::next_move_step() const {
  return effort_.visits == 0 || rough_moves_ > 0 || evens_komi_ ? Step::kPolicy : Step::kQuickSearch;
}

SearchRequest SelfPlayGame::next_request() const {
  SearchRequest request = make_request(game_, game_.to_move());
  request.komi = record_.terms.komi;
  request.counts_territory = record_.terms.counts_territory && !trial_;
  request.collect_ownership = step_ != Step::kPolicy;
  if (step_ == Step::kPlayouts) return as_count(std::move(request));
  request.passes_are_final = record_.terms.passes_are_final || trial_;
  request.bans = trial_bans();
  request.widens_root = false;
  const int quick = std::min(effort_.visits, effort_.quick_visits);
  const int visits = step_ == Step::kFullSearch ? effort_.visits - quick : quick;
  request.max_visits = step_ == Step::kPolicy ? 0 : is_calm() ? (visits + 1) / 2 : visits;
  request.root_noise = step_ == Step::kFullSearch ? kRootNoise : 0;
  return request;
}

bool SelfPlayGame::take_answer(const Answer& answer) {
  if (step_ == Step::kPlayouts) return take_playouts(answer.ownership_for_black(game_.to_move()));
  if (step_ == Step::kPolicy) {
    take_policy(answer);
  } else {
    take_search(answer);
  }
  return false;
}

void SelfPlayGame::play(Ply ply) {
  game_.play(game_.to_move(), ply.move);
  record_.plies.push_back(std::move(ply));
  const bool is_audited = game_.moves().size() == audited_move_ && !ownership_.empty() && !trial_;
  step_ = is_over() || is_settled() || is_audited ? Step::kPlayouts : next_move_step();
}

void SelfPlayGame::take_policy(const Answer& answer) {
  if (rough_moves_ > 0) {
    --rough_moves_;
    play({draw_move(answer.priors, kRoughTemperature, random_)});
  } else if (std::exchange(evens_komi_, false)) {
    const double komi = record_.terms.komi + sign_of(game_.to_move()) * answer.report.score_lead;
    record_.terms.komi =
        static_cast<float>(std::round(2 * komi + std::normal_distribution<>(0, 2)(random_)) / 2);
    step_ = next_move_step();
  } else {
    // The policy is its own target, or training on such games would let it decay.
    Ply ply{draw_move(answer.priors, kUnsearchedTemperature, random_), teacher_ == nullptr};
    if (ply.is_example) ply.policy = best_of(answer.priors);
    play(std::move(ply));
  }
}

bool SelfPlayGame::wants_full_search(double surprise, double score_stdev) {
  const double unrest = score_stdev / (kUsualStdevInBoardWidths * game_.size().side());
  return effort_.visits > effort_.quick_visits &&
         (trial_ || searched_moves_ < full_searches_ || surprise * unrest > kSurpriseForFullSearch ||
          happens(effort_.full_share, random_));
}

void SelfPlayGame::take_search(const Answer& answer) {
  const SearchReport& report = answer.report;
  std::vector<MovePrior> priors = answer.priors;
  // The root gets more moves as its visits grow.
  for (const Candidate& candidate : report.candidates) {
    if (std::ranges::count(priors, candidate.move, &MovePrior::move) == 0)
      priors.push_back({candidate.move, static_cast<float>(candidate.prior)});
  }
  std::vector<MovePrior> policy = improve_policy(priors, report, game_.size(), record_.terms);
  const double surprise = divergence(policy, priors);
  if (step_ == Step::kQuickSearch && wants_full_search(surprise, report.score_stdev)) {
    step_ = Step::kFullSearch;
    return;
  }

  Ply ply{.is_example = true};
  ply.weight = static_cast<float>((is_calm() ? kCalmWeight : 1) *
                                  (step_ == Step::kFullSearch ? kFullSearchWeight : 1) *
                                  (1 + kWeightPerSurprise * surprise));
  const OwnershipMap before = std::exchange(ownership_, answer.ownership_for_black(game_.to_move()));
  // A trial has terms and moves that the record does not show.
  if (!trial_) {
    const Estimate own = expected_value(policy, report);
    const double sign = sign_of(game_.to_move());
    ply.value = {0.5 + sign * (own.win_rate - 0.5), sign * own.area_lead + record_.terms.komi};
    ply.policy = best_of(policy);
    if (searched_moves_ % kMovesPerOwnership == 0) ply.ownership = ownership_;
    note_doubt(swing(before, ownership_) + kSwingPerSurprise * surprise);
  }
  settled_moves_ = certainty(ownership_) >= kSettledCertainty ? settled_moves_ + 1 : 0;

  std::erase_if(policy, [&](MovePrior move) { return !was_visited(move.move, report); });
  const double cooling = std::exp2(-searched_moves_++ / (kCoolingInBoardWidths * game_.size().side()));
  ply.move = draw_move(policy, std::lerp(kLastTemperature, first_temperature_, cooling), random_);
  play(std::move(ply));
}

bool SelfPlayGame::take_playouts(const OwnershipMap& by_playouts) {
  if (ownership_.empty()) ownership_ = by_playouts;
  const int disputed = count_stones(
      game_.board(), [&](int index) { return std::abs(ownership_[index] - by_playouts[index]) > kDispute; });
  if (!trial_) note_doubt(disputed);
  const bool is_agreed = disputed < kStonesThatMatter;
  if (!is_agreed && game_.consecutive_passes() >= 2 && !trial_ && !record_.terms.passes_are_final) {
    start_trial(by_playouts);
  } else if (is_over() || (is_agreed && is_settled() && is_calm())) {
    label(by_playouts);
    return true;
  }
  settled_moves_ = 0;
  step_ = next_move_step();
  return false;
}

// The square favours one great swing over many small ones.
void SelfPlayGame::note_doubt(double points) {
  restart_odds_.resize(game_.moves().size() + 1);
  restart_odds_.back() += points * points;
}

std::optional<Opening> SelfPlayGame::restart() {
  if (std::reduce(restart_odds_.begin(), restart_odds_.end()) == 0) return std::nullopt;
  const int moves = std::discrete_distribution(restart_odds_.begin(), restart_odds_.end())(random_) -
                    std::uniform_int_distribution(1, std::min(kMostMovesBack, game_.size().side()))(random_);
  Opening opening{.game = game_,
                  .terms = record_.terms,
                  .is_held_out = record_.is_held_out,
                  .full_searches = game_.size().side() / 2};
  while (std::ssize(opening.game.moves()) > std::max(moves, 0)) opening.game.undo();
  return opening;
}

// The passes are taken back, and are final from now on.
void SelfPlayGame::start_trial(const OwnershipMap& by_playouts) {
  while (game_.consecutive_passes() > 0 && game_.undo()) record_.plies.pop_back();
  plays_to_the_end_ = true;
  trial_ = {by_playouts, game_.moves().size() + 2 * static_cast<std::size_t>(game_.size().side())};
  for (std::size_t i = 0; i < by_playouts.size(); ++i) {
    if (std::abs(ownership_[i] - by_playouts[i]) <= kDispute) trial_->claims[i] = 0;
  }
}

// A network that believes in a group would not attack it, so it has to play where the playouts claim points.
std::vector<MoveBan> SelfPlayGame::trial_bans() const {
  if (!trial_ || game_.moves().size() > trial_->last_forced_move) return {};
  const Color mover = game_.to_move();
  const Board& board = game_.board();
  const auto is_claimed = [&](Point point) {
    return sign_of(mover) * trial_->claims[point.index(board.size())] > 0;
  };
  const auto is_target = [&](Point point) { return board.at(point) == opponent(mover) && is_claimed(point); };
  const std::vector<Point> points = board.points();
  if (std::ranges::none_of(points, is_target)) return {};
  MoveBan ban{mover, {Move::pass()}};
  for (const Point point : points) {
    if (!is_claimed(point) && std::ranges::none_of(board.neighbors(point), is_target))
      ban.moves.emplace_back(point);
  }
  return {ban};
}

// After final passes the board itself decides: everywhere if the rules say so, and else what is in dispute.
void SelfPlayGame::label(const OwnershipMap& by_playouts) {
  const std::vector<std::optional<Color>> owners = area_owners(game_.board());
  OwnershipMap ownership = by_majority(by_playouts);
  for (std::size_t i = 0; game_.consecutive_passes() >= 2 && i < ownership.size(); ++i) {
    const bool is_tried = trial_ && std::abs(ownership_[i] - by_playouts[i]) > kDispute;
    if (record_.terms.passes_are_final || is_tried) ownership[i] = sign_of(owners[i]);
  }
  record_.end_with(std::move(ownership));
  if (teacher_ != nullptr) trust_teacher();
}

// Strong players know their result better than a network that finishes their game.
void SelfPlayGame::trust_teacher() {
  double lead = record_.outcome.area_lead - record_.terms.komi;
  if (teacher_->winner == Color::kBlack) lead = std::max(lead, kLeastResignedMargin);
  if (teacher_->winner == Color::kWhite) lead = std::min(lead, -kLeastResignedMargin);
  lead = teacher_->black_lead.value_or(lead);
  record_.outcome = outcome_of(lead, record_.terms.komi);
}

}  // namespace hayago::selfplay
