#include "engine/model/cache.hpp"

#include <bit>

namespace hayago {

std::uint64_t EvaluationCache::key_of(const Question& question) {
  const Position& position = question.start.position;
  const GameTerms& terms = question.terms;
  std::uint64_t key = hash_stones(position);
  for (const std::uint64_t part : std::initializer_list<std::uint64_t>{
           static_cast<std::uint64_t>(position.size.width << 8 | position.size.height),
           static_cast<std::uint64_t>(position.to_move), static_cast<std::uint64_t>(position.passes),
           std::bit_cast<std::uint16_t>(position.ko), std::bit_cast<std::uint16_t>(position.last_move),
           std::bit_cast<std::uint32_t>(terms.komi), std::bit_cast<std::uint32_t>(question.extra_komi),
           terms.counts_territory, terms.passes_are_final}) {
    key = mix_into_key(key, part);
  }
  return key;
}

// Two cache lines, and then any ownership.
struct alignas(64) EvaluationCache::Slot {
  std::uint64_t stamp;  // The key of this generation, or kLocked.
  Verdict verdict;

  float* ownership() { return reinterpret_cast<float*>(this + 1); }
};

EvaluationCache::Table::Table(std::size_t max_bytes, std::size_t bytes_per_slot)
    : slot_bytes((bytes_per_slot + alignof(Slot) - 1) / alignof(Slot) * alignof(Slot)),
      slots(std::max<std::size_t>(max_bytes / slot_bytes, 1)),
      pages(slots * slot_bytes) {}

EvaluationCache::EvaluationCache(std::size_t max_bytes)
    : tables_{Table(max_bytes / 4, sizeof(Slot)),
              Table(max_bytes / 4 * 3, sizeof(Slot) + sizeof(float) * kMaxPoints)} {}

EvaluationCache::Slot& EvaluationCache::slot_of(std::uint64_t key, bool with_ownership) const {
  const Table& table = tables_[with_ownership ? 1 : 0];
  return *reinterpret_cast<Slot*>(table.pages.data() + key % table.slots * table.slot_bytes);
}

void EvaluationCache::expect_heavy_use() {
  if (!is_heavily_used_.exchange(true)) tables_.front().pages.prefer_huge_pages();
}

void EvaluationCache::prefetch(std::uint64_t key, bool with_ownership) const {
  const Slot& slot = slot_of(key, with_ownership);
  prefetch_lines</*kToWrite=*/true>(&slot, &slot.verdict.priors);
}

template <class Use>
bool EvaluationCache::try_slot(std::uint64_t key, bool with_ownership, Use use) const {
  constexpr std::uint64_t kLocked = 1;
  Slot& slot = slot_of(key, with_ownership);
  const std::atomic_ref shared(slot.stamp);
  std::uint64_t stamp = shared.exchange(kLocked, std::memory_order_acquire);
  if (stamp == kLocked) return false;
  const bool result = use(slot, stamp);
  shared.store(stamp, std::memory_order_release);
  return result;
}

bool EvaluationCache::find(std::uint64_t key, Verdict& verdict, std::span<float> ownership) const {
  return try_slot(key, !ownership.empty(), [&](Slot& slot, std::uint64_t stamp) {
    if (stamp != key + generation_) return false;
    verdict = slot.verdict;
    std::copy_n(slot.ownership(), ownership.size(), ownership.begin());
    return true;
  });
}

void EvaluationCache::store(std::uint64_t key, const Verdict& verdict, std::span<const float> ownership) {
  try_slot(key, !ownership.empty(), [&](Slot& slot, std::uint64_t& stamp) {
    stamp = key + generation_;
    slot.verdict = verdict;
    std::ranges::copy(ownership, slot.ownership());
    return true;
  });
}

}  // namespace hayago
