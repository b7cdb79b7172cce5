#include "kernels/playout/heavy/move_list.hpp"

#include "kernels/playout/heavy/pattern_classes.hpp"

namespace hayago {

bool is_worth_searching(const MoveFeatures& move, const Position& position) {
  constexpr int kMostStonesToSacrifice = 3;
  const PatternClasses& classes = PatternClasses::instance();
  return classes.is_playable(classes.of(move.pattern)) &&
         (move.laddered <= kMostStonesToSacrifice || !position.ko.is_pass());
}

}  // namespace hayago
