// `hayago selfplay`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "engine/base/clock.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/search/settings.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/hall.hpp"

namespace hayago::selfplay {
namespace {

constexpr std::string_view kExtension = ".jsonl";
constexpr int kMaxConcurrency = 16'384;
constexpr int kMaxTrips = 1000;
constexpr int kMaxVisits = 1'000'000;
// For each position that a card holds. With a few leaves from each, they keep its flights full.
constexpr int kGamesPerPosition = 2;
constexpr int kUnsearchedGamesPerPosition = 6;

struct Settings {
  std::string out;
  Arguments inputs;
  bool examples = false;
  bool finish = false;
  bool live = false;
  double share = 1;
  std::vector<BoardSize> sizes;
  std::uint64_t games = 0;
  double minutes = 0;
  double growth = 1;
  double record_share = 0.2;
  double restarts = 0.25;
  double scouted = 0.8;
  int trips = 10;
  int concurrency = 0;
  Shard shard;
  Effort effort;
  EngineOptions engine = default_engine_options();
};

bool parse_settings(const Arguments& arguments, Settings& settings) {
  CommandLine line(
      "Usage: hayago selfplay --out DIR [OPTIONS] [OPENINGS.sgf...]\n"
      "       hayago selfplay --out DIR --finish [OPTIONS] GAMES.sgf...\n"
      "       hayago selfplay --out FILE --examples DIR...\n\n"
      "Plays games for the network to learn from, or writes such games as input for the trainer.");
  line.add_text(
      {"out", "DIR", "the folder that gets a new file of games; with --examples, the file to write"},
      settings.out);
  line.add_number({"games", "N", "stop after so many; 0 plays on"}, settings.games, 0, kNoLimit);
  line.add_number({"minutes", "X", "start no game after so long; 0 plays on"}, settings.minutes, 0, 1e6);
  line.add_sizes("board sizes, each as often as it is listed (default: all, but mostly 19 and 9)",
                 settings.sizes);
  line.add_number({"visits", "N", "of a full search; 0 draws moves from the policy alone"},
                  settings.effort.visits, 0, kMaxVisits);
  line.add_number({"quick-visits", "N", "of the other searches"}, settings.effort.quick_visits, 1,
                  kMaxVisits);
  line.add_number(
      {"full-share", "X", "share of the moves that get a full search by lot; a surprise gets one too"},
      settings.effort.full_share, 0, 1);
  line.add_number({"growth", "X", "factor by which the visits grow over --minutes"}, settings.growth, 1, 100);
  line.add_number({"restarts", "X", "share of the games that go back into a fight of an earlier one"},
                  settings.restarts, 0, 0.9);
  line.add_number(
      {"scouted", "X", "share of the other 19x19 games that start where scouts found a misjudged fight"},
      settings.scouted, 0, 1);
  line.add_number({"trips", "N", "games without a search that a scout plays"}, settings.trips, 1, kMaxTrips);
  line.add_number({"concurrency", "N", "games at once; 0 suits the devices"}, settings.concurrency, 0,
                  kMaxConcurrency);
  line.add_shard(settings.shard);
  line.add_switch("finish", "play each given game to its end, and learn from its own moves too",
                  settings.finish);
  line.add_switch("live", "also write examples to standard output, and load --network again when it changes",
                  settings.live);
  line.add_number(
      {"record-share", "X", "with --live, share of the examples that are moves of the given games"},
      settings.record_share, 0, 0.9);
  line.add_switch("examples", "write the games of these folders or files as input for the trainer",
                  settings.examples);
  line.add_number({"share", "X", "with --examples, share of the positions to take"}, settings.share, 0, 1);
  // A few playouts would add only noise to so small a search.
  settings.engine.search.tuning = kPlainNetwork;
  for (const char* name :
       {"backend", "device", "threads", "memory", "seed", "network", "weights", "value-weight"})
    line.add_engine_option(name, settings.engine);
  line.add_operands(settings.inputs);
  line.add_example("selfplay --out games --minutes 10", "Adds ten minutes of games to the folder.");
  if (!line.parse(arguments)) return false;
  if (settings.out.empty()) throw UsageError("selfplay needs --out");
  if (settings.examples && settings.finish) throw UsageError("--examples and --finish cannot go together");
  if (settings.examples && !settings.shard.is_whole()) throw UsageError("--examples takes no --shard");
  if (settings.live && (settings.examples || settings.engine.evaluator.network.empty()))
    throw UsageError("--live needs --network, and cannot go with --examples");
  if (settings.growth > 1 && settings.minutes == 0) throw UsageError("--growth needs --minutes");
  if ((settings.examples || settings.finish) && settings.inputs.empty())
    throw UsageError("--examples and --finish need games to read");
  return true;
}

void write_examples(const Settings& settings) {
  Arguments files;
  for (const std::string& input : settings.inputs) {
    if (!std::filesystem::is_directory(input)) {
      files.emplace_back(input);
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(input)) {
      if (entry.path().extension() == kExtension) files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  Draft out(settings.out, examples_kind());
  remove_on_signals(out.part());
  ExampleWriter writer(
      {settings.share, settings.engine.search_settings().seed, settings.engine.search.threads},
      [&](std::string_view piece) { out.append(piece); }, print_message);
  for (const std::string& file : files) writer.add_file(file);
  const std::uint64_t examples = writer.flush();
  if (examples == 0) throw std::runtime_error("the games hold no examples");
  out.publish({});
  print_message(fmt::format("wrote {} examples", examples));
}

bool can_search(const Evaluator& evaluator) {
  return evaluator.model_for(PriorSource::kNetwork, kMaxBoardSize).traits().has_value;
}

RunPlan make_plan(const Settings& settings, Evaluator& evaluator) {
  if (settings.effort.visits > 0 && !settings.live && !can_search(evaluator))
    throw std::runtime_error("the network has no value head, so it can only play with --visits 0");
  RunPlan plan{settings.concurrency, settings.engine.search_settings()};
  plan.restart_share = settings.finish ? 0 : settings.restarts;
  plan.scouted_share = settings.finish ? 0 : settings.scouted;
  plan.trips = settings.trips;
  plan.shard = settings.shard;
  plan.settings.prior = PriorSource::kNetwork;
  plan.settings.threads = 1;
  plan.settings.memory_mib = memory_beside_driver(plan.settings.memory_mib, evaluator.driver_mib());

  if (plan.concurrency > 0) return plan;
  const BackendLimits& limits = evaluator.info().limits;
  const int positions = limits.resident_positions * static_cast<int>(evaluator.devices().size());
  plan.concurrency = limits.is_cpu ? settings.engine.search.threads
                                   : positions * (settings.effort.visits == 0 ? kUnsearchedGamesPerPosition
                                                                              : kGamesPerPosition);
  return plan;
}

void write_output(std::string_view piece) {
  if (!write_all(kStandardOutput, piece))
    throw std::system_error(errno, std::generic_category(), "cannot write the examples");
}

Effort effort_after(double seconds, const Settings& settings) {
  Effort effort = settings.effort;
  const double done = settings.minutes > 0 ? std::min(seconds / (60 * settings.minutes), 1.0) : 0;
  for (int* visits : {&effort.visits, &effort.quick_visits})
    *visits = static_cast<int>(std::lround(*visits * std::pow(settings.growth, done)));
  return effort;
}

// A name of its own for each run lets folders from several machines be merged by copying.
std::filesystem::path games_file(const std::string& folder, const RunPlan& plan, int network_number) {
  return std::filesystem::path(folder) /
         fmt::format("{:016x}{}{}{}", plan.settings.seed,
                     plan.shard.is_whole() ? "" : fmt::format("-{}", plan.shard.index),
                     network_number == 0 ? "" : fmt::format(".{:04}", network_number), kExtension);
}

// The evaluator of the latest network in a file. The next one opens while the games go on.
class LatestNetwork {
 public:
  explicit LatestNetwork(EvaluatorOptions options) : options_(std::move(options)) { open(); }

  std::shared_ptr<Evaluator> take() { return std::exchange(next_, nullptr); }

  bool has_next() {
    if (!next_ && file_time() != opened_time_) open();
    return next_ && next_->is_ready();
  }

 private:
  std::filesystem::file_time_type file_time() const {
    std::error_code missing;  // The evaluator will say so.
    return std::filesystem::last_write_time(options_.network, missing);
  }
  void open() {
    opened_time_ = file_time();
    next_ = std::make_shared<Evaluator>(options_, print_message);
    if (next_->weights()->outside)
      throw UsageError(options_.network +
                       " is one of KataGo's networks, and self-play takes only Hayago's own");
  }

  EvaluatorOptions options_;
  std::filesystem::file_time_type opened_time_;
  std::shared_ptr<Evaluator> next_;
};

void play(const Settings& settings) {
  const SteadyClock clock;
  request_gpu_queues(settings.engine.search.memory_mib);
  LatestNetwork network(settings.engine.evaluator);
  std::shared_ptr<Evaluator> evaluator = network.take();
  const std::vector<SourceGame> sources = read_source_games(settings.inputs, print_message);
  RunPlan plan = make_plan(settings, *evaluator);
  const OpeningDrawer openings(settings.sizes, sources, plan.settings.seed);
  std::filesystem::create_directories(settings.out);

  const double start = clock.now();
  plan.opening = [&](std::uint64_t number, Random& random) -> std::optional<Opening> {
    if ((settings.games > 0 && number >= settings.games) || (settings.finish && number >= sources.size()) ||
        (settings.minutes > 0 && clock.now() - start > 60 * settings.minutes)) {
      return std::nullopt;
    }
    return settings.finish ? whole_game(sources[number], number) : openings.draw(number, random);
  };
  plan.effort = [&] {
    return can_search(*evaluator) ? effort_after(clock.now() - start, settings) : Effort{0};
  };
  Hall hall(plan);
  const auto describe = [&] {
    const Totals totals = hall.totals();
    const double seconds = clock.now() - start;
    return fmt::format("{} games and {} moves in {:.1f} s, {:.0f} visits a second{}", totals.games,
                       totals.moves, seconds, static_cast<double>(totals.visits) / seconds,
                       totals.trips == 0 ? "" : fmt::format("; {} scouts' trips", totals.trips));
  };
  std::optional<ExampleWriter> examples;
  if (settings.live)
    examples.emplace(ExportPlan{.threads = settings.engine.search.threads}, write_output, print_message);
  RecordMixer records(sources, settings.finish ? 0 : settings.record_share, plan.settings.seed);

  Console console;
  for (int number = 0;; ++number, evaluator = network.take()) {
    const std::filesystem::path file = games_file(settings.out, plan, number);
    Journal journal(file, file.string() + " is in use", Journal::Opening::kNewOnly);
    sync_folder(settings.out);
    Scheduler scheduler(evaluator, settings.engine.search.threads, /*is_shared=*/true);
    const bool is_over = hall.play(scheduler, [&](Finished finished) {
      if (!finished.lines.empty()) journal.append(finished.lines);
      if (!examples) {
        console.show_progress(describe());
        return true;
      }
      for (Record& record : finished.records) examples->add([record = std::move(record)] { return record; });
      records.top_up(*examples);
      examples->flush();
      return !network.has_next();
    });
    if (!is_over) continue;
    console.clear_progress();
    (examples ? std::cerr : std::cout)
        << fmt::format("{}: {}\n", examples ? settings.out : file.string(), describe());
    return;
  }
}

}  // namespace
}  // namespace hayago::selfplay

int hayago::run_selfplay(const Arguments& arguments) {
  selfplay::Settings settings;
  if (selfplay::parse_settings(arguments, settings))
    (settings.examples ? selfplay::write_examples : selfplay::play)(settings);
  return 0;
}
