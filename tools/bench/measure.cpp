#include "tools/bench/measure.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <future>
#include <utility>
#include <vector>

#include "engine/base/system.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/player.hpp"
#include "engine/play/request.hpp"
#include "engine/search/scheduler.hpp"
#include "kernels/cpu/routines.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago::bench {
namespace {

// Launches overlap, so that one's last blocks do not leave the card half empty.
constexpr int kDeviceThreads = 4;
constexpr int kWavesPerLaunch = 32;
constexpr int kDeviceLeafPlayouts = 128;
constexpr int kHostLeafPlayouts = 16;
// Enough to take first-use costs out of a search: pinned memory, streams and the pattern classes.
constexpr std::uint64_t kDeviceWarmUpVisits = 4000;

class Stopwatch {
 public:
  explicit Stopwatch(const BackendInfo& backend)
      : card_(backend.pci_address), start_joules_(card_joules(card_)) {}

  double seconds() const { return SteadyClock().now() - start_; }

  void stop(Measurement& measurement) const {
    measurement.seconds = seconds();
    const std::optional<double> joules = card_joules(card_);
    if (joules && start_joules_ && *joules > *start_joules_) measurement.joules = *joules - *start_joules_;
  }

 private:
  std::string card_;
  std::optional<double> start_joules_;
  double start_ = SteadyClock().now();
};

// Plain sums, so they do not depend on how the playouts were shared among leaves, batches and threads.
struct Sums {
  enum Field : std::uint8_t { kPlayouts, kHalfWins, kScore, kScoreSquared, kMoves, kAmaf };
  std::array<std::int64_t, kAmaf + kMaxPoints * sizeof(AmafCount)> values{};

  void add(const LeafResult& result, int playouts) {
    values[kPlayouts] += playouts;
    values[kHalfWins] += result.totals.black_half_wins;
    values[kScore] += result.totals.score;
    values[kScoreSquared] += result.totals.score_squared;
    values[kMoves] += result.totals.moves;
    const auto counters = std::as_bytes(result.amaf);
    for (std::size_t i = 0; i < counters.size(); ++i)
      values[kAmaf + i] += static_cast<std::uint8_t>(counters[i]);
  }

  double mean(Field field) const {
    return static_cast<double>(values[field]) / static_cast<double>(values[kPlayouts]);
  }
};

// Plays `count` playouts, the odd ones in a leaf of their own.
void play_range(Batch& batch, const PlayoutJob& job, int each, std::uint64_t first, std::uint64_t count,
                Sums& sums) {
  const std::span<Leaf> leaves = batch.leaves().first((count + each - 1) / each);
  fill_with_root(leaves, each, first);
  leaves.back().playouts = count - (leaves.size() - 1) * each;
  batch.submit(job, static_cast<int>(leaves.size()));
  batch.wait();
  for (int leaf = 0; leaf < std::ssize(leaves); ++leaf) sums.add(batch.result(leaf), leaves[leaf].playouts);
}

// Runs all at once, each until the monitor or its own playouts stop it.
void run_all(Scheduler& scheduler, std::deque<Search>& searches, const SearchRequest& request,
             const std::function<bool(const SearchProgress&)>& monitor) {
  std::vector<std::future<std::exception_ptr>> outcomes;
  std::exception_ptr failure;
  try {
    for (Search& search : searches)
      outcomes.push_back(scheduler.start({.search = &search, .request = request, .monitor = monitor}));
  } catch (...) {
    failure = std::current_exception();
  }
  for (auto& outcome : outcomes) {
    if (const std::exception_ptr own = outcome.get()) failure = own;
  }
  if (failure) std::rethrow_exception(failure);
}

auto start_each(const auto& batches, const auto& work) {
  std::vector<std::future<decltype(work(nullptr))>> threads;
  threads.reserve(batches.size());
  for (const auto& batch : batches) threads.push_back(std::async(std::launch::async, work, batch.get()));
  return threads;
}

// With a batch for each thread, enough to fill a large card.
constexpr int kDevicePositions = 128;

SearchRequest request_for(const Task& task) {
  SearchRequest request{.position = task.position,
                        .history = {hash_stones(task.position)},
                        .komi = task.komi,
                        .max_visits = task.visits,
                        .max_playouts = task.playouts};
  request.past = make_request(game_of(request), task.position.to_move).past;
  return request;
}

struct Trial {
  BoardSize size;
  const char* rules;
  const char* visits;
};

constexpr int kMoves = 3;           // The later ones reuse the tree.
constexpr double kLeadStep = 0.01;  // In points. Coarse beside the differences between compilers.

void add_trial(const Trial& trial, boost::crc_32_type& crc) {
  EngineOptions options;
  options.evaluator.network_kernel = NetworkKernel::kGeneral;  // It rounds alike on every processor.
  for (const auto& [name, value] :
       {std::pair{"backend", "cpu"}, {"seed", "0"}, {"rules", trial.rules}, {"visits", trial.visits}})
    find_option(name).set(options, value);
  Player player(options, std::make_shared<SteadyClock>(), Notify());
  Game game(trial.size, kDefaultKomi, rules_for(options));
  for (int move = 0; move < kMoves; ++move) {
    const Decision decision = player.genmove(game, game.to_move());
    crc.process_bytes(&decision.playouts, sizeof decision.playouts);
    // A small change in the playouts' share moves the lead, but no visit.
    const std::int64_t lead = std::llround(decision.report.score_lead / kLeadStep);
    crc.process_bytes(&lead, sizeof lead);
    for (const Candidate& candidate : decision.report.candidates) {
      crc.process_bytes(&candidate.visits, sizeof candidate.visits);
      crc.process_bytes(candidate.variation.data(), std::span(candidate.variation).size_bytes());
    }
    game.play(game.to_move(), decision.move);
  }
}

}  // namespace

int playout_threads(const BackendInfo& backend, int threads) {
  return backend.limits.is_cpu ? threads : kDeviceThreads;
}

Measurement measure_playouts(const std::shared_ptr<Evaluator>& evaluator, const Task& task) {
  const Devices& devices = evaluator->devices();
  const BackendInfo& backend = evaluator->info();
  const int usual = backend.limits.is_cpu ? kHostLeafPlayouts : kDeviceLeafPlayouts;
  const int each = task.settings.leaf_playouts > 0 ? task.settings.leaf_playouts : usual;
  const PlayoutJob job{.roots = {{prepare_start(task.position), static_cast<float>(task.komi)}},
                       .kind = task.settings.playout_kind,

                       .seed = task.settings.seed,
                       .collect_amaf = task.collect_amaf};
  const int leaves = std::clamp(backend.limits.resident_playouts * kWavesPerLaunch / each, 1,
                                backend.limits.is_cpu ? 1 : kMaxBatchLeaves);
  const std::uint64_t batch_playouts = static_cast<std::uint64_t>(leaves) * each;

  std::vector<std::unique_ptr<Batch>> batches(playout_threads(backend, task.settings.threads) *
                                              devices.size());
  for (std::size_t i = 0; auto& batch : batches) {
    batch = devices[i++ % devices.size()]->make_batch(leaves);
    Sums warm_up;
    play_range(*batch, job, each, 0, backend.limits.is_cpu ? 1 : batch_playouts, warm_up);
  }

  const Stopwatch stopwatch(backend);
  std::atomic<std::uint64_t> claimed = 0;
  const auto work = [&](Batch* batch) {
    Sums sums;
    do {
      const std::uint64_t first = claimed.fetch_add(batch_playouts);
      if (first >= task.playouts) break;
      play_range(*batch, job, each, first, std::min(batch_playouts, task.playouts - first), sums);
    } while (stopwatch.seconds() < task.seconds);
    return sums;
  };
  Sums total;
  for (auto& thread : start_each(batches, work))
    std::ranges::transform(total.values, thread.get().values, total.values.begin(), std::plus());

  Measurement measurement{.playouts = static_cast<std::uint64_t>(total.values[Sums::kPlayouts]),
                          .mean_moves = total.mean(Sums::kMoves),
                          .black_win_rate = total.mean(Sums::kHalfWins) / 2};
  stopwatch.stop(measurement);
  boost::crc_32_type crc;
  crc.process_bytes(total.values.data(), sizeof total.values);
  measurement.checksum = crc.checksum();
  return measurement;
}

Measurement measure_search(const std::shared_ptr<Evaluator>& evaluator, const Task& task) {
  Scheduler scheduler(evaluator, task.settings.threads, /*is_shared=*/false);
  const std::size_t bytes = node_bytes(task.settings.memory_mib);
  const auto pool = std::make_shared<NodePool>(bytes - cache_bytes(bytes));
  const SearchRequest request = request_for(task);
  std::deque<Search> searches;
  searches.emplace_back(task.settings, pool);
  const std::uint64_t warm_up_visits =
      evaluator->info().limits.is_cpu ? task.settings.threads : kDeviceWarmUpVisits;
  run_all(scheduler, searches, request,
          [&](const SearchProgress& progress) { return progress.visits < warm_up_visits; });

  SearchSettings settings = task.settings;
  if (task.searches > 1) settings.threads = 1;
  searches.clear();
  // As a player has. Several searches of one position would only answer each other's questions.
  const auto cache = task.searches == 1 ? std::make_shared<EvaluationCache>(cache_bytes(bytes)) : nullptr;
  for (; std::ssize(searches) < task.searches; ++settings.seed) searches.emplace_back(settings, pool, cache);
  const Stopwatch stopwatch(evaluator->info());
  // A large network on a CPU may need more than the whole time for one visit.
  run_all(scheduler, searches, request, [&](const SearchProgress& progress) {
    return progress.visits == 0 || stopwatch.seconds() < task.seconds;
  });

  Measurement measurement;
  stopwatch.stop(measurement);
  for (const Search& search : searches) {
    const SearchProgress done = search.progress();
    measurement.playouts += done.playouts;
    measurement.visits += done.visits;
    measurement.evaluations += done.evaluations;
  }
  const auto bytes_with_searches = static_cast<double>(heap_bytes());  // The nodes are not on the heap.
  searches.clear();
  if (task.searches > 1)
    measurement.bytes_per_search = (bytes_with_searches - static_cast<double>(heap_bytes())) / task.searches;
  return measurement;
}

Position position_after_moves(const Weights& weights, BoardSize size, int moves) {
  const Position empty{.size = size};
  if (moves == 0) return empty;
  const CompiledPatterns patterns(weights);
  std::vector<Move> game = cpu::record_playout({.roots = {{prepare_start(empty)}}}, patterns.tables()).moves;
  const auto stones = std::ranges::find(game, Move::pass()) - game.begin();
  if (moves >= stones) {
    throw UsageError(fmt::format("--opening-moves must be below {} on {}, where the game ends", stones,
                                 format_size(size)));
  }
  game.resize(moves);
  return position_after(prepare_start(empty), game);
}

InferenceRow measure_inference(Evaluator& evaluator, const Task& task) {
  Backend& backend = *evaluator.devices().front();
  const BoardSize size = task.position.size;
  const Model& model = evaluator.model_for(PriorSource::kNetwork, size);
  const SearchRequest request = request_for(task);
  Question question{prepare_start(task.position), {}, request.terms(), 0, {}, request.past.get()};
  const bool is_cpu = backend.info().limits.is_cpu;
  int count = is_cpu ? 1 : kDevicePositions;
  int threads = task.settings.threads;
  if (!is_cpu && evaluator.weights()->outside) {
    const Batching batching = model.batching(backend.info().limits, size);
    count = batching.size;
    threads = std::min(threads, batching.pending / count);
  }
  const auto evaluate = [&](ModelBatch& batch) {
    batch.submit(size, count);
    batch.wait();
  };
  std::vector<std::unique_ptr<ModelBatch>> batches(threads);
  for (auto& batch : batches) {
    batch = model.make_batch(backend, count);
    for (int i = 0; i < count; ++i) {
      question.symmetry = {i % Symmetry::count(size)};
      batch->encode(i, question);
    }
    evaluate(*batch);
  }

  const Stopwatch stopwatch({});
  const auto work = [&](ModelBatch* batch) {
    std::uint64_t positions = 0;
    do {
      evaluate(*batch);
      positions += count;
    } while (stopwatch.seconds() < task.seconds);
    return positions;
  };

  InferenceRow row{backend.info(), size, threads};
  for (auto& thread : start_each(batches, work)) row.positions += thread.get();
  row.seconds = stopwatch.seconds();
  return row;
}

std::uint32_t signature() {
  boost::crc_32_type crc;
  // The default search: with the network, and on a board that is too small for it.
  for (const Trial& trial :
       {Trial{9, "chinese", "24"}, Trial{9, "japanese", "12"}, Trial{6, "chinese", "1500"}})
    add_trial(trial, crc);
  return crc.checksum();
}

}  // namespace hayago::bench
