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

EvaluationCache::EvaluationCache(std::size_t max_bytes) {
  constexpr std::size_t kLargest = sizeof(Slot) + sizeof(Evaluation) + sizeof(float) * 2 * kMaxPoints;
  slots_per_shard_ = std::max<std::size_t>(max_bytes / kShards / kLargest, 1);
}

std::optional<Evaluation> EvaluationCache::find(std::uint64_t key) const {
  const Shard& shard = shards_[key % kShards];
  const std::scoped_lock lock(shard.mutex);
  if (shard.slots.empty()) return std::nullopt;
  const Slot& slot = shard.slots[slot_of(key)];
  return slot.key == key && slot.evaluation ? std::optional(*slot.evaluation) : std::nullopt;
}

void EvaluationCache::store(std::uint64_t key, const Evaluation& evaluation) {
  Shard& shard = shards_[key % kShards];
  const std::scoped_lock lock(shard.mutex);
  shard.slots.resize(slots_per_shard_);
  Slot& slot = shard.slots[slot_of(key)];
  if (!slot.evaluation) slot.evaluation = std::make_unique<Evaluation>();
  *slot.evaluation = evaluation;
  slot.key = key;
}

void EvaluationCache::clear() {
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    shard.slots = std::vector<Slot>();
  }
}

}  // namespace hayago
