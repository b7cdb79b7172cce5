// Vectors of floats, for the files that are compiled once for each instruction set, with HAYAGO_INSTRUCTIONS
// as their namespace. They call no inline function of the standard library on floats, since the linker might
// pick their copy for every processor.
#pragma once

#include <array>

#include "kernels/cpu/network_loops.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {

using Index = std::ptrdiff_t;

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif
using Vector [[gnu::vector_size(kLanes * sizeof(float)), gnu::aligned(sizeof(float)), gnu::may_alias]] =
    float;
using Bits [[gnu::vector_size(sizeof(Vector))]] = std::uint32_t;

// The attributes would be lost on a template's argument.
struct Lanes {
  Vector values;
};
inline constexpr Index kPanel = Index{2} * kLanes;
using Panel = std::array<Lanes, 2>;

inline Vector load(const float* first) { return *reinterpret_cast<const Vector*>(first); }
inline void store(float* first, Vector values) { *reinterpret_cast<Vector*>(first) = values; }

// Adding this to a float rounds it to an integer, which the sum's low bits then hold.
inline constexpr float kRounder = 0x1.8p23F;

inline Vector greater(Vector a, Vector b) { return a > b ? a : b; }
inline Vector repeated(float value) { return value - Vector{}; }

// Right to 3 parts in a million, for exponents that a float can hold.
inline Vector power_of_two(Vector exponent) {
  const Vector rounded = exponent + kRounder;
  const Vector x = exponent - (rounded - kRounder);
  const Vector power = 1 + x * (0.69312418F + x * (0.24024099F + x * (0.05590651F + x * 0.00958289F)));
  return Vector(Bits(power) + (Bits(rounded) << 23));
}

inline constexpr float kLog2E = 1.44269504F;
// Beyond it, a float cannot tell an activation or a softmax from its limit.
inline constexpr float kWidestExponent = 40;

// For a pass down some columns of a tensor, which the next pass will continue. The processor does not foresee
// that.
inline void fetch_next(const float* place) { __builtin_prefetch(place + kPanelOutputs, 0, 2); }

void attend(const AttendTask& task);

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
