#include "engine/model/cache.hpp"

#include <algorithm>
#include <bit>

namespace hayago {

std::uint64_t NetworkCache::key_of(const Position& position, const GameTerms& terms) {
  std::uint64_t key = hash_stones(position);
  for (const std::uint64_t part : std::initializer_list<std::uint64_t>{
           static_cast<std::uint64_t>(position.size), static_cast<std::uint64_t>(position.to_move),
           static_cast<std::uint64_t>(position.passes), std::bit_cast<std::uint16_t>(position.ko),
           std::bit_cast<std::uint16_t>(position.last_move), std::bit_cast<std::uint32_t>(terms.komi),
           terms.counts_territory, terms.passes_are_final}) {
    key = (key ^ part) * 0x9e3779b97f4a7c15;
    key ^= key >> 32;
  }
  return key;
}

NetworkCache::NetworkCache(std::size_t max_bytes)
    : slots_per_shard_(
          std::max<std::size_t>(max_bytes / kShards / (sizeof(Slot) + sizeof(NetworkOutput)), 1)) {}

std::shared_ptr<const NetworkCache::Answer> NetworkCache::find(std::uint64_t key) const {
  const Shard& shard = shards_[key % kShards];
  const std::scoped_lock lock(shard.mutex);
  if (shard.slots.empty()) return nullptr;
  const Slot& slot = shard.slots[slot_of(key)];
  if (slot.key != key || slot.values.empty()) return nullptr;

  const auto answer = std::make_shared<Answer>();
  answer->symmetry = slot.symmetry;
  const std::span values(slot.values);
  const std::size_t points = (values.size() - NetworkOutput::kScalars) / 2;
  std::ranges::copy(values.first(points), answer->output.logits.begin());
  std::ranges::copy(values.subspan(points, points), answer->output.ownership.begin());
  std::ranges::copy(values.last(NetworkOutput::kScalars), answer->output.scalars.begin());
  return answer;
}

void NetworkCache::store(std::uint64_t key, int size, Symmetry symmetry, const NetworkOutput& output) {
  Shard& shard = shards_[key % kShards];
  const std::scoped_lock lock(shard.mutex);
  shard.slots.resize(slots_per_shard_);
  Slot& slot = shard.slots[slot_of(key)];
  const int points = size * size;
  slot.values.resize(2 * points + NetworkOutput::kScalars);
  auto next = std::copy_n(output.logits.begin(), points, slot.values.begin());
  next = std::copy_n(output.ownership.begin(), points, next);
  std::ranges::copy(output.scalars, next);
  slot.key = key;
  slot.symmetry = symmetry;
}

void NetworkCache::clear() {
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    shard.slots = std::vector<Slot>();
  }
}

}  // namespace hayago
