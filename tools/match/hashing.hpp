// Hashes for seeds and for telling games apart. They are stored, so they are the same on every system.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "kernels/board/types.hpp"

namespace hayago::match {

// Folds a value into a hash with the SplitMix64 finaliser.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15 + value + 1;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

constexpr std::uint64_t mix_bytes(std::uint64_t hash, std::string_view bytes) {
  for (const unsigned char byte : bytes) hash = mix(hash, byte);
  return hash;
}

// A hash that mirroring and turning the board do not change. `hash_under` is called once for each of the
// eight symmetries, with a function that gives a move's number under it.
template <typename HashUnder>
std::uint64_t symmetric_hash(int size, HashUnder hash_under) {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (Symmetry symmetry; symmetry.code < Symmetry::kCount; ++symmetry.code) {
    least = std::min(least, hash_under([=](Move move) {
                       return move.is_pass() ? kMaxPoints : symmetry(move.point(), size).index(size);
                     }));
  }
  return least;
}

}  // namespace hayago::match
