// Hashes for seeds and checksums. They are stored, so they are the same on every system.
#pragma once

#include <cstdint>
#include <string_view>

namespace hayago {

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

}  // namespace hayago
