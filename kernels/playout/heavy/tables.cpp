#include "kernels/playout/heavy/tables.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/pattern.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"

namespace hayago {
namespace {

std::uint32_t to_integer(float logarithm, std::uint32_t one, std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(
      std::clamp<double>(std::round(one * std::exp(double{logarithm})), least, most));
}

}  // namespace

CompiledPatterns::CompiledPatterns(const Weights& weights) : patterns_(kPatternCodes) {
  const PatternClasses& classes = PatternClasses::instance();
  const auto weight_of = [&](int pattern_class) {
    if (!classes.is_playable(pattern_class)) return 0U;
    return to_integer(weights.playout[pattern_class], kPatternWeightOne, 1, kMaxPatternWeight);
  };
  std::vector<std::uint32_t> by_class(classes.count());
  for (int i = 0; i < classes.count(); ++i) {
    by_class[i] = weight_of(i) | weight_of(classes.of(classes.example(i).with_colors_swapped().code())) << 16;
    if (classes.example(i).may_join_nakade()) by_class[i] |= kNakadeHint;
  }
  for (std::uint32_t code = 0; code < kPatternCodes; ++code) {
    if (classes.of(code) != PatternClasses::kNone) patterns_[code] = by_class[classes.of(code)];
  }

  tables_.patterns = patterns_.data();
  for (int motive = 0; motive < kMotives; ++motive) {
    tables_.boost[motive] =
        to_integer(weights.playout[playout_layout::kBoost + motive], 1 << kBoostShift, 0, kMaxBoost);
  }
  for (int risk = 0; risk < kRisks; ++risk) {
    tables_.acceptance[risk] = to_integer(weights.playout[playout_layout::kAcceptance + risk], kAlwaysAccept,
                                          kMinAcceptance, kAlwaysAccept);
  }
}

}  // namespace hayago
