#include "tools/match/roster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/play/request.hpp"
#include "engine/search/memory.hpp"
#include "kernels/backends.hpp"
#include "tools/match/referee.hpp"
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
  const auto found = std::ranges::find(engines_, options, &OpenEngine::options);
  if (found != engines_.end()) return found->engine;
  SharedEngine engine{std::make_shared<Evaluator>(options, notify_, given_)};
  if (!engine.evaluator->info().limits.is_cpu) {
    engine.scheduler = std::make_shared<Scheduler>(engine.evaluator, machine_.search.threads,
                                                   /*is_shared=*/true);
  }
  engines_.push_back({options, engine});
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

}  // namespace hayago::match
