// Wilson's interval for a rate. It stays within 0 and 1, and holds for few trials and one-sided results.
#pragma once

#include <algorithm>
#include <cmath>

namespace hayago {

struct RateInterval {
  double low = 0;
  double high = 1;
};

inline RateInterval wilson_interval(double rate, double trials, double sigmas) {
  const double spread = sigmas * sigmas / trials;
  const double centre = (rate + spread / 2) / (1 + spread);
  const double radius = std::sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread);
  // The ends are exact in theory, but rounding would turn an unbounded Elo into a large number.
  return {rate == 0 ? 0 : std::max(centre - radius, 0.0), rate == 1 ? 1 : std::min(centre + radius, 1.0)};
}

}  // namespace hayago
