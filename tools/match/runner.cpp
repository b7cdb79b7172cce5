#include "tools/match/runner.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "engine/base/clock.hpp"
#include "tools/match/referee.hpp"
#include "tools/match/statistics.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{250};
constexpr double kReportInterval = 60;  // Seconds.
// The report grows with the match, so a long one renews it less often.
constexpr double kLargestShareForReport = 0.05;

// Hands fixtures to the workers, and their games to the writer.
class Exchange {
 public:
  struct Delivery {
    std::vector<FinishedGame> games;
    int games_left = 0;  // Waiting or in progress.
    std::exception_ptr failure;
  };

  explicit Exchange(std::deque<Fixture> fixtures) : waiting_(std::move(fixtures)) {}

  std::optional<Fixture> take() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return std::nullopt;
    const Fixture fixture = waiting_.front();
    waiting_.pop_front();
    ++in_progress_;
    return fixture;
  }

  // Once for each fixture taken.
  void hand_in(std::optional<FinishedGame> game, std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    if (game) delivery_.games.push_back(*std::move(game));
    if (!delivery_.failure) delivery_.failure = std::move(failure);
    --in_progress_;
    handed_in_.notify_one();
  }

  template <typename Predicate>
  void cancel_if(Predicate predicate) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, predicate);
  }

  Delivery collect() {
    std::unique_lock lock(mutex_);
    const auto games_left = [&] { return static_cast<int>(waiting_.size()) + in_progress_; };
    handed_in_.wait_for(lock, kProgressInterval,
                        [&] { return !delivery_.games.empty() || games_left() == 0; });
    delivery_.games_left = games_left();
    return std::exchange(delivery_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable handed_in_;
  std::deque<Fixture> waiting_;
  int in_progress_ = 0;
  Delivery delivery_;
};

class Runner {
 public:
  Runner(const Plan& plan, Roster& roster, std::deque<Fixture> fixtures, StopFlag& stop)
      : plan_(plan),
        roster_(roster),
        stop_(stop),
        openings_(make_openings(plan.settings.size, plan.settings.opening_moves, (plan.games + 1) / 2,
                                plan.settings.seed)),
        concurrency_(std::min(plan.concurrency, static_cast<int>(fixtures.size()))),
        exchange_(std::move(fixtures)) {}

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
    while (!stop_) {
      const std::optional<Fixture> fixture = exchange_.take();
      if (!fixture) return;
      try {
        exchange_.hand_in(play(*fixture, referee), nullptr);
      } catch (...) {
        stop_ = true;
        exchange_.hand_in(std::nullopt, std::current_exception());
      }
    }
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
      if (stop_) exchange_.cancel_if([](const Fixture&) { return true; });
      Exchange::Delivery delivery = exchange_.collect();
      throughput.seconds = clock.now() - start;
      store.add(delivery.games);
      for (FinishedGame& game : delivery.games) {
        throughput.add(game.record);
        count(std::move(game.record), standings, console);
      }
      if (delivery.failure) std::rethrow_exception(delivery.failure);
      if (delivery.games_left == 0) return throughput;
      if (!stop_) console.show_progress(format_progress(standings, throughput, delivery.games_left));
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
    if (standings.is_decided(pairing)) {
      exchange_.cancel_if([&](const Fixture& fixture) { return fixture.pairing == pairing; });
    }
  }

  const Plan& plan_;
  Roster& roster_;
  StopFlag& stop_;
  std::vector<Opening> openings_;
  int concurrency_;
  Exchange exchange_;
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
