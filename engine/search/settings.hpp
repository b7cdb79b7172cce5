// What a search is set up with.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/batch.hpp"

namespace hayago {

struct SearchSettings {
  int threads = 1;
  int leaf_playouts = 0;  // 0 picks what suits the backend and the board.
  std::size_t memory_mib = 256;
  std::uint64_t seed = 0;
  Policy policy = Policy::kHeavy;

  friend bool operator==(const SearchSettings&, const SearchSettings&) = default;
};

}  // namespace hayago
