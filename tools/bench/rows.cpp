#include "tools/bench/rows.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/go/notation.hpp"
#include "engine/play/options.hpp"

namespace hayago::bench {
namespace {

constexpr std::string_view kColumns = "{:>7}  {:<6} {:>11} {:>10} {:>10}  {:>9} {:>9}";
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
  return fmt::format("{} on {} ({}), {} host {}\n\n", subject, backend.device, backend.name, threads,
                     threads == 1 ? "thread" : "threads");
}

}  // namespace

std::string_view policy_name(PlayoutKind policy) { return policy == PlayoutKind::kLight ? "light" : "heavy"; }

std::string table_heading(const BackendInfo& backend, bool search, int threads) {
  return title(search ? "Whole search" : "Playouts", backend, threads) +
         fmt::format(kColumns, "board", "policy", "playouts/s", search ? "visits/s" : "moves",
                     search ? "try" : "Black wins", "vs. CPU", "per joule");
}

std::string table_line(const Row& row) {
  const Measurement& measured = row.measurement;
  const std::optional<double> per_joule = playouts_per_joule(measured);
  const std::string advice = row.suggested_threads ? fmt::format("{} threads", *row.suggested_threads) : "-";
  return fmt::format(kColumns, format_size(row.task.position.size),
                     policy_name(row.task.settings.playout_kind),
                     abbreviate(measured.per_second(measured.playouts)),
                     row.search ? abbreviate(measured.rate()) : fmt::format("{:.2f}", measured.mean_moves),
                     row.search ? advice : fmt::format("{:.2f}%", 100 * measured.black_win_rate),
                     row.cpu_rate ? fmt::format("{:.1f}x", measured.rate() / *row.cpu_rate) : "-",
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
    if (row.task.settings.prior == PriorSource::kNetwork)
      line["positions_per_second"] = static_cast<double>(measured.evaluations) / measured.seconds;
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

std::string closing_lines(const Row& search) {
  const bool on_cpu = search.backend.limits.is_cpu;
  const Measurement& measured = search.measurement;
  return fmt::format(
      "\nOn {0}, this machine's {1} makes {2} visits and {3} playouts a second.\n"
      "A move of the usual {4} s has about {5} visits; --seconds changes that.\n"
      "To play: hayago --backend {6} --threads {7}\n",
      format_size(search.task.position.size), on_cpu ? "CPU" : "GPU", abbreviate(measured.rate()),
      abbreviate(measured.per_second(measured.playouts)), kDefaultSecondsPerMove,
      abbreviate(kDefaultSecondsPerMove * measured.rate()), on_cpu ? "cpu" : "cuda",
      on_cpu ? search.threads : search.suggested_threads.value_or(search.threads));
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

}  // namespace hayago::bench
