// What the model and the playouts have said of a move, and the one function that combines the two.
#pragma once

#include "engine/model/model.hpp"

namespace hayago {

// Results for one player. Doubles count exactly for years, where floats stop within seconds.
struct Sums {
  double count = 0;
  double wins = 0;
  double score = 0;  // The lead in area, without komi.

  Sums& operator+=(const Sums& other) {
    count += other.count;
    wins += other.wins;
    score += other.score;
    return *this;
  }
  Sums operator*(double factor) const { return {count * factor, wins * factor, score * factor}; }
  Sums for_opponent() const { return {count, count - wins, -score}; }
  Estimate mean() const { return count > 0 ? Estimate{wins / count, score / count} : Estimate{}; }
};

struct Tally {
  Sums model;     // One for each visit. A model without a value calls every position even.
  Sums playouts;  // These may come in later than the visit that asked for them.

  double visits() const { return model.count; }

  Tally& operator+=(const Tally& other) {
    model += other.model;
    playouts += other.playouts;
    return *this;
  }
  Tally for_opponent() const { return {model.for_opponent(), playouts.for_opponent()}; }

  // What the playouts see beyond the model.
  Estimate gap() const {
    if (playouts.count == 0) return {0, 0};
    const Estimate own = playouts.mean();
    const Estimate other = model.mean();
    return {own.win_rate - other.win_rate, own.area_lead - other.area_lead};
  }
};

// How the moves of one node are valued. The two sources err in different positions, so the model's value is
// moved a share of the way to the playouts'. A few playouts are mostly noise: until a move has many, its gap
// is taken to be that of the whole node.
struct Blend {
  double share = 0;
  double doubted_playouts = 0;  // With so many, a move's own gap counts half.
  Estimate usual_gap{0, 0};
  double excess_lead = 0;  // Taken off all moves alike, so it changes no choice among them.

  Estimate operator()(const Tally& tally) const {
    const Estimate model = tally.model.mean();
    const double playouts = tally.playouts.count;
    const double scale = share / std::max(playouts + doubted_playouts, 1e-9);
    const auto moved = [&](double mean, double sum, double usual) {
      return mean + (sum - playouts * mean + doubted_playouts * usual) * scale;
    };
    return {moved(model.win_rate, tally.playouts.wins, usual_gap.win_rate),
            moved(model.area_lead, tally.playouts.score, usual_gap.area_lead) - excess_lead};
  }
};

}  // namespace hayago
