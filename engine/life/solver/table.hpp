// What the search knows of the positions that it has seen, in a fixed amount of memory.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "engine/life/solver/fight.hpp"

namespace hayago::solve {

inline constexpr float kNever = std::numeric_limits<float>::infinity();

inline constexpr std::uint8_t kNoDepth = 255;

// For the side to move.
struct Finding {
  // Once it is decided: the loser's stones could be added anywhere else in vain.
  Bits zone = 0;
  // Proof and disproof numbers: how much it seems to take to show a win, or a loss.
  float to_win = 1;
  float to_lose = 1;
  std::uint32_t work = 0;  // Nodes spent on it.
  Cell move = kPass;       // The one that wins, or else the one that has held out longest.
  bool on_terms = true;    // False if it is decided whatever the Terms are.
  // The depth of the highest position on the path whose repetition it relies on. Off that path it is void.
  std::uint8_t repeats = kNoDepth;

  bool is_won() const { return to_win == 0; }
  bool is_lost() const { return to_lose == 0; }
  bool is_decided() const { return is_won() || is_lost(); }

  static Finding decided(bool is_won, Bits zone, bool on_terms) {
    return {
        .zone = zone, .to_win = is_won ? 0 : kNever, .to_lose = is_won ? kNever : 0, .on_terms = on_terms};
  }
};

class Table {
 public:
  explicit Table(std::uint64_t nodes)
      : keys_(std::bit_ceil(std::clamp<std::uint64_t>(nodes / kWays, kFewestBuckets, kMostBuckets))),
        findings_(keys_.size()) {}

  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&keys_[bucket(hash)]); }

  const Finding* find(std::uint64_t hash, Terms terms) const {
    const Keys& keys = keys_[bucket(hash)];
    for (const std::uint64_t key : {hash, with_terms(hash, terms)}) {
      for (int way = 0; way < kWays; ++way) {
        if (keys[way] == key) return &findings_[bucket(hash)][way];
      }
    }
    return nullptr;
  }

  // Replaces what was known of the position, or else what took the least work.
  void store(std::uint64_t hash, Terms terms, const Finding& finding) {
    Keys& keys = keys_[bucket(hash)];
    auto& findings = findings_[bucket(hash)];
    auto way = std::ranges::find(keys, with_terms(hash, terms)) - keys.begin();
    if (way == kWays) way = std::ranges::find(keys, 0) - keys.begin();
    if (way == kWays) way = std::ranges::min_element(findings, {}, &Finding::work) - findings.begin();
    keys[way] = finding.on_terms ? with_terms(hash, terms) : hash;
    findings[way] = finding;
  }

 private:
  static constexpr int kWays = 4;
  static constexpr std::uint64_t kFewestBuckets = 1 << 8;
  static constexpr std::uint64_t kMostBuckets = 1 << 20;  // 160 MiB.
  // Apart from the findings, since most searches for a key fail.
  using Keys = std::array<std::uint64_t, kWays>;

  std::size_t bucket(std::uint64_t hash) const { return hash >> 32 & (keys_.size() - 1); }
  static std::uint64_t with_terms(std::uint64_t hash, Terms terms) {
    return hash ^ (static_cast<std::uint8_t>(terms.threats) << 2 | (terms.needs_eyes ? 3 : 1));
  }

  std::vector<Keys> keys_;
  std::vector<std::array<Finding, kWays>> findings_;
};

}  // namespace hayago::solve
