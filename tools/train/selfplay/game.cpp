#include "tools/train/selfplay/game.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "engine/go/scoring.hpp"
#include "engine/play/request.hpp"
#include "engine/search/settings.hpp"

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

constexpr std::chrono::milliseconds kWriteInterval{250};
constexpr int kLeafPlayoutsForLabels = 16;

// Each table plays one game after another. Its work is done by whichever thread finished its last search.
class Hall {
 public:
  Hall(Scheduler& scheduler, const RunPlan& plan) : scheduler_(scheduler), plan_(plan) {
    const auto pool = std::make_shared<NodePool>(node_bytes(plan.settings.memory_mib));
    for (int table = 0; table < plan.concurrency; ++table) tables_.emplace_back(plan.settings, pool);
  }

  Totals run(const std::function<void(std::string_view, const Totals&)>& write) {
    busy_tables_ = plan_.concurrency;
    for (Table& table : tables_) advance(table, nullptr);
    for (std::unique_lock lock(mutex_); busy_tables_ > 0 || !lines_.empty(); lock.lock()) {
      all_done_.wait_for(lock, kWriteInterval, [this] { return busy_tables_ == 0; });
      const std::string lines = std::exchange(lines_, {});
      const Totals totals = totals_;
      lock.unlock();
      try {
        if (!lines.empty()) write(lines, totals);
      } catch (...) {
        give_up();
      }
    }
    if (failure_) std::rethrow_exception(failure_);
    return totals_;
  }

 private:
  struct Table {
    Table(const SearchSettings& settings, const std::shared_ptr<NodePool>& pool)
        : playing(settings, pool),
          counting({.leaf_playouts = kLeafPlayoutsForLabels, .prior = PriorSource::kPatterns}, pool) {}

    Search& search() { return game->is_over() ? counting : playing; }

    Search playing;
    Search counting;
    std::optional<SelfPlayGame> game;
    Totals totals;  // Of the game.
  };

  void advance(Table& table, const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
      if (table.game) take_answer(table);
      if (!is_giving_up_ && (table.game || start_game(table))) {
        scheduler_.submit(
            {.search = &table.search(),
             .request = table.game->next_request(),
             .finished = [this, &table](const std::exception_ptr& error) { advance(table, error); }});
        return;
      }
    } catch (...) {
      give_up();
    }
    const std::scoped_lock lock(mutex_);
    if (--busy_tables_ == 0) all_done_.notify_one();
  }

  void take_answer(Table& table) {
    if (!table.game->take_answer(table.search())) {
      ++table.totals.moves;
      table.totals.visits += table.playing.progress().visits;
      return;
    }
    const std::string line = format_record(table.game->record());
    table.game.reset();
    const std::scoped_lock lock(mutex_);
    lines_ += line;
    totals_ = {totals_.games + 1, totals_.moves + table.totals.moves, totals_.visits + table.totals.visits};
    table.totals = {};
  }

  bool start_game(Table& table) {
    const std::uint64_t number = next_game_++ * plan_.shard.count + plan_.shard.index - 1;
    std::seed_seq seeds{plan_.settings.seed, plan_.settings.seed >> 32, number};
    Random random(seeds);
    std::optional<Opening> opening = plan_.opening(number, random);
    const std::uint64_t seed = random();
    if (!opening) return false;
    table.playing.reset(seed);
    table.counting.reset(seed);
    table.game.emplace(*std::move(opening), plan_.effort, seed);
    return true;
  }

  void give_up() {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    is_giving_up_ = true;
  }

  Scheduler& scheduler_;
  const RunPlan& plan_;
  std::deque<Table> tables_;
  std::atomic<std::uint64_t> next_game_ = 0;

  std::mutex mutex_;
  std::condition_variable all_done_;
  int busy_tables_ = 0;
  std::string lines_;
  Totals totals_;
  std::exception_ptr failure_;
  std::atomic<bool> is_giving_up_ = false;
};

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

Totals play_games(Scheduler& scheduler, const RunPlan& plan,
                  const std::function<void(std::string_view, const Totals&)>& write) {
  return Hall(scheduler, plan).run(write);
}

}  // namespace hayago::selfplay
