#include <deque>

#include "engine/search/memory.hpp"
#include "tools/train/selfplay/game.hpp"

namespace hayago::selfplay {
namespace {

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

Totals play_games(Scheduler& scheduler, const RunPlan& plan,
                  const std::function<void(std::string_view, const Totals&)>& write) {
  return Hall(scheduler, plan).run(write);
}

}  // namespace hayago::selfplay
