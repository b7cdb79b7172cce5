#include "kernels/network/output.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hayago {
namespace {

// These keep the scalars near 1 in training.
constexpr float kPassScale = 4;
constexpr float kLargestExponent = 5;

float bounded_exp(float exponent) {
  return std::exp(std::clamp(exponent, -kLargestExponent, kLargestExponent));
}

}  // namespace

float NetworkOutput::pass_logit() const { return kPassScale * scalars[kPass]; }

NetworkValue read_value(const NetworkOutput& output, BoardSize size, float komi_against_mover) {
  const float unit = static_cast<float>(size.side()) / 2;
  const auto points = static_cast<float>(size.points());
  const float area = std::reduce(output.ownership.begin(), output.ownership.begin() + size.points()) +
                     unit * output.scalars[NetworkOutput::kAreaCorrection];
  const float logit =
      (area - komi_against_mover) / unit * bounded_exp(output.scalars[NetworkOutput::kSharpness]) +
      output.scalars[NetworkOutput::kWinCorrection];
  const float stdev = unit * bounded_exp(output.scalars[NetworkOutput::kDeviation]);
  // A network whose sums overflow has nothing to say.
  if (!std::isfinite(logit + stdev)) return {0.5F, komi_against_mover, unit};
  return {1 / (1 + std::exp(-logit)), std::clamp(area, -points, points), stdev};
}

}  // namespace hayago
