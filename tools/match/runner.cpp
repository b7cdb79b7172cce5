#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "engine/base/clock.hpp"
#include "tools/match/referee.hpp"
#include "tools/match/roster.hpp"
#include "tools/match/statistics.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{250};
constexpr double kReportInterval = 60;  // Seconds.
// The report grows with the match, so a long one renews it less often.
constexpr double kLargestShareForReport = 0.05;

// Hands fixtures to the workers, and their games to the writer.
class Runner {
 public:
  Runner(const Plan& plan, Roster& roster, std::deque<Fixture> fixtures, StopFlag& stop)
      : plan_(plan),
        roster_(roster),
        stop_(stop),
        openings_(make_openings(plan.settings.size, plan.settings.opening_moves, (plan.games + 1) / 2,
                                plan.settings.seed)),
        concurrency_(std::min(plan.concurrency, static_cast<int>(fixtures.size()))),
        waiting_(std::move(fixtures)) {}

  Throughput run(Store& store, Standings& standings, Console& console) {
    std::vector<std::jthread> workers;
    try {
      for (int worker = 0; worker < concurrency_; ++worker) {
        workers.emplace_back([this](Referee referee) { work(referee); },
                             Referee(plan_.settings, roster_.make_judge(), stop_));
      }
      return write_results(store, standings, console);
    } catch (...) {
      stop_ = true;
      throw;
    }
  }

 private:
  void work(Referee& referee) {
    for (std::unique_lock lock(mutex_); !stop_ && !waiting_.empty();) {
      const Fixture fixture = waiting_.front();
      waiting_.pop_front();
      ++in_progress_;
      lock.unlock();
      try {
        std::optional<FinishedGame> game = play(fixture, referee);
        lock.lock();
        if (game) finished_.push_back(*std::move(game));
      } catch (...) {
        stop_ = true;
        if (!lock) lock.lock();
        if (!failure_) failure_ = std::current_exception();
      }
      --in_progress_;
      handed_in_.notify_one();
    }
  }

  // The finished games, and how many are waiting or in progress.
  std::pair<std::vector<FinishedGame>, int> collect() {
    std::unique_lock lock(mutex_);
    const auto games_left = [&] { return (stop_ ? 0 : static_cast<int>(waiting_.size())) + in_progress_; };
    handed_in_.wait_for(lock, kProgressInterval, [&] { return !finished_.empty() || games_left() == 0; });
    return {std::exchange(finished_, {}), games_left()};
  }

  std::optional<FinishedGame> play(const Fixture& fixture, Referee& referee) {
    auto black = roster_.take(fixture.black);
    auto white = roster_.take(fixture.white);
    auto game = referee.play(fixture, openings_[fixture.opening], *black, *white);
    roster_.put_back(fixture.black, std::move(black));
    roster_.put_back(fixture.white, std::move(white));
    const bool timed = plan_.is_timed(fixture.black) || plan_.is_timed(fixture.white);
    if (game) game->record.fair_timing = !timed || concurrency_ == 1;
    return game;
  }

  Throughput write_results(Store& store, Standings& standings, Console& console) {
    const SteadyClock clock;
    const double start = clock.now();
    double next_report = start + kReportInterval;
    Throughput throughput;
    for (;;) {
      auto [games, games_left] = collect();
      throughput.seconds = clock.now() - start;
      store.add(games);
      for (FinishedGame& game : games) {
        throughput.add(game.record);
        count(std::move(game.record), standings, console);
      }
      if (games_left == 0 && failure_) std::rethrow_exception(failure_);
      if (games_left == 0) return throughput;
      if (!stop_) console.show_progress(format_progress(standings, throughput, games_left));
      if (const double now = clock.now(); now >= next_report) {
        store.write_report(make_report(standings, store.folder()));
        next_report = now + std::max(kReportInterval, (clock.now() - now) / kLargestShareForReport);
      }
    }
  }

  void count(GameRecord record, Standings& standings, Console& console) {
    if (is_forfeit(record.ending)) console.say(fmt::format("game {}: {}", record.number, record.detail));
    const int pairing = standings.schedule().fixture(record.number).pairing;
    standings.add(std::move(record));
    const std::scoped_lock lock(mutex_);
    if (standings.is_decided(pairing))
      std::erase_if(waiting_, [&](const Fixture& next) { return next.pairing == pairing; });
  }

  const Plan& plan_;
  Roster& roster_;
  StopFlag& stop_;
  std::vector<Opening> openings_;
  int concurrency_;

  std::mutex mutex_;
  std::condition_variable handed_in_;
  std::deque<Fixture> waiting_;
  int in_progress_ = 0;
  std::vector<FinishedGame> finished_;
  std::exception_ptr failure_;
};

}  // namespace

Throughput play_games(Roster& roster, Store& store, Standings& standings, Console& console, StopFlag& stop) {
  const Plan& plan = roster.plan();
  std::vector<Fixture> missing = standings.missing(plan.games, plan.shard);
  std::erase_if(missing, [&](const Fixture& fixture) {
    return plan.origins[fixture.black] == Origin::kResting || plan.origins[fixture.white] == Origin::kResting;
  });
  std::string line =
      fmt::format("{} played, {} to play", count_of(standings.games().size(), "game"), missing.size());
  if (!missing.empty())
    line += fmt::format(", {} at a time", std::min<std::size_t>(plan.concurrency, missing.size()));
  console.say(line);
  return Runner(plan, roster, {missing.begin(), missing.end()}, stop).run(store, standings, console);
}

}  // namespace hayago::match
