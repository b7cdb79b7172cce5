// `hayago bench`: a table, or one JSON object a line.
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <limits>
#include <string>

#include "engine/base/system.hpp"
#include "engine/go/game.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/options.hpp"
#include "engine/search/settings.hpp"
#include "tools/bench/measure.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"

namespace hayago::bench {
namespace {

struct Row {
  bool search = false;
  BackendInfo backend;
  int threads = 0;
  Task task;
  int opening_moves = 0;
  Measurement measurement;
  std::optional<double> cpu_rate;  // Of the same task, beside a GPU.
  std::optional<int> suggested_threads;
  // The time that a card would take for the search's work if nothing held it up, as a share of the search's.
  std::optional<double> gpu_share;

  bool uses_network() const { return task.settings.prior == PriorSource::kNetwork; }
};

constexpr std::string_view kPlayoutColumns = "{:>7}  {:<6} {:>11} {:>10} {:>10}  {:>9} {:>9}";
constexpr std::string_view kSearchColumns = "{:>7}  {:<6} {:>11} {:>12} {:>11}  {:>9} {:>11}";
constexpr std::string_view kInferenceColumns = "{:>7}  {:>11}";

std::string abbreviate(double number) {
  if (number >= 1e6) return fmt::format("{:.2f} M", number / 1e6);
  if (number >= 1e3) return fmt::format("{:.1f} k", number / 1e3);
  return fmt::format("{:.0f}", number);
}

std::optional<double> playouts_per_joule(const Measurement& measurement) {
  if (!measurement.joules) return std::nullopt;
  return static_cast<double>(measurement.playouts) / *measurement.joules;
}

std::string title(std::string_view subject, const BackendInfo& backend, int threads) {
  return fmt::format("{} on {} ({}), {}\n\n", subject, backend.device, backend.name,
                     count_of(threads, "host thread"));
}

std::string_view policy_name(PlayoutKind policy) { return policy == PlayoutKind::kLight ? "light" : "heavy"; }

std::string table_heading(const BackendInfo& backend, bool search, int threads) {
  if (search) {
    return title("Whole search", backend, threads) + fmt::format(kSearchColumns, "board", "policy",
                                                                 "visits/s", "positions/s", "playouts/s",
                                                                 "vs. CPU", "try");
  }
  return title("Playouts", backend, threads) + fmt::format(kPlayoutColumns, "board", "policy", "playouts/s",
                                                           "moves", "Black wins", "vs. CPU", "per joule");
}

std::string table_line(const Row& row) {
  const Measurement& measured = row.measurement;
  const std::string board = format_size(row.task.position.size);
  const std::string_view policy = policy_name(row.task.settings.playout_kind);
  const std::string playouts = abbreviate(measured.per_second(measured.playouts));
  const std::string ratio = row.cpu_rate ? fmt::format("{:.1f}x", measured.rate() / *row.cpu_rate) : "-";
  if (row.search) {
    return fmt::format(kSearchColumns, board, policy, abbreviate(measured.rate()),
                       row.uses_network() ? abbreviate(measured.per_second(measured.evaluations)) : "-",
                       playouts, ratio,
                       row.suggested_threads ? count_of(*row.suggested_threads, "thread") : "-");
  }
  const std::optional<double> per_joule = playouts_per_joule(measured);
  return fmt::format(kPlayoutColumns, board, policy, playouts, fmt::format("{:.2f}", measured.mean_moves),
                     fmt::format("{:.2f}%", 100 * measured.black_win_rate), ratio,
                     per_joule ? abbreviate(*per_joule) : "-");
}

std::string json_line(const Row& row) {
  const Measurement& measured = row.measurement;
  nlohmann::ordered_json line{{"mode", row.search ? "search" : "playouts"},
                              {"backend", row.backend.name},
                              {"device", row.backend.device},
                              {"size", row.task.position.size},
                              {"policy", policy_name(row.task.settings.playout_kind)},
                              {"opening_moves", row.opening_moves},
                              {"threads", row.threads},
                              {"playouts", measured.playouts},
                              {"seconds", measured.seconds},
                              {"playouts_per_second", measured.per_second(measured.playouts)}};
  if (row.search) {
    line["visits"] = measured.visits;
    line["visits_per_second"] = measured.rate();
    line["searches"] = row.task.searches;
    if (measured.bytes_per_search) line["bytes_per_search"] = *measured.bytes_per_search;
    if (row.uses_network()) line["positions_per_second"] = measured.per_second(measured.evaluations);
  } else {
    line["mean_moves"] = measured.mean_moves;
    line["black_win_rate"] = measured.black_win_rate;
    line["checksum"] = fmt::format("{:08x}", measured.checksum);
  }
  if (row.gpu_share) line["gpu_share"] = *row.gpu_share;
  if (row.cpu_rate) line["gpu_to_cpu_ratio"] = measured.rate() / *row.cpu_rate;
  if (const auto per_joule = playouts_per_joule(measured)) line["playouts_per_joule"] = *per_joule;
  if (row.suggested_threads) line["suggested_threads"] = *row.suggested_threads;
  return line.dump();
}

// In plain words, from a search with the player's settings.
std::string closing_lines(const Row& search, const std::string& network) {
  const bool on_cpu = search.backend.limits.is_cpu;
  const Measurement& measured = search.measurement;
  return fmt::format(
      "\nOn {0}, this machine's {1} makes {2} visits and {3} playouts a second.\n"
      "A move of the usual {4} s has about {5} visits; --seconds changes that.\n"
      "To play: hayago --backend {6} --threads {7}{8}\n",
      format_size(search.task.position.size), on_cpu ? "CPU" : "GPU", abbreviate(measured.rate()),
      abbreviate(measured.per_second(measured.playouts)), kDefaultSecondsPerMove,
      abbreviate(kDefaultSecondsPerMove * measured.rate()), on_cpu ? "cpu" : "cuda",
      on_cpu ? search.threads : search.suggested_threads.value_or(search.threads),
      network.empty() ? ""
                      : fmt::format(" --network '{}'", boost::replace_all_copy(network, "'", R"('\'')")));
}

std::string inference_heading(const BackendInfo& backend, int threads) {
  return title("Network", backend, threads) + fmt::format(kInferenceColumns, "board", "positions/s");
}

std::string table_line(const InferenceRow& row) {
  return fmt::format(kInferenceColumns, format_size(row.size), abbreviate(row.rate()));
}

std::string json_line(const InferenceRow& row) {
  return nlohmann::ordered_json{{"mode", "inference"},          {"backend", row.backend.name},
                                {"device", row.backend.device}, {"size", row.size},
                                {"threads", row.threads},       {"positions", row.positions},
                                {"seconds", row.seconds},       {"positions_per_second", row.rate()}}
      .dump();
}

constexpr double kDefaultSeconds = 2;
constexpr double kOverviewSeconds = 1;
// The side measurements, for the CPU's rate and the thread count, take this share of a row's time each.
constexpr double kSideShare = 0.25;
// The fewest threads that reach this share of the full rate are suggested.
constexpr double kGoodEnough = 0.9;
constexpr int kMaxSearches = 4096;

struct Settings {
  std::vector<BoardSize> sizes{9, 13, 19};
  std::vector<PlayoutKind> policies;
  bool is_overview = false;  // Of playouts, the network and the search.
  bool search = false;
  bool inference = false;
  bool general_kernel = false;
  bool signature = false;
  bool json = false;
  bool no_amaf = false;
  double komi = kDefaultKomi;
  int opening_moves = 0;
  int searches = 1;
  EngineOptions engine = default_engine_options();
};

std::vector<PlayoutKind> parse_policies(const std::string& text) {
  std::vector<PlayoutKind> policies;
  for (const std::string& name : split(text, ',')) {
    policies.push_back(name == "light" ? PlayoutKind::kLight : PlayoutKind::kHeavy);
    if (name != policy_name(policies.back()))
      throw UsageError(fmt::format("--policy must be light or heavy, not '{}'", name));
  }
  return policies;
}

bool parse_settings(const Arguments& arguments, Settings& settings) {
  CommandLine line(
      "Usage: hayago bench [OPTIONS]\n\nMeasures playouts, the network and the whole search, for a second a "
      "row.\n"
      "--search or --inference picks one of them, and --policy, --playouts, --no-amaf or --json the "
      "playouts.\n"
      "Rows then take two seconds. --seconds or --playouts sets another length.");
  line.add_sizes("board sizes, such as 13x9 (default 9,13,19)", settings.sizes);
  line.add({"policy", "light,heavy", "kinds of playout (default both, or heavy with --search)"},
           [&](const std::string& text) { settings.policies = parse_policies(text); });
  line.add_switch("search", "measure the whole search alone", settings.search);
  line.add_number({"searches", "N", "with --search, run so many at once"}, settings.searches, 1,
                  kMaxSearches);
  line.add_switch("inference", "measure the network alone, in positions a second", settings.inference);
  line.add_switch("general-kernel", "run the network as on a device that has no kernel of its own",
                  settings.general_kernel);
  line.add_switch("signature", "print one number that changes whenever the search does", settings.signature);
  line.add_number({"opening-moves", "N", "start this many moves into a game"}, settings.opening_moves, 0,
                  kMaxPoints);
  line.add_number({"komi", "POINTS", "komi"}, settings.komi, -kMaxPoints, kMaxPoints);
  line.add_switch("no-amaf", "leave out AMAF counts, which only a search needs", settings.no_amaf);
  line.add_switch("json", "print one JSON object a line", settings.json);
  line.add_engine_options(settings.engine, {"seconds", "playouts", "visits"});
  line.add_user_config(UserConfig::kMachine);
  line.add_example("bench --search --size 19", "The speed of a whole search, as a player gets it.");
  if (!line.parse(arguments)) return false;
  if (settings.general_kernel) settings.engine.evaluator.network_kernel = NetworkKernel::kGeneral;
  if (settings.search && settings.no_amaf)
    throw UsageError("--search needs AMAF counts, so --no-amaf cannot go with it");
  if (settings.engine.move.visits && !settings.search) throw UsageError("--visits goes with --search");
  if (settings.searches > 1 && !settings.search) throw UsageError("--searches goes with --search");
  if (settings.inference && (settings.search || settings.engine.move.playouts))
    throw UsageError("--inference goes with neither --search nor --playouts");
  settings.is_overview = !settings.search && !settings.inference && settings.policies.empty() &&
                         !settings.engine.move.playouts && !settings.no_amaf && !settings.json;
  if (settings.is_overview)
    settings.engine.move.seconds = settings.engine.move.seconds.value_or(kOverviewSeconds);
  if (settings.policies.empty()) {
    settings.policies = settings.search ? std::vector{PlayoutKind::kHeavy}
                                        : std::vector{PlayoutKind::kLight, PlayoutKind::kHeavy};
  }
  return true;
}

Task side_task(Task task, int threads) {
  task.seconds = std::min(task.seconds, kDefaultSeconds) * kSideShare;
  task.settings.threads = threads;
  return task;
}

int suggest_threads(const std::shared_ptr<Evaluator>& evaluator, const Task& task) {
  const double full_rate = measure_search(evaluator, side_task(task, task.settings.threads)).rate();
  int threads = task.settings.threads;
  while (threads > 1 &&
         measure_search(evaluator, side_task(task, threads / 2)).rate() >= kGoodEnough * full_rate) {
    threads /= 2;
  }
  return threads;
}

double gpu_share(const std::shared_ptr<Evaluator>& evaluator, Task task, const Measurement& search) {
  task.seconds = kDefaultSeconds * kSideShare;
  task.playouts = task.visits = kNoLimit;
  double seconds = 0;
  if (task.settings.prior == PriorSource::kNetwork) {
    const Devices& cards = evaluator->devices();
    seconds += static_cast<double>(search.evaluations) / static_cast<double>(cards.size()) /
               measure_inference(*evaluator, task).rate();
  }
  if (search.playouts > 0) {
    task.settings.leaf_playouts = 0;
    seconds += static_cast<double>(search.playouts) / measure_playouts(evaluator, task).rate();
  }
  return seconds / search.seconds;
}

int host_threads(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator) {
  const int threads = settings.engine.search.threads;
  return settings.search ? threads : playout_threads(evaluator->info(), threads);
}

Task make_task(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator, BoardSize size) {
  const EngineOptions& engine = settings.engine;
  SearchSettings search = engine.search_settings();
  search.memory_mib = memory_beside_driver(search.memory_mib, evaluator->driver_mib());
  const Model& model =
      settings.search ? choose_model(engine, *evaluator, size) : evaluator->model_for(search.prior, size);
  if (&model != &evaluator->model_for(PriorSource::kPatterns, size)) search.prior = PriorSource::kNetwork;
  return {.position = position_after_moves(*evaluator->weights(), size, settings.opening_moves),
          .settings = search,
          .komi = settings.komi,
          .collect_amaf = !settings.no_amaf,
          .searches = settings.searches,
          .seconds = engine.move.seconds.value_or(engine.move.playouts || engine.move.visits
                                                      ? std::numeric_limits<double>::max()
                                                      : kDefaultSeconds),
          .playouts = engine.move.playouts.value_or(kNoLimit),
          .visits = engine.move.visits.value_or(kNoLimit)};
}

Row measure_row(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator, BoardSize size,
                PlayoutKind policy) {
  const EngineOptions& engine = settings.engine;
  Task task = make_task(settings, evaluator, size);
  task.settings.playout_kind = policy;

  const auto measure = settings.search ? measure_search : measure_playouts;
  Row row{settings.search,        evaluator->info(),       host_threads(settings, evaluator), task,
          settings.opening_moves, measure(evaluator, task)};
  // Naming a backend asks for that measurement alone.
  if (engine.evaluator.backend == BackendChoice::kAuto && !row.backend.limits.is_cpu) {
    const auto cpu = std::make_shared<Evaluator>(
        EvaluatorOptions{}, print_message,
        LoadedBackend{make_cpu_backend(*evaluator->weights()), evaluator->weights()});
    row.cpu_rate = measure(cpu, side_task(task, task.settings.threads)).rate();
    if (settings.search && settings.json) row.gpu_share = gpu_share(evaluator, task, row.measurement);
  }
  const bool gives_advice = settings.search && (!settings.is_overview || size == settings.sizes.back());
  if (engine.evaluator.backend == BackendChoice::kAuto && gives_advice)
    row.suggested_threads = suggest_threads(evaluator, task);
  return row;
}

// Of playouts or of searches. Returns the last row that is a player's search.
std::optional<Row> bench_rows(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator) {
  if (!settings.json) {
    std::cout << table_heading(evaluator->info(), settings.search, host_threads(settings, evaluator))
              << std::endl;
  }

  Console console;
  std::size_t done = 0;
  std::optional<Row> search;
  for (const BoardSize size : settings.sizes) {
    for (const PlayoutKind policy : settings.policies) {
      console.show_progress(fmt::format("Measuring {} {} ({} of {})", format_size(size), policy_name(policy),
                                        ++done, settings.sizes.size() * settings.policies.size()));
      const Row row = measure_row(settings, evaluator, size, policy);
      console.clear_progress();
      std::cout << (settings.json ? json_line(row) : table_line(row)) << std::endl;
      if (row.search && settings.searches == 1 && policy == settings.engine.search.playout_kind) search = row;
    }
  }
  return search;
}

void bench_inference(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator) {
  if (!settings.json)
    std::cout << inference_heading(evaluator->info(), settings.engine.search.threads) << std::endl;
  for (const BoardSize size : settings.sizes) {
    const InferenceRow row = measure_inference(*evaluator, make_task(settings, evaluator, size));
    std::cout << (settings.json ? json_line(row) : table_line(row)) << std::endl;
  }
}

void print_tables(const Settings& settings, const std::shared_ptr<Evaluator>& evaluator) {
  if (settings.inference) return bench_inference(settings, evaluator);
  Settings as_player = settings;
  as_player.search = true;
  as_player.searches = 1;
  as_player.policies = {settings.engine.search.playout_kind};

  std::optional<Row> search = bench_rows(settings, evaluator);
  if (settings.is_overview) {
    std::cout << '\n';
    bench_inference(settings, evaluator);
    std::cout << '\n';
    search = bench_rows(as_player, evaluator);
  }
  if (settings.json || settings.engine.evaluator.backend != BackendChoice::kAuto) return;
  if (!search) {
    Console console;
    console.show_progress("Measuring a search");
    search = measure_row(as_player, evaluator, settings.sizes.back(), as_player.policies.front());
    console.clear_progress();
  }
  std::cout << closing_lines(*search, settings.engine.evaluator.network);
}

}  // namespace

}  // namespace hayago::bench

int hayago::run_bench(const Arguments& arguments) {
  using namespace bench;
  Settings settings;
  if (!parse_settings(arguments, settings)) return 0;
  if (settings.signature) {
    std::cout << signature() << std::endl;
    return 0;
  }
  request_gpu_queues(settings.engine.search.memory_mib);
  const auto evaluator = std::make_shared<Evaluator>(settings.engine.evaluator, print_message);
  print_tables(settings, evaluator);
  return 0;
}
