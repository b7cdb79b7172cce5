// The body of a weights file: the playout's and then the prior's weights, in 16-bit fixed point.
#include "kernels/playout/weights/weights.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/weights/weights_file.hpp"

namespace hayago {
namespace {

constexpr WeightsFormat kFormat("weights", "HAYAGOPW", 1);
constexpr float kStepsPerUnit = 256;
constexpr std::size_t kBodyBytes = std::size_t{2} * (playout_layout::kSize + prior_layout::kSize);

}  // namespace

std::string encode_weights(const Weights& weights) {
  std::string bytes;
  for (const auto* model : {&weights.playout, &weights.prior}) {
    for (const float weight : *model) {
      const long steps = std::clamp<long>(std::lround(weight * kStepsPerUnit), INT16_MIN, INT16_MAX);
      append_number(bytes, static_cast<std::int16_t>(steps));
    }
  }
  return kFormat.frame(bytes);
}

Weights decode_weights(std::string_view bytes) {
  std::string_view body = kFormat.body(bytes, kBodyBytes);
  Weights weights{std::vector<float>(playout_layout::kSize), std::vector<float>(prior_layout::kSize)};
  for (auto* model : {&weights.playout, &weights.prior}) {
    for (float& weight : *model) weight = static_cast<float>(take_number<std::int16_t>(body)) / kStepsPerUnit;
  }
  return weights;
}

std::shared_ptr<const Weights> embedded_weights() {
  static const auto weights = std::make_shared<const Weights>(decode_weights(embedded_weights_file()));
  return weights;
}

std::string describe_embedded_weights() { return kFormat.describe(embedded_weights_file()); }

}  // namespace hayago
