#include "tools/bench/rows.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace hayago::bench {
namespace {

constexpr std::string_view kColumns = "{:>7}  {:<6} {:>11} {:>10} {:>10}  {:>9} {:>9}";

std::string abbreviate(double number) {
  if (number >= 1e6) return fmt::format("{:.2f} M", number / 1e6);
  if (number >= 1e3) return fmt::format("{:.1f} k", number / 1e3);
  return fmt::format("{:.0f}", number);
}

double leaf_rate(const Measurement& measurement) {
  return static_cast<double>(measurement.leaves) / measurement.seconds;
}

std::optional<double> playouts_per_joule(const Measurement& measurement) {
  if (!measurement.joules) return std::nullopt;
  return static_cast<double>(measurement.playouts) / *measurement.joules;
}

}  // namespace

std::string_view policy_name(Policy policy) { return policy == Policy::kLight ? "light" : "heavy"; }

std::string table_heading(const BackendInfo& backend, bool search, int threads) {
  return fmt::format("{} on {} ({}), {} host {}\n\n", search ? "Whole search" : "Playouts", backend.device,
                     backend.name, threads, threads == 1 ? "thread" : "threads") +
         fmt::format(kColumns, "board", "policy", "playouts/s", search ? "leaves/s" : "moves",
                     search ? "try" : "Black wins", "vs. CPU", "per joule");
}

std::string table_line(const Row& row) {
  const Measurement& measured = row.measurement;
  const std::optional<double> per_joule = playouts_per_joule(measured);
  const std::string advice = row.suggested_threads ? fmt::format("{} threads", *row.suggested_threads) : "-";
  return fmt::format(
      kColumns, fmt::format("{0}x{0}", row.task.position.size), policy_name(row.task.settings.policy),
      abbreviate(measured.rate()),
      row.search ? abbreviate(leaf_rate(measured)) : fmt::format("{:.2f}", measured.mean_moves),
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
                              {"policy", policy_name(row.task.settings.policy)},
                              {"opening_moves", row.opening_moves},
                              {"threads", row.threads},
                              {"playouts", measured.playouts},
                              {"seconds", measured.seconds},
                              {"playouts_per_second", measured.rate()}};
  if (row.search) {
    line["leaves_per_second"] = leaf_rate(measured);
  } else {
    line["mean_moves"] = measured.mean_moves;
    line["black_win_rate"] = measured.black_win_rate;
    line["checksum"] = fmt::format("{:08x}", measured.checksum);
  }
  if (row.cpu_rate) line["gpu_to_cpu_ratio"] = measured.rate() / *row.cpu_rate;
  if (const auto per_joule = playouts_per_joule(measured)) line["playouts_per_joule"] = *per_joule;
  if (row.suggested_threads) line["suggested_threads"] = *row.suggested_threads;
  return line.dump();
}

}  // namespace hayago::bench
