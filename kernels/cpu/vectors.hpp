// Vectors of floats, and Winograd's transforms of them (Lavin and Gray, 2016). For the files that are
// compiled once for each instruction set, whose namespaces keep the instances apart.
#pragma once

#include <array>

#include "kernels/cpu/convolution.hpp"

namespace hayago::cpu::HAYAGO_INSTRUCTIONS {

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif
inline constexpr int kCacheLineFloats = 16;
using Vector [[gnu::vector_size(kLanes * sizeof(float)), gnu::aligned(sizeof(float)), gnu::may_alias]] =
    float;

// The attributes would be lost on a template's argument.
struct Lanes {
  Vector values;
};
using WindowLine = std::array<Lanes, kWindowSide>;
using TileLine = std::array<Lanes, kTileSide>;

inline Vector load(const float* first) { return *reinterpret_cast<const Vector*>(first); }
inline void store(float* first, Vector values) { *reinterpret_cast<Vector*>(first) = values; }

// The transforms evaluate a polynomial at 0, at plus and minus Points::kNear and Points::kFar, and at
// infinity. `in(i)` gives a line's i-th value.
template <class Points>
struct Winograd {
  static constexpr float kNear = Points::kNear;
  static constexpr float kFar = Points::kFar;
  static constexpr float kNearSquare = kNear * kNear;
  static constexpr float kFarSquare = kFar * kFar;
  static constexpr float kProduct = kNearSquare * kFarSquare;
  static constexpr float kSum = kNearSquare + kFarSquare;

  template <class Line>
  static WindowLine taps(Line in) {
    constexpr float kNearWeight = 0.5F / (kNearSquare * kNearSquare - kProduct);
    constexpr float kFarWeight = 0.5F / (kFarSquare * kFarSquare - kProduct);
    const Vector near = in(0) + kNearSquare * in(2);
    const Vector far = in(0) + kFarSquare * in(2);
    return {{{in(0) / kProduct},
             {(near + kNear * in(1)) * kNearWeight},
             {(near - kNear * in(1)) * kNearWeight},
             {(far + kFar * in(1)) * kFarWeight},
             {(far - kFar * in(1)) * kFarWeight},
             {in(2)}}};
  }

  template <class Line>
  static WindowLine input(Line in) {
    const Vector even = in(4) - kFarSquare * in(2);
    const Vector odd = kNear * (in(3) - kFarSquare * in(1));
    const Vector near = in(4) - kNearSquare * in(2);
    const Vector far = kFar * (in(3) - kNearSquare * in(1));
    return {{{kProduct * in(0) - kSum * in(2) + in(4)},
             {even + odd},
             {even - odd},
             {near + far},
             {near - far},
             {kProduct * in(1) - kSum * in(3) + in(5)}}};
  }

  template <class Line>
  static TileLine output(Line in) {
    const Vector sum = in(1) + in(2);
    const Vector difference = in(1) - in(2);
    const Vector outer_sum = in(3) + in(4);
    const Vector outer_difference = in(3) - in(4);
    return {{{in(0) + sum + outer_sum},
             {kNear * difference + kFar * outer_difference},
             {kNearSquare * sum + kFarSquare * outer_sum},
             {kNear * kNearSquare * difference + kFar * kFarSquare * outer_difference + in(5)}}};
  }
};

}  // namespace hayago::cpu::HAYAGO_INSTRUCTIONS
