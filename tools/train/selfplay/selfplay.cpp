// `hayago selfplay`.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "engine/base/clock.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/search/settings.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/train/selfplay/examples.hpp"
#include "tools/train/selfplay/game.hpp"

namespace hayago::selfplay {
namespace {

constexpr std::string_view kExtension = ".jsonl";
constexpr int kMaxConcurrency = 16'384;
constexpr int kMaxVisits = 1'000'000;
// With a few leaves from each, these keep a card's flights full.
constexpr int kGamesPerResidentPosition = 2;

struct Settings {
  std::string out;
  Arguments inputs;
  bool examples = false;
  bool finish = false;
  double share = 1;
  std::vector<BoardSize> sizes{19, 19, 19, 19, 19, 13, 9, 9, 9, 9, 9, 9, 9, 7};
  std::uint64_t games = 0;
  double minutes = 0;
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
  line.add_sizes("board sizes, each as often as it is listed (default: mostly 19 and 9)", settings.sizes);
  line.add_number({"visits", "N", "of a full search; 0 draws moves from the policy alone"},
                  settings.effort.visits, 0, kMaxVisits);
  line.add_number({"quick-visits", "N", "of the other searches"}, settings.effort.quick_visits, 1,
                  kMaxVisits);
  line.add_number({"full-share", "X", "share of the moves that get a full search"},
                  settings.effort.full_share, 0, 1);
  line.add_number({"concurrency", "N", "games at once; 0 suits the devices"}, settings.concurrency, 0,
                  kMaxConcurrency);
  line.add_shard(settings.shard);
  line.add_switch("finish", "play each given game to its end, and learn from its own moves too",
                  settings.finish);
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
  const std::uint64_t examples = writer.finish();
  if (examples == 0) throw std::runtime_error("the games hold no examples");
  out.publish({});
  print_message(fmt::format("wrote {} examples", examples));
}

RunPlan make_plan(const Settings& settings, Evaluator& evaluator) {
  if (settings.effort.visits > 0 &&
      !evaluator.model_for(PriorSource::kNetwork, kMaxBoardSize).traits().has_value)
    throw std::runtime_error("the network has no value head, so it can only play with --visits 0");
  RunPlan plan{settings.concurrency, settings.effort, settings.engine.search_settings()};
  plan.shard = settings.shard;
  plan.settings.prior = PriorSource::kNetwork;
  plan.settings.threads = 1;
  plan.settings.memory_mib = memory_beside_driver(plan.settings.memory_mib, evaluator.driver_mib());

  if (plan.concurrency > 0) return plan;
  const BackendLimits& limits = evaluator.info().limits;
  const int positions = limits.resident_positions * static_cast<int>(evaluator.devices().size());
  plan.concurrency = limits.is_cpu
                         ? settings.engine.search.threads
                         : positions * kGamesPerResidentPosition * (settings.effort.visits == 0 ? 3 : 1);
  return plan;
}

void play(const Settings& settings) {
  const SteadyClock clock;
  request_gpu_queues(settings.engine.search.memory_mib);
  const auto evaluator = std::make_shared<Evaluator>(settings.engine.evaluator, print_message);
  const std::vector<SourceGame> sources = read_source_games(settings.inputs, print_message);
  const OpeningDrawer openings(settings.sizes, sources);
  RunPlan plan = make_plan(settings, *evaluator);

  // A name of its own for each run lets folders from several machines be merged by copying.
  std::filesystem::create_directories(settings.out);
  const std::filesystem::path file =
      std::filesystem::path(settings.out) /
      fmt::format("{:016x}{}{}", plan.settings.seed,
                  plan.shard.is_whole() ? "" : fmt::format("-{}", plan.shard.index), kExtension);
  Journal journal(file, file.string() + " is in use", Journal::Opening::kNewOnly);
  sync_folder(settings.out);

  const double start = clock.now();
  plan.opening = [&](std::uint64_t number, Random& random) -> std::optional<Opening> {
    if ((settings.games > 0 && number >= settings.games) || (settings.finish && number >= sources.size()) ||
        (settings.minutes > 0 && clock.now() - start > 60 * settings.minutes)) {
      return std::nullopt;
    }
    return settings.finish ? whole_game(sources[number], number) : openings.draw(random);
  };
  const auto describe = [&](const Totals& totals) {
    const double seconds = clock.now() - start;
    return fmt::format("{} games and {} moves in {:.1f} s, {:.0f} visits a second", totals.games,
                       totals.moves, seconds, static_cast<double>(totals.visits) / seconds);
  };
  Console console;
  Scheduler scheduler(evaluator, settings.engine.search.threads, /*is_shared=*/true);
  const Totals totals = play_games(scheduler, plan, [&](std::string_view lines, const Totals& so_far) {
    journal.append(lines);
    console.show_progress(describe(so_far));
  });
  console.clear_progress();
  std::cout << fmt::format("{}: {}\n", file.string(), describe(totals));
}

}  // namespace
}  // namespace hayago::selfplay

int hayago::run_selfplay(const Arguments& arguments) {
  selfplay::Settings settings;
  if (selfplay::parse_settings(arguments, settings))
    (settings.examples ? selfplay::write_examples : selfplay::play)(settings);
  return 0;
}
