#include "engine/search/bias.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/system.hpp"

namespace hayago {
namespace {

constexpr int kLikenessReach = 2;  // From the last move, in each direction.
constexpr std::uint64_t kEntriesPerThread = 1 << 13;
constexpr std::uint64_t kMostEntries = 1 << 16;  // A key's other half is its tag.
constexpr double kWinRateSteps = 32767;
constexpr double kStepsPerPoint = 256;
constexpr double kVisitsOfDoubt = 0.5;  // With so many, an error counts half.

std::uint32_t short_key(std::uint64_t key) {
  return static_cast<std::uint32_t>(mix_into_key(key, 0)) | 1U << 31;
}

// Moves a mean in fixed point.
std::int16_t towards(std::int16_t mean, double target, double share) {
  const double moved = mean + share * (std::clamp<double>(target, -INT16_MAX, INT16_MAX) - mean);
  return static_cast<std::int16_t>(moved + std::copysign(0.5, moved));
}

}  // namespace

Likeness likeness_of(const Start& start) {
  const Position& position = start.position;
  if (position.last_move.is_pass()) return {};
  const std::uint64_t last =
      mix_into_key(std::bit_cast<std::uint16_t>(position.last_move) * 2U, static_cast<int>(position.to_move));
  constexpr int kSide = 2 * kLikenessReach + 1;
  const Point centre = position.last_move.point();
  std::uint64_t around = last;
  for (int row = std::max(centre.row - kLikenessReach, 0); row <= centre.row + kLikenessReach; ++row) {
    const auto near = [&](const PointSet& points) {
      return points.words[row + 1] << (kLikenessReach - 1) >> centre.column & ((1U << kSide) - 1);
    };
    around = mix_into_key(around, near(position.black) | (near(position.white) | near(start.atari) << kSide)
                                                             << kSide);
  }
  return {short_key(mix_into_key(last, std::bit_cast<std::uint16_t>(position.previous_move))),
          short_key(around)};
}

void BiasTable::begin_search(int threads, std::uint64_t max_visits) {
  ++search_;
  if (!entries_.empty()) return;
  const std::uint64_t wanted = std::min(kEntriesPerThread * threads, max_visits);
  entries_ = decltype(entries_)(std::bit_ceil(std::clamp(wanted, kEntriesPerThread, kMostEntries)));
}

void BiasTable::prefetch(const Likeness& likeness) const {
  for (const std::uint32_t key : likeness) prefetch_lines(&entries_[place_of(key)]);
}

// The board changes from one search to the next, so each halves what the earlier ones have found.
BiasTable::Entry BiasTable::find(std::uint32_t key) const {
  Entry entry = entries_[place_of(key)].load(std::memory_order_relaxed);
  const auto tag = static_cast<std::uint16_t>(key >> 16);
  const auto age = static_cast<std::uint8_t>(search_ - entry.search);
  if (entry.tag != tag || age >= std::bit_width(entry.visits)) return {tag, search_};
  entry.search = search_;
  entry.visits >>= age;
  return entry;
}

// Once an entry's count is full, new visits push the old ones out.
void BiasTable::learn(const Likeness& likeness, const Estimate& first, const Sums& below) {
  const Estimate found = below.mean();
  for (const std::uint32_t key : likeness) {
    if (key == 0) continue;
    Entry entry = find(key);
    const double visits = entry.visits + below.count;
    entry.visits = static_cast<std::uint8_t>(std::min<double>(visits, UINT8_MAX));
    entry.win_rate =
        towards(entry.win_rate, kWinRateSteps * (found.win_rate - first.win_rate), below.count / visits);
    entry.lead =
        towards(entry.lead, kStepsPerPoint * (found.area_lead - first.area_lead), below.count / visits);
    entries_[place_of(key)].store(entry, std::memory_order_relaxed);
  }
}

Estimate BiasTable::correct(const Likeness& likeness, Estimate value, double share) const {
  for (const std::uint32_t key : likeness) {
    const Entry entry = find(key);
    const double trusted = share * entry.visits / (entry.visits + kVisitsOfDoubt);
    value.win_rate += trusted * entry.win_rate / kWinRateSteps;
    value.area_lead += trusted * entry.lead / kStepsPerPoint;
  }
  return {std::clamp(value.win_rate, 0.0, 1.0), value.area_lead};
}

}  // namespace hayago
