// The host's warp: the rows of a board in a few SIMD vectors. See playout/rows.hpp for the contract.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "kernels/board/position.hpp"
#include "kernels/playout/rows.hpp"

namespace hayago::cpu {

template <int kLanes>
struct Simd;
template <>
struct Simd<4> {
  using Vector [[gnu::vector_size(16)]] = std::uint32_t;
};
template <>
struct Simd<8> {
  using Vector [[gnu::vector_size(32)]] = std::uint32_t;
};

// Row r is lane `r / kVectors` of vector `r % kVectors`. Dealt out like this, a vertical shift renames the
// vectors and permutes only one of them.
template <int kLanes, int kVectors>
class Rows {
 public:
  static constexpr int kRows = kLanes * kVectors;
  static constexpr int kMaxSize = kRows - 2;

  static Rows load(const PointSet& set) {
    return make([&](int i) { return make_lanes([&](int lane) { return set.words[lane * kVectors + i]; }); });
  }

  static Rows board(BoardSize size) {
    const std::uint32_t line = ((1U << size.width) - 1) << 1;
    return make(
        [&](int i) { return Vector(row_numbers(i) - 1 < static_cast<std::uint32_t>(size.height)) & line; });
  }

  static Rows single(Cell cell) { return in_row(cell.row, 1U << cell.column); }
  static Rows around(Cell cell) { return adjacent(single(cell)); }

  std::uint32_t word(unsigned row) const { return vectors_[row % kVectors][row / kVectors]; }

  PointSet points() const {
    return [&]<int... kRow>(std::integer_sequence<int, kRow...>) {
      return PointSet{{word(kRow)...}};
    }(std::make_integer_sequence<int, kRows>{});
  }

  friend Rows operator&(Rows a, Rows b) {
    return make([&](int i) { return a.vectors_[i] & b.vectors_[i]; });
  }
  friend Rows operator|(Rows a, Rows b) {
    return make([&](int i) { return a.vectors_[i] | b.vectors_[i]; });
  }
  friend Rows operator^(Rows a, Rows b) {
    return make([&](int i) { return a.vectors_[i] ^ b.vectors_[i]; });
  }
  friend Rows operator+(Rows a, Rows b) {
    return make([&](int i) { return a.vectors_[i] + b.vectors_[i]; });
  }
  friend Rows operator-(Rows a, Rows b) {
    return make([&](int i) { return a.vectors_[i] - b.vectors_[i]; });
  }
  friend Rows operator~(Rows a) {
    return make([&](int i) { return ~a.vectors_[i]; });
  }
  friend Rows operator<<(Rows a, int bits) {
    return make([&](int i) { return a.vectors_[i] << bits; });
  }
  friend Rows operator>>(Rows a, int bits) {
    return make([&](int i) { return a.vectors_[i] >> bits; });
  }
  Rows& operator&=(Rows other) { return *this = *this & other; }
  Rows& operator|=(Rows other) { return *this = *this | other; }

  // The shifts wrap around, from one border row to another.
  friend Rows from_above(Rows x) {
    return make(
        [&](int i) { return i + 1 < kVectors ? x.vectors_[(i + 1) % kVectors] : rotate<1>(x.vectors_[0]); });
  }
  friend Rows from_below(Rows x) {
    return make([&](int i) {
      return i > 0 ? x.vectors_[(i + kVectors - 1) % kVectors] : rotate<kLanes - 1>(x.vectors_[kVectors - 1]);
    });
  }

  friend Rows as_computed(Rows x) { return x; }

  friend bool any(Rows x) { return nonzero_lanes(x.merged()) != 0; }

  friend int count(Rows x) {
    int total = 0;
    for (const std::uint64_t pair : std::bit_cast<std::array<std::uint64_t, kRows / 2>>(x.vectors_)) {
      total += std::popcount(pair);
    }
    return total;
  }

  friend Cell first_cell(Rows x) {
    int row = std::countr_zero(nonzero_lanes(x.merged())) * kVectors;
    while (x.word(row) == 0) ++row;
    return {row, std::countr_zero(x.word(row))};
  }
  friend Rows first_only(Rows x) { return single(first_cell(x)); }

  // Calls `visit(cell)` in row order.
  template <class Visit>
  friend void for_each_cell(Rows x, Visit&& visit) {
    for (unsigned lanes = nonzero_lanes(x.merged()); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      for (int i = 0; i < kVectors; ++i) {
        for (std::uint32_t bits = x.vectors_[i][lane]; bits != 0; bits &= bits - 1) {
          visit(Cell{lane * kVectors + i, std::countr_zero(bits)});
        }
      }
    }
  }

 private:
  using Vector = typename Simd<kLanes>::Vector;

  // Unrolled by construction, so that the vectors stay in registers.
  template <class MakeVector>
  static Rows make(MakeVector make_vector) {
    Rows rows;
    [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
      ((rows.vectors_[kIndex] = make_vector(kIndex)), ...);
    }(std::make_integer_sequence<int, kVectors>{});
    return rows;
  }

  template <class MakeLane>
  static Vector make_lanes(MakeLane make_lane) {
    return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
      return Vector{static_cast<std::uint32_t>(make_lane(kLane))...};
    }(std::make_integer_sequence<int, kLanes>{});
  }

  template <int kSteps>
  static Vector rotate(Vector vector) {
    return make_lanes([&](int lane) { return vector[(lane + kSteps) % kLanes]; });
  }

  static Vector row_numbers(int vector) {
    return make_lanes([&](int lane) { return lane * kVectors + vector; });
  }

  static Rows in_row(int row, std::uint32_t bits) {
    return make([&](int i) { return Vector(row_numbers(i) == static_cast<std::uint32_t>(row)) & bits; });
  }

  static unsigned nonzero_lanes(Vector vector) {
#ifdef __AVX2__
    if constexpr (kLanes == 8) return _mm256_movemask_ps(__m256(vector == 0)) ^ 0xffU;
#endif
    unsigned lanes = 0;
    for (int lane = 0; lane < kLanes; ++lane) lanes |= static_cast<unsigned>(vector[lane] != 0) << lane;
    return lanes;
  }

  Vector merged() const {
    Vector all{};
    for (const Vector& vector : vectors_) all |= vector;
    return all;
  }

  Vector vectors_[kVectors]{};  // NOLINT(*-avoid-c-arrays): a template argument would lose the vector size.
};

}  // namespace hayago::cpu
