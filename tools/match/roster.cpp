#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "engine/base/clock.hpp"
#include "engine/play/request.hpp"
#include "engine/search/settings.hpp"
#include "kernels/backends.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {
namespace {

std::string shell_command(const Entrant& engine, Origin origin) {
  if (origin == Origin::kCommand || engine.directory.empty()) return engine.definition;
  std::string quoted;
  for (const char letter : engine.directory)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return fmt::format("cd -- '{}' || exit; {}", quoted, engine.definition);
}

constexpr std::size_t kLeastMemoryMib = 64;
// For each game whose leaves are on a card, another is ready to follow, or is between two searches.
constexpr double kGamesForEachInFlight = 2;
// Long before a tree has so many, its leaves fill a flight by themselves.
constexpr std::uint64_t kMostLeavesForeseen = 100'000;
// A leaf takes a node or a little more, and a tree keeps much of the searches before it.
constexpr double kNodesForEachLeaf = 4;
// A game has two. More are idle while the pairings in play change, since a player keeps its own.
constexpr std::size_t kMostTreesForEachGame = 4;

// A search starts with small flights, which grow with its tree.
double mean_flight_leaves(const SearchPlan& search) {
  const std::uint64_t wanted = std::clamp<std::uint64_t>(search.request.max_visits, 1, kMostLeavesForeseen);
  int flights = 0;
  for (std::uint64_t leaves = 0; leaves < wanted; ++flights) leaves += search.next_load(leaves, 0).visits;
  return static_cast<double>(wanted) / flights;
}

constexpr std::chrono::milliseconds kProgressInterval{250};
constexpr double kReportInterval = 60;  // Seconds.
// The report grows with the match, so a long one renews it less often.
constexpr double kLargestShareForReport = 0.05;

// How many games of this player keep the scheduler's cards busy, as far as their trees fit in the memory.
// So that it repeats exactly, a game is in one flight at a time.
int games_for_cards(const EngineOptions& player, const Plan& plan, const Scheduler& scheduler,
                    std::size_t memory_mib) {
  Evaluator& evaluator = scheduler.evaluator();
  const Pace pace = scheduler.pace_on(evaluator.devices());
  SearchRequest request = make_request(Game(plan.settings.size), Color::kBlack);
  request.max_playouts = player.move.playouts.value_or(kNoLimit);
  request.max_visits = player.move.visits.value_or(kNoLimit);
  const SearchPlan search(request, player.search,
                          evaluator.model_for(player.search.prior, plan.settings.size), pace);

  const double filling =
      kGamesForEachInFlight * pace.all_flights * search.room.visits / mean_flight_leaves(search);
  const double tree_bytes =
      kNodesForEachLeaf * static_cast<double>(search.request.max_visits) * sizeof(Node) +
      sizeof(NodePool::Slab);
  const auto trees = static_cast<double>(std::min(plan.engines.size(), kMostTreesForEachGame));
  const double fitting = static_cast<double>(memory_mib * kMebibyte) / (trees * tree_bytes);
  return static_cast<int>(std::clamp<double>(std::min(filling, fitting), 1, kMaxConcurrency));
}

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
        workers.emplace_back(&Runner::work, this, roster_.make_referee());
      }
      return write_results(store, standings, console);
    } catch (...) {
      stop_ = true;
      throw;
    }
  }

 private:
  void work(Referee referee) {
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

Roster::Roster(Plan plan, const EngineOptions& machine, Notify notify, const StopFlag& stop,
               std::optional<LoadedBackend> given)
    : plan_(std::move(plan)),
      machine_(machine),
      notify_(std::move(notify)),
      stop_(stop),
      given_(std::move(given)),
      idle_(plan_.engines.size()) {
  for (const std::string& name : plan_.variants) {
    const int player = plan_.settings.find_player(name);
    const Option& varied = find_option(name.substr(0, name.find('=')));
    if (const auto reason =
            why_idle(varied, *plan_.engines[player], *engine_of(player).evaluator, plan_.settings.size))
      throw UsageError("--vary: " + *reason);
  }
  share_machine(machine_, plan_, card_games());
  for (int player = 0; player < std::ssize(plan_.engines); ++player) {
    if (plan_.origins[player] != Origin::kResting) try_out(player);
  }
  judges_evaluator_ = open_for_judges();
}

std::unique_ptr<Contestant> Roster::take(int player) {
  {
    const std::scoped_lock lock(mutex_);
    if (auto& idle = idle_[player]; !idle.empty()) {
      std::unique_ptr<Contestant> contestant = std::move(idle.back());
      idle.pop_back();
      return contestant;
    }
  }
  const auto& options = plan_.engines[player];
  // Once the constructor has opened every backend, this only reads.
  if (options) return make_hayago_contestant(*options, engine_of(player), stop_);
  return make_external_contestant(shell_command(plan_.settings.players[player], plan_.origins[player]),
                                  plan_.timeout, stop_);
}

void Roster::put_back(int player, std::unique_ptr<Contestant> contestant) {
  const std::scoped_lock lock(mutex_);
  idle_[player].push_back(std::move(contestant));
}

// On a card, the leaves of many games share flights. A CPU gains nothing by that.
SharedEngine Roster::engine_for(const EvaluatorOptions& options) {
  for (const auto& [opened_with, engine] : engines_) {
    if (opened_with == options) return engine;
  }
  SharedEngine engine{std::make_shared<Evaluator>(options, notify_, given_)};
  if (!engine.evaluator->info().limits.is_cpu) {
    engine.scheduler = std::make_shared<Scheduler>(engine.evaluator, machine_.search.threads,
                                                   /*is_shared=*/true);
  }
  engines_.emplace_back(options, engine);
  return engine;
}

SharedEngine Roster::engine_of(int player) {
  const EngineOptions& options = *plan_.engines[player];
  SharedEngine engine = engine_for(options.evaluator);
  // A search against the clock must not queue behind other games.
  if (plan_.is_timed(player) || options.search.threads > 1) engine.scheduler = nullptr;
  return engine;
}

// None if any player needs cores of its own. Else what suits the hungriest, so that all trees have room.
int Roster::card_games() {
  int games = kMaxConcurrency;
  for (int player = 0; player < std::ssize(plan_.engines); ++player) {
    if (plan_.origins[player] == Origin::kResting) continue;
    const auto scheduler = plan_.engines[player] ? engine_of(player).scheduler : nullptr;
    if (!scheduler) return 0;
    games = std::min(games,
                     games_for_cards(*plan_.engines[player], plan_, *scheduler, machine_.search.memory_mib));
  }
  return games;
}

// On a card if a player is, and with a player's evaluator if that has the embedded weights.
std::shared_ptr<Evaluator> Roster::open_for_judges() {
  for (const auto& [options, engine] : engines_) {
    if (!engine.scheduler) continue;
    return options.weights.empty() ? engine.evaluator
                                   : engine_for({options.backend, options.devices}).evaluator;
  }
  for (const auto& [options, engine] : engines_) {
    if (options.weights.empty()) return engine.evaluator;
  }
  // They need no network, which takes longer to load than a game takes to count.
  return std::make_shared<Evaluator>([] { return Devices{make_cpu_backend(*embedded_weights())}; },
                                     embedded_weights(), /*may_fall_back=*/false, notify_);
}

void Roster::try_out(int player) {
  Entrant& entrant = plan_.settings.players[player];
  std::unique_ptr<Contestant> contestant = take(player);
  try {
    contestant->start_game(starting_game(plan_.settings), plan_.settings.time, 0);
    entrant.engine_version = contestant->version();
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(fmt::format("{} cannot play: it {}", entrant.name, forfeit.what()));
  }
  put_back(player, std::move(contestant));
}

void share_machine(const EngineOptions& machine, Plan& plan, int card_games) {
  const int players = static_cast<int>(plan.engines.size());
  if (plan.concurrency == kAutomatic) {
    int threads_a_game = 1;
    for (int player = 0; player < players; ++player) {
      const int own_threads = plan.engines[player] ? plan.engines[player]->search.threads : 1;
      threads_a_game = std::max(threads_a_game, plan.is_timed(player) ? machine.search.threads : own_threads);
    }
    plan.concurrency = std::max({1, machine.search.threads / threads_a_game, card_games});
  }
  for (int player = 0; player < players; ++player) {
    if (!plan.engines[player]) continue;
    SearchSettings& search = plan.engines[player]->search;
    // With one thread, a game at fixed visits repeats exactly.
    if (search.threads == kAutomatic) {
      search.threads = plan.is_timed(player) ? std::max(1, machine.search.threads / plan.concurrency) : 1;
    }
    if (search.memory_mib == kAutomatic) {
      // A player keeps its trees between games.
      const std::size_t trees = plan.engines.size() * plan.concurrency;
      search.memory_mib = std::max(kLeastMemoryMib, machine.search.memory_mib / trees);
    }
  }
}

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
