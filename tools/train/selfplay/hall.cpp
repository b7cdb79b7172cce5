#include "tools/train/selfplay/hall.hpp"

#include <utility>

#include "engine/search/settings.hpp"

namespace hayago::selfplay {
namespace {

constexpr std::chrono::milliseconds kHandOverInterval{250};
constexpr int kLeafPlayoutsForLabels = 16;
// Scouts skip the opening, which decides more of a game the smaller the board is.
constexpr double kSideForAllScouting = 19;
constexpr int kLeastSideToScout = 9;

}  // namespace

Hall::Table::Table(const SearchSettings& settings, const std::shared_ptr<NodePool>& pool)
    : playing(settings, pool),
      counting({.leaf_playouts = kLeafPlayoutsForLabels, .prior = PriorSource::kPatterns}, pool) {}

Hall::Hall(const RunPlan& plan) : plan_(plan) {
  const auto pool = std::make_shared<NodePool>(node_bytes(plan.settings.memory_mib));
  for (int table = 0; table < plan.concurrency; ++table) tables_.emplace_back(plan.settings, pool);
}

bool Hall::play(Scheduler& scheduler, const std::function<bool(Finished)>& take) {
  is_pausing_ = false;
  busy_tables_ = plan_.concurrency;
  for (Table& table : tables_) advance(table, scheduler);
  for (std::unique_lock lock(mutex_); busy_tables_ > 0 || !finished_.records.empty(); lock.lock()) {
    has_news_.wait_for(lock, kHandOverInterval, [this] { return busy_tables_ == 0 || has_backlog(); });
    Finished finished = std::exchange(finished_, {});
    handed_over_.notify_all();
    lock.unlock();
    try {
      if (!take(std::move(finished))) is_pausing_ = true;
    } catch (...) {
      give_up();
    }
  }
  if (failure_) std::rethrow_exception(failure_);
  return !is_pausing_;
}

Totals Hall::totals() {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

void Hall::advance(Table& table, Scheduler& scheduler) {
  try {
    if (!is_pausing_ && (table.scout || table.game || start_game(table))) {
      scheduler.submit({.search = &table.search(),
                        .request = table.next_request(),
                        .finished = [this, &table, &scheduler](const std::exception_ptr& failure) {
                          take_answer(table, failure);
                          advance(table, scheduler);
                        }});
      return;
    }
  } catch (...) {
    give_up();
  }
  const std::scoped_lock lock(mutex_);
  if (--busy_tables_ == 0) has_news_.notify_one();
}

void Hall::take_answer(Table& table, const std::exception_ptr& failure) try {
  if (failure) std::rethrow_exception(failure);
  if (!table.asks_playouts()) table.visits += table.playing.progress().visits;
  const Answer answer{table.search().report(), table.search().priors()};
  if (table.scout) {
    auto [trip, opening] = table.scout->take_answer(answer);
    if (trip) hand_in(*std::move(trip), 0);
    if (!opening) return;
    table.scout.reset();
    table.game.emplace(*std::move(opening), plan_.effort(), table.seed);
  } else if (table.game->take_answer(answer)) {
    table.restart = table.game->restart();
    hand_in(table.game->record(), std::exchange(table.visits, 0));
    table.game.reset();
  }
} catch (...) {
  give_up();
}

void Hall::hand_in(Record record, std::uint64_t visits) {
  const std::string line = format_record(record);
  std::unique_lock lock(mutex_);
  handed_over_.wait(lock, [this] { return !has_backlog(); });
  ++(record.is_hasty ? totals_.trips : totals_.games);
  totals_.moves += record.is_hasty ? 0 : record.plies.size();
  totals_.visits += visits;
  finished_.lines += line;
  finished_.records.push_back(std::move(record));
  if (has_backlog()) has_news_.notify_one();
}

bool Hall::has_backlog() const { return std::ssize(finished_.records) >= plan_.concurrency; }

bool Hall::start_game(Table& table) {
  const std::uint64_t number = next_game_++ * plan_.shard.count + plan_.shard.index - 1;
  std::seed_seq seeds{plan_.settings.seed, plan_.settings.seed >> 32, number};
  Random random(seeds);
  std::optional<Opening> opening = plan_.opening(number, random);
  if (!opening) return false;
  table.seed = random();
  table.playing.reset(table.seed);
  table.counting.reset(table.seed);
  const Effort effort = plan_.effort();
  const int side = opening->game.size().side();
  const double scale = side < kLeastSideToScout ? 0 : std::min(side / kSideForAllScouting, 1.0);
  // Games without a search are for a network that has no ownership to swing.
  const bool is_scouted = happens(scale * plan_.scouted_share, random) && effort.visits > 0;
  if (table.restart && happens(plan_.restart_share, random)) {
    table.game.emplace(*std::exchange(table.restart, {}), effort, table.seed);
  } else if (is_scouted) {
    table.scout.emplace(*std::move(opening), plan_.trips, random());
  } else {
    table.game.emplace(*std::move(opening), effort, table.seed);
  }
  return true;
}

void Hall::give_up() {
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = std::current_exception();
  is_pausing_ = true;
}

}  // namespace hayago::selfplay
