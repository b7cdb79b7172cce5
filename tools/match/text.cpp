#include "tools/match/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace hayago::match {

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string format_tally(const Tally& tally) {
  const std::string decisive = fmt::format("{}-{}", tally.wins, tally.losses);
  return tally.draws == 0 ? decisive : fmt::format("{}-{}", decisive, tally.draws);
}

std::string format_elo(double elo) { return std::round(elo) == 0 ? "0" : fmt::format("{:+.0f}", elo); }

std::string format_elo(const Estimate& elo) {
  return fmt::format("{} ({} to {})", format_elo(elo.value), format_elo(elo.low), format_elo(elo.high));
}

std::string format_win_rate(const Estimate& rate) {
  return fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * rate.value, 100 * rate.low, 100 * rate.high);
}

}  // namespace hayago::match
